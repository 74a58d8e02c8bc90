/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-engine-info.h"
#include "coheriq-key-file-private.h"
#include "coheriq-versions-private.h"

/* @domain_versions is NULL for a domain that cannot be asked for them. Every plugin suits it. */
CoheriqEngineInfo *coheriq_plugin_file_read (const char *path,
                                             const char *domain,
                                             const CoheriqVersions *domain_versions);

void coheriq_plugin_files_scan (const char *domain,
                                const CoheriqVersions *domain_versions,
                                GPtrArray *infos);

GStrv coheriq_plugin_files_of_module (const char *folder, const char *module);

char *coheriq_plugin_file_get_domain (const char *path);

gboolean coheriq_plugin_file_is_for (const char *path, const char *domain);
