/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-types-private.h"

/* Tells whether coheriq_type_derive () can take @type as a parent. It cannot take a type that a
 * GTypeModule registered, as Vala's plugins do, since GType does not tell that one's size. */
gboolean
coheriq_type_is_derivable (GType type)
{
  return !G_TYPE_IS_FINAL (type) && g_type_get_plugin (type) == NULL;
}

/* Registers a subclass of a type that is known only at run time. GType accepts few of the names
 * that we do, so its name only recalls @name. */
GType
coheriq_type_derive (GType parent, const char *name, GClassInitFunc class_init)
{
  static int serial;
  g_autofree char *type_name =
      g_strdup_printf ("Coheriq%d_%.40s", g_atomic_int_add (&serial, 1), name);
  GTypeQuery query;

  g_strcanon (type_name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  g_type_query (parent, &query);

  return g_type_register_static_simple (parent, type_name, query.class_size, class_init,
                                        query.instance_size, NULL, 0);
}
