/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-engine-info.h"

#define COHERIQ_PLUGIN_GROUP "Plugin"

CoheriqEngineInfo *coheriq_plugin_file_read (const char *path,
                                             const char *domain,
                                             const char *domain_version);

void coheriq_plugin_files_scan (const char *domain, const char *domain_version, GPtrArray *infos);
