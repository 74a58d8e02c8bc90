/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-fields-private.h"

/* A property's number is its field's offset, plus one since zero is not allowed. */
void
coheriq_field_install (GObjectClass *klass, gsize offset, GParamSpec *pspec)
{
  g_object_class_install_property (klass, (guint) offset + 1, pspec);
}

void
coheriq_field_get (gconstpointer fields, guint id, GValue *value)
{
  gconstpointer field = (const char *) fields + id - 1;

  if (G_VALUE_HOLDS_STRING (value))
    g_value_set_string (value, *(char *const *) field);
  else if (G_VALUE_HOLDS_BOXED (value))
    g_value_set_boxed (value, *(const gpointer *) field);
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, *(const gboolean *) field);
  else if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, *(const double *) field);
  else
    g_value_set_uint64 (value, *(const guint64 *) field);
}

void
coheriq_field_set (gpointer fields, guint id, const GValue *value)
{
  gpointer field = (char *) fields + id - 1;

  if (G_VALUE_HOLDS_STRING (value))
    {
      g_free (*(char **) field);
      *(char **) field = g_value_dup_string (value);
    }
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    *(gboolean *) field = g_value_get_boolean (value);
  else if (G_VALUE_HOLDS_DOUBLE (value))
    *(double *) field = g_value_get_double (value);
  else
    *(guint64 *) field = g_value_get_uint64 (value);
}
