/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-declarations.h"

CoheriqWorkloadsFunc coheriq_get_workloads_func (const char *domain, gpointer *user_data);

GStrv coheriq_get_helper (const char *domain);

gboolean coheriq_is_excluded_from_auto (const char *domain, const char *engine);

GList *coheriq_get_watched_files (void);
