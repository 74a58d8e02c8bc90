/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A user's program, which the tests build against an installed Coheriq. */

#include <coheriq/coheriq-kernels.h>

int
main (void)
{
  float values[] = { 1, 2, 3 };
  g_autoptr (GError) error = NULL;
  g_autoptr (CoheriqKernelsArray) x = coheriq_kernels_array_new_borrowed (
      COHERIQ_KERNELS_DTYPE_FLOAT32, 1, G_N_ELEMENTS (values), 1, values, TRUE, NULL, NULL, &error);
  double total;

  if (x == NULL || !coheriq_kernels_sum (x, &total, NULL, &error))
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }

  g_print ("%s %g\n", coheriq_active_engine ("kernels", NULL), total);
  return 0;
}
