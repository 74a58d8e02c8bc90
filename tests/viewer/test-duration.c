/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "viewer-duration.h"

static void
test_units (void)
{
  static const struct
  {
    double seconds;
    const char *text;
  } cases[] = {
    { 0, "0 ns" },         { 52e-9, "52 ns" },     { 999.6e-9, "1 µs" },    { 12.34e-6, "12.3 µs" },
    { 999.6e-6, "1 ms" },  { 0.9994, "999 ms" },   { 0.9996, "1 s" },       { 12.34, "12.3 s" },
    { 59.6, "1 min 0 s" }, { 754, "12 min 34 s" }, { 6000, "100 min 0 s" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = viewer_format_duration (cases[i].seconds);

      g_assert_cmpstr (text, ==, cases[i].text);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/duration/units", test_units);
  return g_test_run ();
}
