/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

char *wisdom_find_path (const char *version, guint precision);
char *wisdom_read (const char *path);
void wisdom_write (const char *path, const char *wisdom);
