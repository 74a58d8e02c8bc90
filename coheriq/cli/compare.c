/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "advice.h"
#include "capture.h"
#include "command.h"
#include "output.h"
#include "program.h"
#include "progress.h"
#include "table.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>

/* It is opened before the program runs, which may take hours, and emptied only afterwards. */
static gboolean
write_report (const char *path, const char *text)
{
  FILE *file = g_fopen (path, text != NULL ? "we" : "ae");
  gboolean is_written = file != NULL && (text == NULL || fputs (text, file) >= 0);
  g_autoptr (GError) error = NULL;

  if (file != NULL && fclose (file) == 0 && is_written)
    return TRUE;

  error = g_error_new (G_FILE_ERROR, G_FILE_ERROR_FAILED, _ ("Cannot write the report to “%s”: %s"),
                       path, g_strerror (errno));
  command_fail (error);
  return FALSE;
}

/* Every row is of a named engine here. A named domain that made no calls is most likely a slip. */
static gboolean
are_right (json_t *report, GPtrArray *domains)
{
  json_t *row;
  gsize i;

  json_array_foreach (json_object_get (report, "rows"), i, row)
  {
    if (!has_text (row, "status", "ok") && !has_text (row, "status", "unchecked"))
      return FALSE;
  }

  for (i = 0; i < domains->len; i++)
    if (json_object_get (json_object_get (report, "domains"), domains->pdata[i]) == NULL)
      return FALSE;

  return TRUE;
}

int
command_compare (int argc, char **argv)
{
  g_autofree char *report_path = NULL;
  g_autofree char *folder = NULL;
  g_auto (Limits) limits = { 0 };
  const GOptionEntry entries[] = {
    { "report", 0, 0, G_OPTION_ARG_FILENAME, &report_path, N_ ("Write a report in JSON too"),
      N_ ("FILE") },
    KEEP_OPTION (folder),
    LIMIT_OPTIONS (limits),
    G_OPTION_ENTRY_NULL,
  };
  char **program = program_take (&argc, argv);
  g_autoptr (GPtrArray) domains = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GPtrArray) choices = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (CoheriqRecording) recording = NULL;
  g_auto (GStrv) known = coheriq_known_domains ();
  g_autofree char *text = NULL;
  json_auto_t *report = NULL;
  Progress progress = { 0 };
  gboolean is_ok;
  int status;

  if (!command_parse (&argc, &argv, entries, 0, G_MAXINT))
    return EXIT_USAGE;
  if (program == NULL)
    return command_fail_usage (_ ("The command to run is missing; it comes after “--”"));

  for (int i = 1; i < argc; i++)
    {
      const char *engine;
      char *domain = program_split_choice (argv[i], (const char *const *) known, &engine);

      if (domain == NULL)
        return command_fail_usage (_ ("“%s” is not of the form DOMAIN=ENGINE"), argv[i]);

      g_ptr_array_add (domains, domain);
      g_ptr_array_add (choices, domain);
      g_ptr_array_add (choices, (gpointer) engine);
    }

  if (report_path != NULL && !write_report (report_path, NULL))
    return EXIT_FAILURE;

  recording = capture_run (program, NULL, (const char *const *) domains->pdata, &limits, &status);
  if (recording == NULL)
    return status;

  /* Standard output is the program's. */
  output_divert ();
  text = coheriq_recording_compare (recording, (const char *const *) choices->pdata, NULL,
                                    progress_show, &progress, NULL);
  progress_end (&progress);
  report = json_loads (text, 0, NULL);
  table_print (report);
  capture_print_summary (report, (const char *const *) domains->pdata, status);
  is_ok = advice_keep_misses (recording, report, folder);
  advice_print (report, program);
  output_restore ();

  is_ok &= report_path == NULL || write_report (report_path, text);
  is_ok &= domains->len == 0 || are_right (report, domains);

  return is_ok ? program_pass_on_status (status) : EXIT_FAILURE;
}
