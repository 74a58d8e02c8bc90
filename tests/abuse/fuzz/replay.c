/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs a target on the files of a folder, and on every beginning of each, without libFuzzer. */

#include "fuzz.h"

static void
replay (gconstpointer path)
{
  g_autofree char *contents = NULL;
  gsize length;

  g_assert_true (g_file_get_contents (path, &contents, &length, NULL));

  for (gsize i = 0; i <= length; i++)
    {
      g_autofree uint8_t *beginning = g_memdup2 (contents, MAX (i, 1));

      LLVMFuzzerTestOneInput (beginning, i);
    }
}

int
main (int argc, char **argv)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) seeds = NULL;
  const char *name;

  g_test_init (&argc, &argv, NULL);
  g_assert_cmpint (argc, ==, 2);

  seeds = g_dir_open (argv[1], 0, NULL);
  g_assert_nonnull (seeds);

  while ((name = g_dir_read_name (seeds)) != NULL)
    {
      g_autofree char *test = g_strconcat ("/replay/", name, NULL);

      g_ptr_array_add (paths, g_build_filename (argv[1], name, NULL));
      g_test_add_data_func (test, paths->pdata[paths->len - 1], replay);
    }

  return g_test_run ();
}
