/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Usage: dispatch-calls plain|candidate COUNT. Makes that many calls, for callgrind to count. */

#include "hello.h"
#include "plain.h"

#include <stdlib.h>

int
main (int argc, char **argv)
{
  int count = argc == 3 ? (int) strtol (argv[2], NULL, 10) : 0;
  int total = hello_add (0, 0) + plain_add (0, 0);

  if (count > 0 && g_str_equal (argv[1], "plain"))
    for (int i = 0; i < count; i++)
      total = plain_add (total, 1);
  else
    for (int i = 0; i < count; i++)
      total = hello_add (total, 1);

  return count > 0 && total == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
