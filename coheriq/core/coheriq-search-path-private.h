/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

GStrv coheriq_get_search_path (guint *n_before_hosted);

void coheriq_search_path_add_folder (const char *folder);

void coheriq_search_path_add_hosted_file (const char *path);

GStrv coheriq_search_path_get_hosted_files (void);

GStrv coheriq_search_path_pass_on (GStrv environment);
