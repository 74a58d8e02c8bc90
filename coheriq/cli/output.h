/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <json-glib/json-glib.h>

char *output_sanitize (const char *text, gboolean keep_lines);

void output_line (const char *format, ...) G_GNUC_PRINTF (1, 2);

char *output_pad (const char *text, gsize width);

void output_json_add_string (JsonBuilder *json, const char *member, const char *value);

void output_json_add_strings (JsonBuilder *json, const char *member, const char *const *values);

void output_json_print (JsonBuilder *json);

void output_divert (void);

void output_restore (void);
