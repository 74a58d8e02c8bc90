/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Usage: scale candidates|plugins COUNT. Does the whole round with that many, for callgrind to
 * count. The plugins e0, e1, … of the domain `scale` must be on the search path. */

#include "support.h"

#include <stdlib.h>

static void
use_candidates (guint count)
{
  g_autoptr (GString) names = g_string_new ("f0");
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) each = NULL;

  for (guint i = 1; i < count; i++)
    g_string_append_printf (names, " f%u", i);
  each = g_strsplit (names->str, " ", -1);

  define_domain ("scale", NULL, names->str);
  assert_works (define_engine ("scale", "all", "", names->str, &error));
  assert_works (define_engine ("scale", "top", "all", "f0", &error));
  assert_works (coheriq_enable_engine ("scale", "top", &error));

  for (guint i = 0; i < count; i++)
    g_assert_cmpstr (get_owner ("scale", each[i]), ==, i == 0 ? "top" : "all");
}

static void
use_plugins (guint count)
{
  g_autofree char *last = g_strdup_printf ("e%u", count - 1);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) names = NULL;

  define_domain ("scale", NULL, "f");
  assert_works (define_engine ("scale", "root", "", "f", &error));

  names = coheriq_available_engines ("scale", &error);
  assert_works (names);
  g_assert_cmpuint (g_strv_length (names), ==, count + 2);

  assert_refused (coheriq_enable_engine ("scale", "roto", &error), ENGINE_NOT_FOUND,
                  "*Did you mean “root”?");
  assert_works (coheriq_enable_engine ("scale", last, &error));
  g_assert_cmpstr (get_owner ("scale", "f"), ==, "root");
}

int
main (int argc, char **argv)
{
  g_assert_cmpint (argc, ==, 3);

  (g_str_equal (argv[1], "plugins") ? use_plugins
                                    : use_candidates) ((guint) strtoul (argv[2], NULL, 10));
  return 0;
}
