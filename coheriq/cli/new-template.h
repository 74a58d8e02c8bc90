/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>

gboolean template_is_taken (const char *word);

char *template_make_literal (const char *text, const char *syntax);

char *template_make_identifier (const char *name);

char *template_make_camel_case (const char *identifier);

gboolean template_write (const char *const *sets,
                         GHashTable *values,
                         const char *folder,
                         GError **error);
