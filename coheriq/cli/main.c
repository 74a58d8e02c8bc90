/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "command.h"

#include <langinfo.h>
#include <locale.h>

int
main (int argc, char **argv)
{
  (void) setlocale (LC_ALL, "");

  /* Where no locale is set, as in many batch jobs, GLib would print “?” for all but ASCII. */
  if (g_str_equal (nl_langinfo (CODESET), "ANSI_X3.4-1968"))
    (void) setlocale (LC_CTYPE, "C.UTF-8");

  return command_main (argc, argv);
}
