/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-declarations.h"
#include "coheriq/core/coheriq-inventory-private.h"

CoheriqWorkloadsFunc coheriq_get_workloads_func (const char *domain, gpointer *user_data);

gboolean coheriq_check_has_workloads (const char *domain, GError **error);

const CoheriqRecordingHook *coheriq_get_recording_hook (const char *domain);

char *coheriq_find_domain_library (const CoheriqInventory *inventory);

GPtrArray *coheriq_make_workloads (const char *domain);

GStrv coheriq_get_helper (const char *domain);

gboolean coheriq_allows_auto (const char *domain, CoheriqEngineInfo *info);

GList *coheriq_get_watched_files (void);
