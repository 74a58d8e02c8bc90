/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The input is the text of a formula, which is also run on small arrays of three kinds. */

#include "fuzz.h"

#include <coheriq/coheriq-kernels.h>

static CoheriqKernelsArray *
make_zeros (CoheriqKernelsDtype dtype, gsize rank)
{
  static const gsize lengths[] = { 2, 1, 3 };
  CoheriqKernelsArray *array = coheriq_kernels_array_new_nd (dtype, lengths + 3 - rank, rank, NULL);

  g_assert_true (coheriq_kernels_fill_zeros (array, NULL));
  return array;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autoptr (CoheriqKernelsArray) x = make_zeros (COHERIQ_KERNELS_DTYPE_FLOAT32, 3);
  g_autoptr (CoheriqKernelsArray) y = make_zeros (COHERIQ_KERNELS_DTYPE_FLOAT64, 1);
  g_autoptr (CoheriqKernelsArray) z = make_zeros (COHERIQ_KERNELS_DTYPE_COMPLEX64, 2);
  g_autoptr (GPtrArray) results = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (CoheriqKernelsFormula) formula = coheriq_kernels_formula_new (
      text, (const char *[]){ "x", "y", "z", NULL }, (const char *[]){ "a", NULL }, &error);

  if (formula != NULL)
    results = coheriq_kernels_formula_evaluate (formula, (CoheriqKernelsArray *[]){ x, y, z }, 3,
                                                (double[]){ 2 }, 1, NULL, 0, &error);

  if (results != NULL)
    g_assert_cmpuint (results->len, ==, coheriq_kernels_formula_get_n_results (formula));
  else
    g_assert_true (g_utf8_validate (error->message, -1, NULL));

  return 0;
}
