/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public side of the kernel class stencil. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

#include <glib/gi18n-lib.h>

static CoheriqKernelsCall
plan_laplacian (CoheriqKernelsArray *x)
{
  return (CoheriqKernelsCall){ "laplacian", { x }, FALSE, *shape_of (x) };
}

/**
 * coheriq_kernels_domain_laplacian: (virtual laplacian)
 * @self: a lineage entry
 * @x: a line or a grid of values, one unit apart
 * @a: the factor of the Laplacian
 * @b: the factor of @x
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@laplacian] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_laplacian (CoheriqKernelsDomain *self,
                                  CoheriqKernelsArray *x,
                                  double a,
                                  double b,
                                  CoheriqKernelsArray *out,
                                  GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  call = plan_laplacian (x);
  if (!coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) || WALK (self, laplacian, error, x, dtype_round (call.result.dtype, a),
                                 dtype_round (call.result.dtype, b), out, WALK_ERROR);
}

/**
 * coheriq_kernels_laplacian:
 * @x: a line or a grid of values, one unit apart
 * @a: the factor of the Laplacian
 * @b: the factor of @x
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Computes a·∇²x + b·x, with three points in one dimension and five in two. A missing neighbour
 * takes the value at the edge. With b = 1 it is one explicit step of the heat equation. @out must
 * not overlap @x.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_laplacian (
    CoheriqKernelsArray *x, double a, double b, CoheriqKernelsArray *out, GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);

  call = plan_laplacian (x);
  RETURN_OUTPUT (&call, out, error, laplacian, x, a, b);
}

/**
 * coheriq_kernels_domain_stencil: (virtual stencil)
 * @self: a lineage entry
 * @x: a line or a grid of values, one unit apart
 * @a: the factor of the Laplacian
 * @b: the factor of @x
 * @edge: what a missing neighbour is
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@stencil] with the lineage from @self on. For the nearest edge it runs `laplacian`, so
 * an override gets only the others.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
coheriq_kernels_domain_stencil (CoheriqKernelsDomain *self,
                                CoheriqKernelsArray *x,
                                double a,
                                double b,
                                CoheriqKernelsEdge edge,
                                CoheriqKernelsArray *out,
                                GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (edge == COHERIQ_KERNELS_EDGE_NEAREST)
    return coheriq_kernels_domain_laplacian (self, x, a, b, out, error);

  call = plan_laplacian (x);
  if ((guint) edge > COHERIQ_KERNELS_EDGE_WRAP)
    return coheriq_kernels_call_refuse (&call, COHERIQ_KERNELS_ERROR_VALUE,
                                        _ ("there is no such kind of edge"), error);

  if (!coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) || WALK (self, stencil, error, x, dtype_round (call.result.dtype, a),
                                 dtype_round (call.result.dtype, b), edge, out, WALK_ERROR);
}

/**
 * coheriq_kernels_stencil:
 * @x: a line or a grid of values, one unit apart
 * @a: the factor of the Laplacian
 * @b: the factor of @x
 * @edge: what a missing neighbour is
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Computes [func@laplacian] with a choice of edges.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.1
 */
CoheriqKernelsArray *
coheriq_kernels_stencil (CoheriqKernelsArray *x,
                         double a,
                         double b,
                         CoheriqKernelsEdge edge,
                         CoheriqKernelsArray *out,
                         GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);

  call = plan_laplacian (x);
  RETURN_OUTPUT (&call, out, error, stencil, x, a, b, edge);
}
