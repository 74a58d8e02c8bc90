/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-json-private.h"

#include <math.h>

/* Returns NULL unless @text is one JSON object. */
JsonObject *
coheriq_json_parse (const char *text, gsize length)
{
  g_autoptr (JsonParser) parser = json_parser_new ();

  if (!coheriq_json_is_sound (text, length) ||
      !json_parser_load_from_data (parser, text, (gssize) length, NULL))
    return NULL;

  return json_node_dup_object (json_parser_get_root (parser));
}

/* JSON-GLib leaves the control character 0x1f unescaped, and writes 1e-08 as 1e-08.0. */
static char *
repair (const char *text)
{
  GString *sound = g_string_new (NULL);
  gboolean in_string = FALSE;
  gboolean in_exponent = FALSE;

  for (const char *c = text; *c != '\0'; c++)
    {
      if (*c == '\x1f')
        g_string_append (sound, "\\u001f");
      else if (in_string && *c == '\\')
        g_string_append_len (sound, c++, 2);
      else if (in_exponent && c[0] == '.' && c[1] == '0')
        c++;
      else
        {
          in_string ^= *c == '"';
          in_exponent = !in_string && (*c == 'e' || (in_exponent && strchr ("+-0123456789", *c)));
          g_string_append_c (sound, *c);
        }
    }

  return g_string_free (g_string_append_c (sound, '\n'), FALSE);
}

/* Returns the text, which ends in a newline, and has no other unless it is @pretty. */
char *
coheriq_json_to_text (JsonObject *object, gboolean pretty)
{
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
  g_autoptr (JsonGenerator) generator = json_generator_new ();
  g_autoptr (GString) text = g_string_new (NULL);

  json_generator_set_root (generator, root);
  json_generator_set_pretty (generator, pretty);
  json_generator_set_indent (generator, 1);
  json_generator_to_gstring (generator, text);

  return repair (text->str);
}

static JsonNode *
get_member (JsonObject *object, const char *name, GType type)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

const char *
coheriq_json_get_string (JsonObject *object, const char *name, const char *fallback)
{
  JsonNode *node = get_member (object, name, G_TYPE_STRING);

  return node != NULL ? json_node_get_string (node) : fallback;
}

gboolean
coheriq_json_has_string (JsonObject *object, const char *name, const char *value)
{
  return g_strcmp0 (coheriq_json_get_string (object, name, NULL), value) == 0;
}

/* Returns 0 unless the member is a finite number above that. */
double
coheriq_json_get_number (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, G_TYPE_DOUBLE);
  double value =
      node != NULL ? json_node_get_double (node) : (double) coheriq_json_get_count (object, name);

  return isfinite (value) && value > 0 ? value : 0;
}

guint64
coheriq_json_get_count (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, G_TYPE_INT64);

  return node != NULL ? (guint64) MAX (json_node_get_int (node), 0) : 0;
}

gboolean
coheriq_json_get_flag (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, G_TYPE_BOOLEAN);

  return node != NULL && json_node_get_boolean (node);
}

JsonObject *
coheriq_json_get_object (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

static GPtrArray *
get_elements (JsonObject *object, const char *name, GType type)
{
  JsonNode *node = get_member (object, name, JSON_TYPE_ARRAY);
  JsonArray *array = node != NULL ? json_node_get_array (node) : NULL;
  GPtrArray *elements = g_ptr_array_new ();

  for (guint i = 0; array != NULL && i < json_array_get_length (array); i++)
    {
      JsonNode *element = json_array_get_element (array, i);

      if (json_node_get_value_type (element) != type)
        continue;

      g_ptr_array_add (elements, type == G_TYPE_STRING ? (gpointer) json_node_get_string (element)
                                                       : json_node_get_object (element));
    }

  return elements;
}

/* These two return the elements of an array, which stay @object's. */
GPtrArray *
coheriq_json_get_objects (JsonObject *object, const char *name)
{
  return get_elements (object, name, JSON_TYPE_OBJECT);
}

GPtrArray *
coheriq_json_get_strings (JsonObject *object, const char *name)
{
  return get_elements (object, name, G_TYPE_STRING);
}

/* Does nothing if @value is NULL. */
void
coheriq_json_set_string (JsonObject *object, const char *name, const char *value)
{
  g_autofree char *valid = value != NULL ? g_utf8_make_valid (value, -1) : NULL;

  if (valid != NULL)
    json_object_set_string_member (object, name, valid);
}

void
coheriq_json_set_number (JsonObject *object, const char *name, double value)
{
  json_object_set_double_member (object, name, isfinite (value) ? value : G_MAXDOUBLE);
}

void
coheriq_json_set_count (JsonObject *object, const char *name, guint64 value)
{
  json_object_set_int_member (object, name, (gint64) MIN (value, G_MAXINT64));
}

/* Returns the new, empty member, which is @object's. */
JsonArray *
coheriq_json_set_array (JsonObject *object, const char *name)
{
  JsonArray *array = json_array_new ();

  json_object_set_array_member (object, name, array);
  return array;
}

/* Makes each named member of @to what it is in @from, which may lack it. */
void
coheriq_json_copy (JsonObject *to, JsonObject *from, ...)
{
  const char *name;
  va_list names;

  va_start (names, from);
  while ((name = va_arg (names, const char *)) != NULL)
    {
      if (from != NULL && json_object_has_member (from, name))
        json_object_set_member (to, name, json_object_dup_member (from, name));
      else
        json_object_remove_member (to, name);
    }
  va_end (names);
}
