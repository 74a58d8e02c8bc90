/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-declarations.h"

CoheriqWorkloadsFunc coheriq_get_workloads_func (const char *domain, gpointer *user_data);

GPtrArray *coheriq_make_workloads (const char *domain);

GStrv coheriq_get_helper (const char *domain);

gboolean coheriq_is_excluded_from_auto (const char *domain, const char *engine);

GList *coheriq_get_watched_files (void);
