/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <json-glib/json-glib.h>

/* JSON that may be damaged or foreign. A member of the wrong type counts as absent, and so does
 * every member of a NULL object. */

gboolean coheriq_json_is_sound (const char *text, gsize length);

JsonObject *coheriq_json_parse (const char *text, gsize length);

char *coheriq_json_to_text (JsonObject *object, gboolean pretty);

const char *coheriq_json_get_string (JsonObject *object, const char *name, const char *fallback);

gboolean coheriq_json_has_string (JsonObject *object, const char *name, const char *value);

double coheriq_json_get_number (JsonObject *object, const char *name);

guint64 coheriq_json_get_count (JsonObject *object, const char *name);

gboolean coheriq_json_get_flag (JsonObject *object, const char *name);

JsonObject *coheriq_json_get_object (JsonObject *object, const char *name);

GPtrArray *coheriq_json_get_objects (JsonObject *object, const char *name);

GPtrArray *coheriq_json_get_strings (JsonObject *object, const char *name);

void coheriq_json_set_string (JsonObject *object, const char *name, const char *value);

void coheriq_json_set_number (JsonObject *object, const char *name, double value);

void coheriq_json_set_count (JsonObject *object, const char *name, guint64 value);

JsonArray *coheriq_json_set_array (JsonObject *object, const char *name);

void coheriq_json_copy (JsonObject *to, JsonObject *from, ...) G_GNUC_NULL_TERMINATED;
