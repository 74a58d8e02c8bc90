/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "output.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <stdlib.h>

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
    "  coheriq verify kernels cpu\n"
    "  coheriq verify kernels cpu --recording job.recording\n" },
  { "probe", command_probe, N_("DOMAIN [ENGINE…]"),
    N_("Measure the engines, for “auto” to choose by"),
    "  coheriq probe kernels --quick\n"
    "  coheriq probe kernels cpu simd --class reduction\n" },
  { "run", command_run, N_("[DOMAIN=ENGINE…] -- COMMAND…"),
    N_("Run a program with the given engines"),
    "  coheriq run kernels=auto -- python3 analyse.py\n"
    "  coheriq run --trace kernels=cpu -- ./program\n" },
  { "compare", command_compare, N_("[DOMAIN=ENGINE…] -- COMMAND…"),
    N_("Check and time the engines on a program’s own calls"),
    "  coheriq compare -- python3 analyse.py talk.flac\n"
    "  coheriq compare kernels=cpu --report report.json -- ./program\n" },
  { "record", command_record, N_("-o FILE [DOMAIN…] -- COMMAND…"),
    N_("Keep a program’s calls, for “verify” and “probe”"),
    "  coheriq record -o job.recording -- python3 analyse.py talk.flac\n"
    "  coheriq record -o tests.recording mylib -- pytest\n" },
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

static int
dispatch (int argc, char **argv)
{
  const char *name = argc > 1 ? argv[1] : "";
  const Subcommand *subcommand = find_subcommand (name);
  g_autofree char *shown = NULL;
  g_autofree char *help = NULL;

  if (subcommand != NULL)
    return command_start (subcommand, argc - 1, argv + 1);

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
