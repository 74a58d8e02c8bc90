/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Usage: bench-enable ENGINE. Prints the microseconds that enabling it took, and what is active. */

#include <coheriq/coheriq-kernels.h>
#include <locale.h>

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  gint64 start;

  if (argc != 2)
    {
      g_printerr ("Usage: bench-enable ENGINE\n");
      return 2;
    }

  (void) setlocale (LC_ALL, "");

  start = g_get_monotonic_time ();
  g_type_ensure (COHERIQ_KERNELS_TYPE_DOMAIN);
  if (!coheriq_enable_engine ("kernels", argv[1], &error))
    {
      g_printerr ("%s\n", error->message);
      return EXIT_FAILURE;
    }

  g_print ("%" G_GINT64_FORMAT " ", g_get_monotonic_time () - start);
  g_print ("%s\n", coheriq_active_engine ("kernels", NULL));
  return EXIT_SUCCESS;
}
