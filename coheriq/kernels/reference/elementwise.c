/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"

GENERIC void
axpb (Dtype t, double a, const void *x, double b, void *out, gsize n, Cancel *cancel)
{
  FOR_EACH (i, 0, n, cancel)
    store (t, out, i, add (scale (a, load (t, x, i)), (Number){ b, 0 }));
}

gboolean
coheriq_kernels_reference_axpb (CoheriqKernelsDomain *self,
                                double a,
                                CoheriqKernelsArray *x,
                                double b,
                                CoheriqKernelsArray *out,
                                GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (x);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, x, NULL, NULL, out, error))
    return FALSE;

  return RUN (shape_n_elements (shape), error, axpb, shape->dtype, a, o.in[0].data, b, o.out.data,
              shape_n_elements (shape));
}

GENERIC void
axpy (Dtype t, double a, const void *x, void *y, gsize n, Cancel *cancel)
{
  FOR_EACH (i, 0, n, cancel)
    store (t, y, i, add (scale (a, load (t, x, i)), load (t, y, i)));
}

gboolean
coheriq_kernels_reference_axpy (CoheriqKernelsDomain *self,
                                double a,
                                CoheriqKernelsArray *x,
                                CoheriqKernelsArray *y,
                                GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (x);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, x, NULL, NULL, NULL, error) ||
      !coheriq_kernels_array_map_all (y, COHERIQ_KERNELS_ACCESS_WRITE, &o.out, error))
    return FALSE;

  return RUN (shape_n_elements (shape), error, axpy, shape->dtype, a, o.in[0].data, o.out.data,
              shape_n_elements (shape));
}

/* @y has @period elements, and repeats. */
GENERIC void
multiply (Dtype t,
          const void *x,
          const void *y,
          gboolean y_is_real,
          void *out,
          gsize n,
          gsize period,
          Cancel *cancel)
{
  FOR_EACH (row, 0, n / period, cancel)
    FOR_EACH (j, 0, period, cancel)
      {
        Number value = load (t, x, row * period + j);

        store (t, out, row * period + j,
               y_is_real ? scale (load_part (t, y, j), value) : times (t, value, load (t, y, j)));
      }
}

gboolean
coheriq_kernels_reference_multiply (CoheriqKernelsDomain *self,
                                    CoheriqKernelsArray *x,
                                    CoheriqKernelsArray *y,
                                    CoheriqKernelsArray *out,
                                    GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (x);
  gboolean y_is_real = !dtype_is_complex (shape_of (y)->dtype);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, x, y, NULL, out, error))
    return FALSE;

  return RUN (shape_n_elements (shape), error, multiply, shape->dtype, o.in[0].data, o.in[1].data,
              y_is_real, o.out.data, shape_n_elements (shape), shape_n_elements (shape_of (y)));
}

GENERIC void
abs2 (Dtype t, const void *x, void *out, gsize n, Cancel *cancel)
{
  FOR_EACH (i, 0, n, cancel)
    store_part (t, out, i, squared_magnitude (load (t, x, i)));
}

gboolean
coheriq_kernels_reference_abs2 (CoheriqKernelsDomain *self,
                                CoheriqKernelsArray *x,
                                CoheriqKernelsArray *out,
                                GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (x);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, x, NULL, NULL, out, error))
    return FALSE;

  return RUN (shape_n_elements (shape), error, abs2, shape->dtype, o.in[0].data, o.out.data,
              shape_n_elements (shape));
}

GENERIC void
logarithm (Dtype t, const void *x, double floor, void *out, gsize n, Cancel *cancel)
{
  FOR_EACH (i, 0, n, cancel)
    {
      double value = load_part (t, x, i);

      /* A NaN fails the comparison, and so stays. */
      store_part (t, out, i, log (value < floor ? floor : value));
    }
}

gboolean
coheriq_kernels_reference_log (CoheriqKernelsDomain *self,
                               CoheriqKernelsArray *x,
                               double floor,
                               CoheriqKernelsArray *out,
                               GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (x);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, x, NULL, NULL, out, error))
    return FALSE;

  return RUN (shape_n_elements (shape), error, logarithm, shape->dtype, o.in[0].data, floor,
              o.out.data, shape_n_elements (shape));
}
