/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "output.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Splits DOMAIN=ENGINE. Either name may hold the sign too, so a known domain decides where. */
static char *
split_choice (const char *choice, const char *const *known, const char **engine)
{
  const char *sign = strchr (choice, '=');

  for (const char *at = sign; at != NULL; at = strchr (at + 1, '='))
    {
      g_autofree char *domain = g_strndup (choice, (gsize) (at - choice));

      if (g_strv_contains (known, domain))
        sign = at;
    }

  *engine = sign != NULL ? sign + 1 : "";
  return sign != NULL && sign != choice && **engine != '\0'
             ? g_strndup (choice, (gsize) (sign - choice))
             : NULL;
}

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

int
command_run (int argc, char **argv)
{
  g_autoptr (GHashTable) chosen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  /* Taken now, so that the program gets nothing that an engine sets as it loads here. */
  g_auto (GStrv) environment = g_get_environ ();
  g_auto (GStrv) known = coheriq_known_domains ();
  g_autoptr (GError) error = NULL;
  char **program;
  int n_own = 1;

  while (n_own < argc && !g_str_equal (argv[n_own], "--"))
    n_own++;
  program = n_own + 1 < argc ? argv + n_own + 1 : NULL;

  if (!command_parse (&n_own, &argv, NULL, 1, G_MAXINT))
    return EXIT_USAGE;

  if (program == NULL)
    return command_fail_usage ("run", _ ("The command to run is missing; it comes after “--”"));

  for (int i = 1; i < n_own; i++)
    {
      const char *engine;
      char *domain = split_choice (argv[i], (const char *const *) known, &engine);
      gboolean is_usable;

      if (domain == NULL)
        return command_fail_usage ("run", _ ("“%s” is not of the form DOMAIN=ENGINE"), argv[i]);

      if (!g_hash_table_add (chosen, domain))
        return command_fail_usage (
            "run", _ ("Domain “%s” is given twice; “a+b” combines two engines"), domain);

      output_divert ();
      is_usable = choose (domain, engine, &environment, &error);
      output_restore ();

      if (!is_usable)
        return command_fail (error);
    }

  execvpe (program[0], program, environment);

  g_set_error (&error, G_FILE_ERROR, G_FILE_ERROR_FAILED, _ ("Cannot run “%s”: %s"), program[0],
               g_strerror (errno));
  return command_fail (error);
}
