/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "command.h"

#include <locale.h>

int
main (int argc, char **argv)
{
  (void) setlocale (LC_ALL, "");

  return command_main (argc, argv);
}
