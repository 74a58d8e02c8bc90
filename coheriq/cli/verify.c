/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "figures.h"
#include "output.h"
#include "progress.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

static void
print_json (const char *domain, const char *engine, GPtrArray *checks, GPtrArray *misses)
{
  output_json_print (json_pack ("{so so sb so so}", "domain", output_json_string (domain), "engine",
                                output_json_string (engine), "ok", misses->len == 0, "misses",
                                figures_to_json (misses), "checks", figures_to_json (checks)));
}

static void
print_miss (const Figure *miss)
{
  const char *reason = miss->reason != NULL ? miss->reason : "";

  if (miss->class_name == NULL)
    output_line ("  [%s] %s", miss->status, reason);
  else if (miss->workload == NULL)
    output_line (_ ("  [%s] %s, size %.0f: %s"), miss->status, miss->class_name,
                 (double) miss->size, reason);
  else
    output_line (_ ("  [%s] %s, size %.0f (%s): %s"), miss->status, miss->class_name,
                 (double) miss->size, miss->workload, reason);
}

/* Prints the checks on one circuit, which start at @first, and returns where they end. */
static guint
print_circuit (GPtrArray *checks, guint first)
{
  const Figure *head = checks->pdata[first];
  guint n_handed_on = 0;
  guint n_right = 0;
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
      n_handed_on += check->handed_on != FALSE;
      if (!figure_is_ok (check))
        print_miss (check);
    }

  output_line (_ ("  Checks passed: %u of %u"), n_right, end - first);
  if (n_handed_on > 0)
    output_line (_ ("  Handed on to a later engine: %u"), n_handed_on);

  return end;
}

int
command_verify (int argc, char **argv)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Report in JSON"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GPtrArray) misses = g_ptr_array_new ();
  g_autoptr (GPtrArray) checks = NULL;
  g_autoptr (GError) error = NULL;
  Progress progress = { .is_quiet = TRUE };

  if (!command_parse (&argc, &argv, entries, 2, 2))
    return EXIT_USAGE;

  output_divert ();
  checks = figures_take (coheriq_verify (argv[1], argv[2], NULL, progress_show, &progress, &error));
  output_restore ();
  progress_end (&progress);

  if (checks == NULL)
    return command_fail (error);

  for (guint i = 0; i < checks->len; i++)
    if (!figure_is_ok (checks->pdata[i]))
      g_ptr_array_add (misses, checks->pdata[i]);

  if (as_json)
    print_json (argv[1], argv[2], checks, misses);

  for (guint i = 0; !as_json && i < checks->len;)
    i = print_circuit (checks, i);

  return misses->len == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
