/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A library that uses a candidate as the process ends, after any interpreter has gone. */

#include "hello.h"

__attribute__ ((destructor)) static void
say_goodbye (void)
{
  g_autofree char *greeting = hello_greet ("late");

  g_print ("%s\n", greeting);
}
