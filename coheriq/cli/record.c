/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "capture.h"
#include "command.h"
#include "output.h"
#include "program.h"
#include "table.h"

#include <glib/gi18n-lib.h>

int
command_record (int argc, char **argv)
{
  g_autofree char *path = NULL;
  g_auto (Limits) limits = { 0 };
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &path, N_ ("Write the recording to this file"),
      N_ ("FILE") },
    LIMIT_OPTIONS (limits),
    G_OPTION_ENTRY_NULL,
  };
  char **program = program_take (&argc, argv);
  g_autoptr (CoheriqRecording) recording = NULL;
  g_autofree char *text = NULL;
  json_auto_t *summary = NULL;
  int status;

  if (!command_parse (&argc, &argv, entries, 0, G_MAXINT))
    return EXIT_USAGE;
  if (path == NULL)
    return command_fail_usage (_ ("The file to write is missing; give it with -o"));
  if (program == NULL)
    return command_fail_usage (_ ("The command to run is missing; it comes after “--”"));

  argv[argc] = NULL;
  recording = capture_run (program, path, (const char *const *) argv + 1, &limits, &status);
  if (recording == NULL)
    return status;

  text = coheriq_recording_describe (recording);
  summary = json_loads (text, 0, NULL);

  /* Standard output is the program's. */
  output_divert ();
  table_print (summary);
  capture_print_summary (summary, (const char *const *) argv + 1, status);
  output_restore ();

  return program_pass_on_status (status);
}
