/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What every subcommand does alike: reading its options, and reporting failure. */

#include "config.h"

#include "command.h"
#include "output.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

/* The one that is running. */
static const Subcommand *subcommand;

int
command_start (const Subcommand *chosen, int argc, char **argv)
{
  subcommand = chosen;
  return subcommand->run (argc, argv);
}

int
command_fail (const GError *error)
{
  g_autofree char *message = output_sanitize (error->message, TRUE);

  g_printerr ("coheriq: %s\n", message);
  return EXIT_FAILURE;
}

/* Reports bad usage of the running subcommand. */
int
command_fail_usage (const char *format, ...)
{
  g_autofree char *message = NULL;
  g_autofree char *shown = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  shown = output_sanitize (message, FALSE);
  g_printerr ("coheriq: %s\n", shown);
  g_printerr (_ ("Usage: coheriq %s %s\n"), subcommand->name, _ (subcommand->arguments));
  return EXIT_USAGE;
}

/* Takes a subcommand's options out of its arguments, and checks how many others there are. */
gboolean
command_parse (
    int *argc, char ***argv, const GOptionEntry *entries, int min_arguments, int max_arguments)
{
  g_autofree char *program = g_strconcat ("coheriq ", subcommand->name, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (_ (subcommand->arguments));
  g_autofree char *examples = g_strconcat (_ ("Examples:"), "\n", subcommand->examples, NULL);
  g_autoptr (GError) error = NULL;

  g_set_prgname (program);
  g_option_context_set_summary (context, _ (subcommand->summary));
  g_option_context_set_description (context, g_strchomp (examples));
  if (entries != NULL)
    g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);

  if (!g_option_context_parse (context, argc, argv, &error))
    {
      command_fail_usage ("%s", error->message);
      return FALSE;
    }

  /* GOption keeps the separator if an argument after it looks like an option. */
  for (int i = 1; i < *argc; i++)
    if (g_str_equal ((*argv)[i], "--"))
      {
        memmove (*argv + i, *argv + i + 1, (gsize) (*argc - i - 1) * sizeof **argv);
        (*argv)[--*argc] = NULL;
        break;
      }

  if (*argc - 1 < min_arguments)
    command_fail_usage (_ ("An argument is missing"));
  else if (*argc - 1 > max_arguments)
    command_fail_usage (_ ("Unexpected argument “%s”"), (*argv)[max_arguments + 1]);
  else
    return TRUE;

  return FALSE;
}
