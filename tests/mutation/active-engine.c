/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Prints the engine on which a domain settles. */

#include <coheriq/coheriq.h>

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  CoheriqEngine *engine = coheriq_settle_domain (argv[1], &error);

  g_assert_no_error (error);
  g_print ("%s\n", coheriq_engine_get_name (engine));
  return 0;
}
