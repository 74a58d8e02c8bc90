/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A program that uses the library. It names no engine: try HELLO_ENGINE=herald. */

#include "hello.h"

#include <locale.h>

int
main (int argc, char **argv)
{
  (void) setlocale (LC_ALL, "");

  for (int i = 1; i < MAX (argc, 2); i++)
    {
      g_autofree char *greeting = hello_greet (i < argc ? argv[i] : "world");

      g_print ("%s\n", greeting);
    }

  g_print ("2 + 3 = %d\n", hello_add (2, 3));
  return 0;
}
