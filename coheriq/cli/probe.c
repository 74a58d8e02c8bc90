/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "advice.h"
#include "chart.h"
#include "command.h"
#include "output.h"
#include "probe-recording.h"
#include "progress.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

static gboolean
is_transfer (const Figure *row)
{
  return g_str_equal (row->class_name, COHERIQ_TRANSFER);
}

static void
print_json (GPtrArray *rows, const char *chosen)
{
  g_autoptr (GPtrArray) kernels = g_ptr_array_new ();
  g_autoptr (GPtrArray) transfers = g_ptr_array_new ();

  for (guint i = 0; i < rows->len; i++)
    g_ptr_array_add (is_transfer (rows->pdata[i]) ? transfers : kernels, rows->pdata[i]);

  output_json_print (json_pack ("{so so ss}", "rows", figures_to_json (kernels), "transfers",
                                figures_to_json (transfers), "chosen", chosen));
}

static void
print_classes (CoheriqPassport *passport, GPtrArray *rows)
{
  g_autoptr (GHashTable) done = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < rows->len; i++)
    {
      const Figure *row = rows->pdata[i];
      const char *const classes[] = { row->class_name, NULL };
      g_autoptr (GPtrArray) ranking = NULL;

      if (is_transfer (row) || !g_hash_table_add (done, row->class_name))
        continue;

      ranking = figures_take (coheriq_passport_rank (passport, classes, NULL));
      if (ranking != NULL)
        chart_print_class (row->class_name, ranking, rows);
    }
}

static void
print_transfers (GPtrArray *rows)
{
  gboolean has_any = FALSE;

  for (guint i = 0; i < rows->len; i++)
    {
      const Figure *row = rows->pdata[i];
      g_autofree char *size = g_format_size_full (row->bytes, G_FORMAT_SIZE_IEC_UNITS);
      g_autofree char *time = figure_format_time (row->ms);

      if (!is_transfer (row))
        continue;

      output_line (_ ("Moving %s to and from %s takes %s"), size, row->request, time);
      has_any = TRUE;
    }

  if (has_any)
    g_print ("\n");
}

int
command_probe (int argc, char **argv)
{
  gboolean as_json = FALSE;
  gboolean is_quick = FALSE;
  g_auto (GStrv) asked = NULL;
  g_autofree char *path = NULL;
  g_autofree char *folder = NULL;
  const GOptionEntry entries[] = {
    { "quick", 0, 0, G_OPTION_ARG_NONE, &is_quick, N_ ("Measure small sizes only"), NULL },
    { "class", 0, 0, G_OPTION_ARG_STRING_ARRAY, &asked,
      N_ ("Measure this class only; may be repeated, or list several with commas"), N_ ("NAME") },
    { "recording", 0, 0, G_OPTION_ARG_FILENAME, &path,
      N_ ("Use this recording’s calls in place of the workloads"), N_ ("FILE") },
    KEEP_OPTION (folder),
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Report in JSON"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (CoheriqPassport) passport = NULL;
  g_autoptr (GPtrArray) ranking = NULL;
  g_autoptr (GPtrArray) rows = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *chosen = NULL;
  g_auto (GStrv) classes = NULL;
  Progress progress = { 0 };

  if (!command_parse (&argc, &argv, entries, 1, G_MAXINT))
    return EXIT_USAGE;

  if (path != NULL && asked != NULL)
    return command_fail_usage (_ ("A recording has no classes, so --class does not go with it"));
  if (path == NULL && folder != NULL)
    return command_fail_usage (_ ("--keep needs --recording"));
  if (path != NULL)
    return probe_recording (path, argv + 1, folder, as_json);

  progress.is_quiet = as_json;
  if (asked != NULL)
    {
      g_autofree char *all = g_strjoinv (",", asked);

      classes = g_strsplit (*all != '\0' ? all : " ", ",", -1);
      for (GStrv name = classes; *name != NULL; name++)
        g_strstrip (*name);
    }

  output_divert ();
  passport =
      coheriq_probe_classes (argv[1], (const char *const *) argv + 2, (const char *const *) classes,
                             is_quick ? COHERIQ_PROBE_FLAGS_QUICK : COHERIQ_PROBE_FLAGS_NONE, NULL,
                             progress_show, &progress, &error);
  output_restore ();
  progress_end (&progress);

  chosen = passport != NULL
               ? coheriq_passport_choose (passport, (const char *const *) classes, &error)
               : NULL;
  if (chosen == NULL)
    return command_fail (error);

  rows = figures_take (coheriq_passport_list_rows (passport));
  for (guint i = rows->len; classes != NULL && i > 0; i--)
    if (!is_transfer (rows->pdata[i - 1]) &&
        !g_strv_contains ((const char *const *) classes,
                          ((Figure *) rows->pdata[i - 1])->class_name))
      g_ptr_array_remove_index (rows, i - 1);

  if (as_json)
    {
      print_json (rows, chosen);
      return EXIT_SUCCESS;
    }

  ranking = figures_take (coheriq_passport_rank (passport, (const char *const *) classes, NULL));
  if (classes == NULL)
    classes = coheriq_passport_list_judged_classes (passport);

  print_classes (passport, rows);
  print_transfers (rows);
  chart_print_choice (ranking, (const char *const *) classes);
  g_print ("\n");
  output_line (asked != NULL ? _ ("The best in these classes is “%s”.")
                             : _ ("“auto” chooses “%s”."),
               chosen);

  return EXIT_SUCCESS;
}
