/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>
#include <jansson.h>

void table_print (json_t *report);

/* NULL, and zero, for a member that is missing. */
static inline const char *
get_text (const json_t *object, const char *name)
{
  return json_string_value (json_object_get (object, name));
}

static inline double
get_number (const json_t *object, const char *name)
{
  return json_number_value (json_object_get (object, name));
}

static inline gboolean
has_text (const json_t *object, const char *name, const char *text)
{
  return g_strcmp0 (get_text (object, name), text) == 0;
}
