/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "output.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct
{
  const char *name;
  int (*run) (int argc, char **argv);
  /* All NULL for a subcommand that is not for people. */
  const char *arguments;
  const char *summary;
  const char *examples;
} Subcommand;

/* clang-format off */
static const Subcommand subcommands[] = {
  { "list", command_list, N_("[DOMAIN]"),
    N_("List domains and their engines, without loading any"),
    "  coheriq list\n"
    "  coheriq list kernels --json\n" },
  { "inspect", command_inspect, N_("DOMAIN [ENGINE]"),
    N_("Describe a domain, or an engine and whether it can run here"),
    "  coheriq inspect kernels\n"
    "  coheriq inspect kernels cpu\n" },
  { "verify", command_verify, N_("DOMAIN ENGINE"),
    N_("Check an engine’s results against the reference"),
    "  coheriq verify kernels cpu\n" },
  { "probe", command_probe, N_("DOMAIN [ENGINE…]"),
    N_("Measure the engines, for “auto” to choose by"),
    "  coheriq probe kernels --quick\n"
    "  coheriq probe kernels cpu simd --class reduction\n" },
  { "run", command_run, N_("[DOMAIN=ENGINE…] -- COMMAND…"),
    N_("Run a program with the given engines"),
    "  coheriq run kernels=auto -- python3 analyse.py\n"
    "  coheriq run --trace kernels=cpu -- ./program\n" },
  { "new", command_new, N_("domain NAME | engine DOMAIN NAME"),
    N_("Write a project for a new domain or engine"),
    "  coheriq new domain mylib --language python\n"
    "  coheriq new engine kernels mine\n" },
  { "helper", command_helper, NULL, NULL, NULL },
};
/* clang-format on */

static const Subcommand *
find_subcommand (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (subcommands); i++)
    if (g_str_equal (subcommands[i].name, name))
      return &subcommands[i];

  return NULL;
}

static char *
get_help (void)
{
  GString *help = g_string_new (_ ("Usage: coheriq COMMAND [ARGUMENT…]\n\nCommands:\n"));

  for (gsize i = 0; i < G_N_ELEMENTS (subcommands); i++)
    if (subcommands[i].summary != NULL)
      g_string_append_printf (help, "  %-9s %s\n", subcommands[i].name, _ (subcommands[i].summary));
  g_string_append (help,
                   _ ("\nSee “coheriq COMMAND --help” for a command’s arguments and examples.\n"));

  return g_string_free (help, FALSE);
}

int
command_fail (const GError *error)
{
  g_autofree char *message = output_sanitize (error->message, TRUE);

  g_printerr ("coheriq: %s\n", message);
  return EXIT_FAILURE;
}

/* Reports bad usage of the subcommand called @name. */
int
command_fail_usage (const char *name, const char *format, ...)
{
  g_autofree char *message = NULL;
  g_autofree char *shown = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  shown = output_sanitize (message, FALSE);
  g_printerr ("coheriq: %s\n", shown);
  g_printerr (_ ("Usage: coheriq %s %s\n"), name, _ (find_subcommand (name)->arguments));
  return EXIT_USAGE;
}

/* Takes a subcommand's options out of its arguments, and checks how many others there are. */
gboolean
command_parse (
    int *argc, char ***argv, const GOptionEntry *entries, int min_arguments, int max_arguments)
{
  const Subcommand *subcommand = find_subcommand ((*argv)[0]);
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
      command_fail_usage (subcommand->name, "%s", error->message);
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
    command_fail_usage (subcommand->name, _ ("An argument is missing"));
  else if (*argc - 1 > max_arguments)
    command_fail_usage (subcommand->name, _ ("Unexpected argument “%s”"),
                        (*argv)[max_arguments + 1]);
  else
    return TRUE;

  return FALSE;
}

static int
dispatch (int argc, char **argv)
{
  const char *name = argc > 1 ? argv[1] : "";
  const Subcommand *subcommand = find_subcommand (name);
  g_autofree char *shown = NULL;
  g_autofree char *help = NULL;

  if (subcommand != NULL)
    return subcommand->run (argc - 1, argv + 1);

  if (g_str_equal (name, "--version"))
    {
      g_print ("coheriq %s\n", COHERIQ_VERSION);
      return EXIT_SUCCESS;
    }

  help = get_help ();
  if (g_str_equal (name, "--help") || g_str_equal (name, "-h") || g_str_equal (name, "help"))
    {
      g_print ("%s", help);
      return EXIT_SUCCESS;
    }

  shown = output_sanitize (name, FALSE);
  if (argc > 1)
    g_printerr (_ ("coheriq: Unknown command “%s”\n"), shown);
  g_printerr ("%s", help);
  return EXIT_USAGE;
}

int
command_main (int argc, char **argv)
{
  int status = dispatch (argc, argv);

  if (fflush (stdout) != 0 || ferror (stdout))
    {
      g_printerr ("coheriq: %s\n", _ ("Cannot write to standard output"));
      return EXIT_FAILURE;
    }

  return status;
}
