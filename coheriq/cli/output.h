/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>
#include <jansson.h>

char *output_sanitize (const char *text, gboolean keep_lines);

void output_line (const char *format, ...) G_GNUC_PRINTF (1, 2);

gsize output_count_columns (const char *text);

char *output_pad (const char *text, gsize width);

json_t *output_json_string (const char *text);

json_t *output_json_strings (const char *const *texts);

void output_json_print (json_t *report);

void output_divert (void);

void output_restore (void);
