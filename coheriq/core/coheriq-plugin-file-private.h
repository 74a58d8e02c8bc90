/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-engine-info.h"
#include "coheriq-key-file-private.h"

/* In place of the version of a domain that cannot be asked for it. Every plugin suits it. */
#define COHERIQ_VERSION_UNKNOWN "?"

CoheriqEngineInfo *coheriq_plugin_file_read (const char *path,
                                             const char *domain,
                                             const char *domain_version);

void coheriq_plugin_files_scan (const char *domain, const char *domain_version, GPtrArray *infos);

GStrv coheriq_plugin_files_of_module (const char *folder, const char *module);

char *coheriq_plugin_file_get_domain (const char *path);

gboolean coheriq_plugin_file_is_for (const char *path, const char *domain);
