/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "inspect.h"

#include <glib/gi18n-lib.h>

int
command_inspect (int argc, char **argv)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Report in JSON"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  if (!command_parse (&argc, &argv, entries, 1, 2))
    return EXIT_USAGE;

  return argc == 2 ? inspect_domain (argv[1], as_json) : inspect_engine (argv[1], argv[2], as_json);
}
