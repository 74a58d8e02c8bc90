/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the checks of `coheriq verify kernels` in this process, on the engine that
 * COHERIQ_KERNELS_ENGINE names.
 *
 * Cases are named /CLASS/KERNEL/TYPE/WHAT, and -p and -s pick and skip any folder of them.
 * `-m slow` adds /long and /threads, and /huge runs only when it is picked. Every process makes the
 * same calls with the same numbers, so the program runs under an MPI launcher as it is. */

#include "coheriq/kernels/checks/check.h"

#include <locale.h>
#include <stdio.h>

static GPtrArray *picked;
static GPtrArray *skipped;
static guint n_selected;

/* GTest's own -p does not reach into subfolders, and would pass without running anything. */
static void
take_selection (int *argc, char **argv)
{
  int n_kept = 1;

  picked = g_ptr_array_new ();
  skipped = g_ptr_array_new ();

  for (int i = 1; i < *argc; i++)
    if (i + 1 < *argc && g_str_equal (argv[i], "-p"))
      g_ptr_array_add (picked, argv[++i]);
    else if (i + 1 < *argc && g_str_equal (argv[i], "-s"))
      g_ptr_array_add (skipped, argv[++i]);
    else
      argv[n_kept++] = argv[i];

  argv[n_kept] = NULL;
  *argc = n_kept;
}

static gboolean
contains (gconstpointer folder, gconstpointer path)
{
  g_autofree char *prefix = g_build_path ("/", folder, "/", NULL);

  return g_str_equal (path, folder) || g_str_has_prefix (path, prefix);
}

static gboolean
select_case (const char *path)
{
  gboolean is_picked = g_ptr_array_find_with_equal_func (picked, path, contains, NULL);

  if ((!is_picked && (picked->len > 0 || contains ("/huge", path))) ||
      (!g_test_slow () && (contains ("/long", path) || contains ("/threads", path))) ||
      g_ptr_array_find_with_equal_func (skipped, path, contains, NULL))
    return FALSE;

  n_selected++;
  return TRUE;
}

static void
run_check (gconstpointer check)
{
  Report report = { 0 };

  for (Level level = LEVEL_QUICK; level <= LEVEL_LONG; level++)
    check_run (check, level, &report);

  if (report.text != NULL)
    {
      g_printerr ("%s:\n%s\n", g_test_get_path (), report.text);
      g_free (report.text);
      g_test_fail ();
    }
}

/* The checks' generator against the vectors published with Random123. */
static void
test_generator (void)
{
  static const guint32 of_zeros[] = { 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8 };
  static const guint32 of_pi[] = { 0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1 };
  guint32 zeros[4] = { 0 };
  guint32 pi[] = { 0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344 };

  philox_rounds (zeros, 0);
  g_assert_cmpmem (zeros, sizeof zeros, of_zeros, sizeof of_zeros);
  philox_rounds (pi, G_GUINT64_CONSTANT (0x299f31d0a4093822));
  g_assert_cmpmem (pi, sizeof pi, of_pi, sizeof of_pi);
}

int
main (int argc, char **argv)
{
  g_autoptr (GArray) checks = list_checks ();
  g_autoptr (GError) error = NULL;
  gboolean is_root;

  setlocale (LC_ALL, "");

  if (!coheriq_kernels_is_root (&is_root, &error))
    {
      g_print ("Bail out! %s\n", error->message);
      return 1;
    }

  /* A miss in another process still shows, on standard error and in its exit status. */
  if (!is_root && freopen ("/dev/null", "w", stdout) == NULL)
    return 1;

  take_selection (&argc, argv);
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();

  for (guint i = 0; i < checks->len; i++)
    {
      const Check *check = &g_array_index (checks, Check, i);
      gsize size = 0;

      for (Level level = LEVEL_QUICK; level <= LEVEL_LONG; level++)
        size += check_get_size (check, level);
      if (size > 0 && select_case (check->path))
        g_test_add_data_func (check->path, check, run_check);
    }

  if (select_case ("/divergent/ball_hits/generator"))
    g_test_add_func ("/divergent/ball_hits/generator", test_generator);

  if (n_selected == 0)
    {
      g_print ("Bail out! No case matches the options\n");
      return 1;
    }

  return g_test_run ();
}
