/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "figures.h"
#include "output.h"
#include "progress.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

static gboolean
is_unchecked (const Figure *check)
{
  return g_str_equal (check->status, "unchecked");
}

/* Lists the overrides that no check reached, on any circuit. */
static GPtrArray *
list_unchecked (GPtrArray *checks)
{
  GPtrArray *names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < checks->len; i++)
    for (GStrv name = ((Figure *) checks->pdata[i])->unchecked; name != NULL && *name != NULL;
         name++)
      if (!g_ptr_array_find_with_equal_func (names, *name, g_str_equal, NULL))
        g_ptr_array_add (names, *name);

  return names;
}

/* A check that found several misses has one on each line of its reason. */
static void
print_miss (const Figure *miss)
{
  g_auto (GStrv) lines = g_strsplit (miss->reason != NULL ? miss->reason : "", "\n", -1);
  const char *reason = lines[0] != NULL ? lines[0] : "";

  if (miss->class_name == NULL)
    output_line ("  [%s] %s", miss->status, reason);
  else if (miss->workload == NULL)
    output_line (_ ("  [%s] %s, size %.0f: %s"), miss->status, miss->class_name,
                 (double) miss->size, reason);
  else
    output_line (_ ("  [%s] %s, size %.0f (%s): %s"), miss->status, miss->class_name,
                 (double) miss->size, miss->workload, reason);

  for (guint i = 1; i < g_strv_length (lines); i++)
    output_line ("      %s", lines[i]);
}

/* Prints the checks on one circuit, which start at @first, and returns where they end. */
static guint
print_circuit (GPtrArray *checks, guint first)
{
  const Figure *head = checks->pdata[first];
  g_autofree char *unchecked = head->unchecked != NULL ? g_strjoinv (", ", head->unchecked) : NULL;
  guint n_handed_on = 0;
  guint n_right = 0;
  guint n_own = 0;
  guint end = first;

  if (head->circuit != NULL)
    output_line (_ ("Engine “%s” on %s"), head->request, head->circuit);
  else
    output_line (_ ("Engine “%s”"), head->request);

  for (; end < checks->len; end++)
    {
      const Figure *check = checks->pdata[end];

      if (!g_str_equal (check->request, head->request))
        break;

      n_right += figure_is_ok (check);
      n_own += check->answered_itself != FALSE;
      n_handed_on += check->handed_on != FALSE;
      if (!figure_is_ok (check))
        print_miss (check);
    }

  output_line (_ ("  Checks passed: %u of %u"), n_right, end - first);
  output_line (_ ("  Answered by the engine itself: %u"), n_own);
  if (n_handed_on > 0)
    output_line (_ ("  Handed on to a later engine: %u"), n_handed_on);
  if (unchecked != NULL && *unchecked != '\0')
    output_line (_ ("  Unchecked overrides, which no check reached: %s"), unchecked);
  if (!head->watched)
    output_line (_ ("  The domain must be rebuilt for its calls to be watched. Until then, these "
                    "counts go by the candidate that each workload names."));

  return end;
}

int
command_verify (int argc, char **argv)
{
  gboolean as_json = FALSE;
  gboolean is_strict = FALSE;
  g_autofree char *path = NULL;
  const GOptionEntry entries[] = {
    { "recording", 0, 0, G_OPTION_ARG_FILENAME, &path,
      N_ ("Use this recording’s calls in place of the workloads"), N_ ("FILE") },
    { "strict", 0, 0, G_OPTION_ARG_NONE, &is_strict, N_ ("Fail if anything is unchecked"), NULL },
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Report in JSON"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GPtrArray) misses = g_ptr_array_new ();
  g_autoptr (GPtrArray) checks = NULL;
  g_autoptr (GPtrArray) unchecked = NULL;
  g_autoptr (CoheriqRecording) recording = NULL;
  g_autoptr (GError) error = NULL;
  Progress progress = { .is_quiet = TRUE };
  gboolean is_ok = TRUE;
  int n_own = 0;

  if (!command_parse (&argc, &argv, entries, 2, 2))
    return EXIT_USAGE;

  if (path != NULL && (recording = coheriq_recording_open (path, &error)) == NULL)
    return command_fail (error);

  output_divert ();
  checks =
      figures_take (recording != NULL ? coheriq_recording_verify (recording, argv[1], argv[2], NULL,
                                                                  progress_show, &progress, &error)
                                      : coheriq_verify (argv[1], argv[2], NULL, progress_show,
                                                        &progress, &error));
  output_restore ();
  progress_end (&progress);

  if (checks == NULL)
    return command_fail (error);

  unchecked = list_unchecked (checks);
  for (guint i = 0; i < checks->len; i++)
    {
      Figure *check = checks->pdata[i];

      n_own += check->answered_itself != FALSE;
      is_ok &= figure_is_ok (check) || (is_unchecked (check) && !is_strict);
      if (!figure_is_ok (check) && !is_unchecked (check))
        g_ptr_array_add (misses, check);
    }
  is_ok &= !is_strict || unchecked->len == 0;

  if (as_json)
    output_json_print (
        json_pack ("{so so sb si so so so}", "domain", output_json_string (argv[1]), "engine",
                   output_json_string (argv[2]), "ok", is_ok, "answered_itself", n_own, "unchecked",
                   output_json_strings ((const char *const *) unchecked->pdata), "misses",
                   figures_to_json (misses), "checks", figures_to_json (checks)));

  for (guint i = 0; !as_json && i < checks->len;)
    i = print_circuit (checks, i);

  return is_ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
