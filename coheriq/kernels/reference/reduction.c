/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"

/* Adds up @x, or its products with @y if that is given. */
GENERIC void
sum (Dtype t, const void *x, const void *y, gsize n, double *real, double *imag, Cancel *cancel)
{
  Total total = { 0 };

  FOR_EACH (i, 0, n, cancel)
    total_add (&total, y != NULL ? times (t, load (t, x, i), load (t, y, i)) : load (t, x, i));

  *real = total_get (t, &total).re;
  *imag = total_get (t, &total).im;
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

  if (!operands_map (&o, x, y, NULL, NULL, error))
    return FALSE;

  return RUN (shape_n_elements (shape), error, sum, shape->dtype, o.in[0].data, o.in[1].data,
              shape_n_elements (shape), real, imag);
}

gboolean
coheriq_kernels_reference_sum (
    CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *real, double *imag, GError **error)
{
  return coheriq_kernels_reference_dot (self, x, NULL, real, imag, error);
}

GENERIC void
largest (Dtype t, const void *x, gsize n, double *result, Cancel *cancel)
{
  double best = -INFINITY;

  FOR_EACH (i, 0, n, cancel)
    {
      double value = load_part (t, x, i);

      if (isnan (value))
        {
          *result = value;
          return;
        }
      best = MAX (best, value);
    }

  *result = best;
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

  return RUN (shape_n_elements (shape), error, largest, shape->dtype, o.in[0].data,
              shape_n_elements (shape), result);
}
