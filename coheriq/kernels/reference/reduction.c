/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"

/* Adds up @x, or its products with @y if that is given. */
GENERIC Number
sum (Dtype t, const void *x, const void *y, gsize n)
{
  Total total = { 0 };

  for (gsize i = 0; i < n; i++)
    total_add (&total, y != NULL ? times (t, load (t, x, i), load (t, y, i)) : load (t, x, i));

  return total_get (t, &total);
}

gboolean
coheriq_kernels_reference_dot (CoheriqKernelsDomain *self,
                               CoheriqKernelsArray *x,
                               CoheriqKernelsArray *y,
                               double *real,
                               double *imag,
                               GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (x);
  g_auto (Operands) o = { 0 };
  Number result;

  if (!operands_map (&o, x, y, NULL, NULL, error))
    return FALSE;

  result = SPECIALIZE (sum, shape->dtype, o.in[0].data, o.in[1].data, shape_n_elements (shape));
  *real = result.re;
  *imag = result.im;
  return TRUE;
}

gboolean
coheriq_kernels_reference_sum (
    CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *real, double *imag, GError **error)
{
  return coheriq_kernels_reference_dot (self, x, NULL, real, imag, error);
}

GENERIC double
largest (Dtype t, const void *x, gsize n)
{
  double best = -INFINITY;

  for (gsize i = 0; i < n; i++)
    {
      double value = load_part (t, x, i);

      if (isnan (value))
        return value;
      best = MAX (best, value);
    }

  return best;
}

gboolean
coheriq_kernels_reference_max (CoheriqKernelsDomain *self,
                               CoheriqKernelsArray *x,
                               double *result,
                               GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (x);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, x, NULL, NULL, NULL, error))
    return FALSE;

  *result = SPECIALIZE (largest, shape->dtype, o.in[0].data, shape_n_elements (shape));
  return TRUE;
}
