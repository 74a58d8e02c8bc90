/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "output.h"
#include "program.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <unistd.h>

/* Loads the engine, so that a wrong name is refused before the program starts. Whether it can run
 * is for the program to find out: that may depend on how it is launched. */
static gboolean
choose (const char *domain, const char *engine, GStrv *environment, GError **error)
{
  g_autofree char *variable = coheriq_get_engine_variable (domain, error);
  g_autoptr (CoheriqEngine) head =
      variable != NULL ? coheriq_inspect_engine (domain, engine, error) : NULL;

  if (head == NULL)
    return FALSE;

  *environment = g_environ_setenv (*environment, variable, engine, TRUE);
  return TRUE;
}

/* Runs the program as a child, and reports on all its processes once it has ended. */
static int
run_traced (char **program, GStrv *environment)
{
  g_autoptr (CoheriqTrace) trace = NULL;
  g_autoptr (GError) error = NULL;
  int status;
  GPid pid;

  program_hold_signals ();
  trace = coheriq_trace_new (&error);
  if (trace == NULL)
    return command_fail (error);

  *environment = coheriq_trace_add_to_environ (trace, *environment);
  if (!program_run (program, *environment, &pid, &status))
    return EXIT_FAILURE;

  coheriq_trace_report (trace, pid);
  g_clear_object (&trace);

  return program_pass_on_status (status);
}

int
command_run (int argc, char **argv)
{
  g_autoptr (GHashTable) chosen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  /* Taken now, so that the program gets nothing that an engine sets as it loads here. */
  g_auto (GStrv) environment = g_get_environ ();
  g_auto (GStrv) known = coheriq_known_domains ();
  g_autoptr (GError) error = NULL;
  gboolean is_traced = FALSE;
  const GOptionEntry entries[] = {
    { "trace", 0, 0, G_OPTION_ARG_NONE, &is_traced,
      N_ ("Report the calls of every domain, over all of the command’s processes"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autofree gpointer *domains = NULL;
  char **program = program_take (&argc, argv);

  if (!command_parse (&argc, &argv, entries, 0, G_MAXINT))
    return EXIT_USAGE;

  if (argc == 1 && !is_traced)
    return command_fail_usage (_ ("An argument is missing"));

  if (program == NULL)
    return command_fail_usage (_ ("The command to run is missing; it comes after “--”"));

  for (int i = 1; i < argc; i++)
    {
      const char *engine;
      char *domain = program_split_choice (argv[i], (const char *const *) known, &engine);
      gboolean is_usable;

      if (domain == NULL)
        return command_fail_usage (_ ("“%s” is not of the form DOMAIN=ENGINE"), argv[i]);

      if (!g_hash_table_add (chosen, domain))
        return command_fail_usage (_ ("Domain “%s” is given twice; “a+b” combines two engines"),
                                   domain);

      output_divert ();
      is_usable = choose (domain, engine, &environment, &error);
      output_restore ();

      if (!is_usable)
        return command_fail (error);
    }

  if (!is_traced)
    domains = g_hash_table_get_keys_as_array (chosen, NULL);

  output_divert ();
  environment = coheriq_adopt_in_environ (environment, (const char *const *) domains);
  output_restore ();

  if (is_traced)
    return run_traced (program, &environment);

  execvpe (program[0], program, environment);
  return program_fail_to_run (program[0], g_strerror (errno));
}
