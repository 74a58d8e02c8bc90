/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes triples of a kernel, a length, and "borrowed" or "new". For each it prints who answered, on
 * which circuit, and where the input lay. */

#include <coheriq/coheriq-kernels.h>

#include <stdlib.h>

static CoheriqKernelsArray *
make_ones (gsize n, gboolean is_borrowed)
{
  const CoheriqKernelsDtype dtype = COHERIQ_KERNELS_DTYPE_FLOAT32;
  float *memory = is_borrowed ? g_new (float, n) : NULL;
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  g_autoptr (GError) error = NULL;
  CoheriqKernelsArray *array =
      is_borrowed ? coheriq_kernels_array_new_borrowed (dtype, 1, n, 1, memory, TRUE, g_free,
                                                        memory, &error)
                  : coheriq_kernels_array_new_1d (dtype, n, &error);

  g_assert_no_error (error);
  g_assert_true (
      coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, NULL));
  for (gsize i = 0; i < n; i++)
    ((float *) mapping.data)[i] = 1;

  return array;
}

static void
call (const char *kernel, gsize n, gboolean is_borrowed)
{
  g_autoptr (CoheriqKernelsArray) x = make_ones (n, is_borrowed);
  g_autoptr (CoheriqKernelsArray) out = NULL;
  g_autoptr (CoheriqCircuit) circuit = NULL;
  CoheriqEngine *engine;
  double total = 0;

  if (g_str_equal (kernel, "axpb"))
    out = coheriq_kernels_axpb (2, x, 1, x, NULL);
  else
    g_assert_true (coheriq_kernels_sum (x, &total, NULL, NULL));
  engine = coheriq_kernels_get_last_engine ();

  g_assert_true (coheriq_kernels_sum (x, &total, NULL, NULL));
  g_assert_cmpfloat (total, ==, (out != NULL ? 3 : 1) * (double) n);

  circuit = coheriq_engine_select_circuit (engine, NULL);
  g_print ("%s %s %s\n", coheriq_engine_get_name (engine), coheriq_circuit_get_name (circuit),
           coheriq_kernels_array_get_location (x));
}

int
main (int argc, char **argv)
{
  for (int i = 1; i + 2 < argc; i += 3)
    call (argv[i], g_ascii_strtoull (argv[i + 1], NULL, 10), g_str_equal (argv[i + 2], "borrowed"));

  return EXIT_SUCCESS;
}
