/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* `coheriq probe --recording`. The passport is left alone: `auto` serves all programs, and a
 * recording speaks for one. */

#include "config.h"

#include "advice.h"
#include "capture.h"
#include "chart.h"
#include "command.h"
#include "output.h"
#include "probe-recording.h"
#include "progress.h"
#include "table.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

/* Gives the rows the members that those of any probe have. The reference's come first. */
static json_t *
list_rows (json_t *report)
{
  json_t *rows = json_array ();
  json_auto_t *listed = json_object ();
  json_t *row;
  gsize i;

  json_array_foreach (json_object_get (report, "rows"), i, row)
  {
    const char *candidate = get_text (row, "candidate");

    if (has_text (row, "status", "ok") && json_object_get (listed, candidate) == NULL)
      {
        json_array_insert_new (rows, json_object_size (listed),
                               json_pack ("{ss ss ss ss sf}", "engine", COHERIQ_REFERENCE,
                                          "request", COHERIQ_REFERENCE, "class", candidate,
                                          "status", "ok", "ms", get_number (row, "reference_ms")));
        json_object_set_new (listed, candidate, json_true ());
      }

    json_object_set_new (row, "class", json_string (candidate));
    if (!has_text (row, "engine", COHERIQ_REFERENCE) || !has_text (row, "status", "ok"))
      json_array_append (rows, row);
  }

  return rows;
}

/* @names are the domain's, and then the engines'. */
int
probe_recording (const char *path, char **names, const char *folder, gboolean as_json)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (CoheriqRecording) recording = coheriq_recording_open (path, &error);
  Progress progress = { .is_quiet = as_json };
  g_autofree char *speedup = NULL;
  g_auto (GStrv) choices = NULL;
  g_autofree char *text = NULL;
  json_auto_t *report = NULL;
  const char *chosen;
  gboolean is_kept;

  if (recording == NULL)
    return command_fail (error);

  g_strv_builder_add_many (builder, names[0], "", NULL);
  for (char **engine = names + 1; *engine != NULL; engine++)
    g_strv_builder_add_many (builder, names[0], *engine, NULL);
  choices = g_strv_builder_end (builder);

  output_divert ();
  text = coheriq_recording_compare (recording, (const char *const *) choices, NULL, progress_show,
                                    &progress, NULL);
  progress_end (&progress);
  report = json_loads (text, 0, NULL);
  is_kept = !as_json || folder == NULL || advice_keep_misses (recording, report, folder);
  output_restore ();

  if (json_array_size (json_object_get (report, "rows")) == 0)
    {
      error = g_error_new (COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                           _ ("The recording holds no calls of domain “%s”%s%s"), names[0], "", "");
      return command_fail (error);
    }

  chosen = get_text (json_object_get (report, "best"), names[0]);
  chosen = chosen != NULL ? chosen : COHERIQ_REFERENCE;
  if (as_json)
    {
      output_json_print (
          json_pack ("{so s[] ss}", "rows", list_rows (report), "transfers", "chosen", chosen));
      return is_kept ? EXIT_SUCCESS : EXIT_FAILURE;
    }

  table_print (report);
  capture_print_summary (report, NULL, 0);
  is_kept = advice_keep_misses (recording, report, folder);
  speedup = chart_format_ratio (get_number (report, "speedup"));
  output_line (_ ("The best for this recording is “%s”, at about %s for the whole program."),
               chosen, speedup);

  return is_kept ? EXIT_SUCCESS : EXIT_FAILURE;
}
