/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public side of the kernel class all-pairs. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

#include <glib/gi18n-lib.h>

/**
 * coheriq_kernels_domain_potential: (virtual potential)
 * @self: a lineage entry
 * @points: a real n×3 matrix
 * @weights: (nullable): a vector of length n and the same type, or %NULL for ones
 * @result: (out): return location for the result
 * @error: return location for an error
 *
 * Runs [func@potential] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_potential (CoheriqKernelsDomain *self,
                                  CoheriqKernelsArray *points,
                                  CoheriqKernelsArray *weights,
                                  double *result,
                                  GError **error)
{
  const CoheriqKernelsCall call = { .kernel = "potential", .inputs = { points, weights } };
  const CoheriqKernelsShape *shape;

  g_return_val_if_fail (points != NULL, FALSE);
  g_return_val_if_fail (result != NULL, FALSE);

  shape = shape_of (points);
  if (shape->n_dims != 2 || shape->n_columns != 3 ||
      (weights != NULL &&
       (shape_of (weights)->n_dims != 1 || shape_of (weights)->n_rows != shape->n_rows)))
    return coheriq_kernels_call_refuse (&call, COHERIQ_KERNELS_ERROR_SHAPE,
                                        _ ("it takes n×3 points, and n weights or none"), error);

  if (!coheriq_kernels_call_check_real (&call, error))
    return FALSE;

  *result = 0;
  return shape->n_rows < 2 || WALK (self, potential, error, points, weights, result, WALK_ERROR);
}

/**
 * coheriq_kernels_potential:
 * @points: a real n×3 matrix
 * @weights: (nullable): a vector of length n and the same type, or %NULL for ones
 * @result: (out): return location for the result
 * @error: return location for an error
 *
 * Adds up wᵢwⱼ/rᵢⱼ over all pairs i < j, where rᵢⱼ is the distance between two points. Pairs of
 * coincident points are skipped.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_potential (CoheriqKernelsArray *points,
                           CoheriqKernelsArray *weights,
                           double *result,
                           GError **error)
{
  const CoheriqKernelsCall call = { "potential", { points, weights }, FALSE };
  CoheriqKernelsDomain *head;

  g_return_val_if_fail (points != NULL, FALSE);

  if (!coheriq_kernels_call_check_ranks (&call, NULL, error))
    return FALSE;

  head = coheriq_kernels_use ("potential", error);
  return head != NULL && coheriq_kernels_domain_potential (head, points, weights, result, error);
}
