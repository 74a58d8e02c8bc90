/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

const char *coheriq_getenv (const char *variable);

const char *coheriq_get_libdir (void);

char *coheriq_build_user_folder (const char *(*get_base) (void),
                                 const char *in_home,
                                 const char *name);

gboolean coheriq_is_same_file (const char *a, const char *b);

char *coheriq_name_from_file_name (const char *file_name);

GStrv coheriq_list_folder (const char *folder);
