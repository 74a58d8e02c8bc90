/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"

/* Returns the neighbour beyond an edge, given the elements at that edge and at the opposite one. */
GENERIC Number
load_outside (Dtype t, const void *x, CoheriqKernelsEdge edge, gsize near, gsize far)
{
  if (edge == COHERIQ_KERNELS_EDGE_ZERO)
    return (Number){ 0 };

  return load (t, x, edge == COHERIQ_KERNELS_EDGE_WRAP ? far : near);
}

/* The second difference at element @at, which is number @i of the @n in a line with @stride. */
GENERIC Number
second_difference (
    Dtype t, const void *x, CoheriqKernelsEdge edge, gsize at, gsize i, gsize n, gsize stride)
{
  gsize span = (n - 1) * stride;
  Number before = i > 0 ? load (t, x, at - stride) : load_outside (t, x, edge, at, at + span);
  Number after = i + 1 < n ? load (t, x, at + stride) : load_outside (t, x, edge, at, at - span);

  return subtract (add (before, after), scale (2, load (t, x, at)));
}

GENERIC void
laplacian (Dtype t,
           const void *x,
           double a,
           double b,
           CoheriqKernelsEdge edge,
           void *out,
           CoheriqKernelsShape shape,
           Cancel *cancel)
{
  FOR_EACH (i, 0, shape.n_rows, cancel)
    FOR_EACH (j, 0, shape.n_columns, cancel)
      {
        gsize at = i * shape.n_columns + j;
        Number curvature = second_difference (t, x, edge, at, i, shape.n_rows, shape.n_columns);

        if (shape.n_dims == 2)
          curvature = add (curvature, second_difference (t, x, edge, at, j, shape.n_columns, 1));
        store (t, out, at, add (scale (a, curvature), scale (b, load (t, x, at))));
      }
}

gboolean
coheriq_kernels_reference_stencil (CoheriqKernelsDomain *self,
                                   CoheriqKernelsArray *x,
                                   double a,
                                   double b,
                                   CoheriqKernelsEdge edge,
                                   CoheriqKernelsArray *out,
                                   GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (x);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, x, NULL, NULL, out, error))
    return FALSE;

  return RUN (shape_n_elements (shape), error, laplacian, shape->dtype, o.in[0].data, a, b, edge,
              o.out.data, *shape);
}

gboolean
coheriq_kernels_reference_laplacian (CoheriqKernelsDomain *self,
                                     CoheriqKernelsArray *x,
                                     double a,
                                     double b,
                                     CoheriqKernelsArray *out,
                                     GError **error)
{
  return coheriq_kernels_reference_stencil (self, x, a, b, COHERIQ_KERNELS_EDGE_NEAREST, out,
                                            error);
}
