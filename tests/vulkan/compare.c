/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "compare.h"

#include <math.h>

CoheriqKernelsDomain *engine;
CoheriqKernelsDomain *reference;

gboolean
is_single (Array *array)
{
  return coheriq_kernels_dtype_get_real (coheriq_kernels_array_get_dtype (array)) == F32;
}

gsize
count_reals (Array *array)
{
  return coheriq_kernels_array_get_n_elements (array) *
         coheriq_kernels_dtype_get_size (coheriq_kernels_array_get_dtype (array)) /
         (is_single (array) ? 4 : 8);
}

/* It holds small integers, whose sums and products are exact. */
Array *
new_shaped (Dtype dtype, const gsize *lengths, gsize rank)
{
  static guint64 state = 1;
  g_autoptr (GError) error = NULL;
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  Array *array = coheriq_kernels_array_new_nd (dtype, lengths, rank, &error);

  g_assert_no_error (error);
  coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, &error);
  g_assert_no_error (error);

  for (gsize i = 0, total = count_reals (array), single = is_single (array); i < total; i++)
    {
      int value = (int) ((state = state * 6364136223846793005U + 1) >> 40) % 15 - 7;

      if (single)
        ((float *) mapping.data)[i] = (float) value;
      else
        ((double *) mapping.data)[i] = value;
    }

  return array;
}

/* With no rows it is a vector. */
Array *
new_array (Dtype dtype, gsize m, gsize n)
{
  return m > 0 ? new_shaped (dtype, (gsize[]){ m, n }, 2) : new_shaped (dtype, &n, 1);
}

/* @bound is in ε, on the 2-norm of the error relative to that of the answer. */
void
assert_near (Array *result, Array *answer, double bound)
{
  g_auto (CoheriqKernelsMapping) a = { 0 };
  g_auto (CoheriqKernelsMapping) b = { 0 };
  gboolean single = is_single (answer);
  double error = 0, norm = 0;

  g_assert_true (coheriq_kernels_array_map_all (result, COHERIQ_KERNELS_ACCESS_READ, &a, NULL));
  g_assert_true (coheriq_kernels_array_map_all (answer, COHERIQ_KERNELS_ACCESS_READ, &b, NULL));

  for (gsize i = 0, total = count_reals (answer); i < total; i++)
    {
      double x = single ? ((float *) a.data)[i] : ((double *) a.data)[i];
      double y = single ? ((float *) b.data)[i] : ((double *) b.data)[i];

      error += (x - y) * (x - y);
      norm += y * y;
    }

  g_assert_cmpfloat (norm, >, 0);
  g_assert_cmpfloat (sqrt (error), <=, bound * (single ? 0x1p-23 : 0x1p-52) * sqrt (norm));
}

void
find_engines (void)
{
  g_object_unref (new_array (F32, 0, 1));
  engine = COHERIQ_KERNELS_DOMAIN (coheriq_kernels_get_last_engine ());
  g_assert_cmpstr (coheriq_engine_get_name (COHERIQ_ENGINE (engine)), ==, "vulkan");
  reference = COHERIQ_KERNELS_DOMAIN (
      coheriq_engine_get_base_by_name (COHERIQ_ENGINE (engine), "reference"));
}
