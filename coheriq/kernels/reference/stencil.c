/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"

/* The second difference at element @at, which is number @i of the @n in a line with @stride. */
GENERIC Number
second_difference (Dtype t, const void *x, gsize at, gsize i, gsize n, gsize stride)
{
  Number before = load (t, x, i > 0 ? at - stride : at);
  Number after = load (t, x, i + 1 < n ? at + stride : at);

  return subtract (add (before, after), scale (2, load (t, x, at)));
}

GENERIC void
laplacian (Dtype t,
           const void *x,
           double a,
           double b,
           void *out,
           CoheriqKernelsShape shape,
           Cancel *cancel)
{
  FOR_EACH (i, 0, shape.n_rows, cancel)
    FOR_EACH (j, 0, shape.n_columns, cancel)
      {
        gsize at = i * shape.n_columns + j;
        Number curvature = second_difference (t, x, at, i, shape.n_rows, shape.n_columns);

        if (shape.n_dims == 2)
          curvature = add (curvature, second_difference (t, x, at, j, shape.n_columns, 1));
        store (t, out, at, add (scale (a, curvature), scale (b, load (t, x, at))));
      }
}

gboolean
coheriq_kernels_reference_laplacian (CoheriqKernelsDomain *self,
                                     CoheriqKernelsArray *x,
                                     double a,
                                     double b,
                                     CoheriqKernelsArray *out,
                                     GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (x);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, x, NULL, NULL, out, error))
    return FALSE;

  return RUN (shape_n_elements (shape), error, laplacian, shape->dtype, o.in[0].data, a, b,
              o.out.data, *shape);
}
