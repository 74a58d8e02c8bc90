/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-version.h>
#include <gio/gio.h>

G_BEGIN_DECLS

COHERIQ_AVAILABLE_IN_1_0
GStrv coheriq_known_domains (void);

COHERIQ_AVAILABLE_IN_1_0
GStrv coheriq_available_engines (const char *domain, GError **error);

COHERIQ_AVAILABLE_IN_1_0
GListModel *coheriq_list_engines (const char *domain, GError **error);

COHERIQ_AVAILABLE_IN_1_0
char *coheriq_get_engine_variable (const char *domain, GError **error);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_add_search_path (const char *folder);

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_check_name (const char *name, GError **error);

COHERIQ_AVAILABLE_IN_1_1
char *coheriq_get_folder_name (const char *domain);

COHERIQ_AVAILABLE_IN_1_1
char *coheriq_get_cache_folder (void);

G_END_DECLS
