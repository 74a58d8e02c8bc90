/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

const char *coheriq_getenv (const char *variable);

const char *coheriq_get_libdir (void);

GStrv coheriq_get_search_path (void);

char *coheriq_name_from_file_name (const char *file_name);

GStrv coheriq_list_folder (const char *folder);
