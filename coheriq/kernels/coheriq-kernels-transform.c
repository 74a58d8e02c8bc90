/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The checks and the invoker of Fourier transforms of any kind, along any axis. */

#include "config.h"

#include "coheriq-kernels-transform-private.h"

#include <glib/gi18n-lib.h>

/* The call points to @extents. */
gboolean
coheriq_kernels_plan_transform (CoheriqKernelsCall *call,
                                CoheriqKernelsExtents *extents,
                                CoheriqKernelsArray *x,
                                CoheriqKernelsTransform kind,
                                guint axis,
                                gsize n,
                                GError **error)
{
  CoheriqKernelsDtype dtype = shape_of (x)->dtype;
  gboolean takes_real = kind == COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD;

  *call = (CoheriqKernelsCall){ "transform", { x }, .takes_any_rank = TRUE };
  extents_init (extents, shape_of (x));

  if ((guint) kind > COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_VALUE,
                                        _ ("there is no such kind of transform"), error);
  if (axis >= extents->rank)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_SHAPE,
                                        _ ("the array has no such axis"), error);
  if (n == 0)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_SHAPE,
                                        _ ("a transform needs at least one point"), error);
  if (takes_real && !coheriq_kernels_call_check_real (call, error))
    return FALSE;
  if (!takes_real && !dtype_is_complex (dtype))
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_TYPE,
                                        _ ("the elements must be complex; rfft takes real ones"),
                                        error);

  call->allows_in_place = kind <= COHERIQ_KERNELS_TRANSFORM_BACKWARD;
  extents->lengths[axis] = takes_real ? n / 2 + 1 : n;
  call->result = coheriq_kernels_extents_to_shape (
      extents,
      kind == COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD ? dtype_real (dtype) : dtype_complex (dtype));

  return TRUE;
}

/**
 * coheriq_kernels_domain_transform: (virtual transform)
 * @self: a lineage entry
 * @x: an array of any rank from 1
 * @kind: which transform
 * @axis: the dimension along which to transform
 * @n: the number of points
 * @scale: the factor of the result
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@transform] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
coheriq_kernels_domain_transform (CoheriqKernelsDomain *self,
                                  CoheriqKernelsArray *x,
                                  CoheriqKernelsTransform kind,
                                  guint axis,
                                  gsize n,
                                  double scale,
                                  CoheriqKernelsArray *out,
                                  GError **error)
{
  CoheriqKernelsExtents extents;
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (!coheriq_kernels_plan_transform (&call, &extents, x, kind, axis, n, error) ||
      !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  if (is_empty (x) || is_empty (out))
    return coheriq_kernels_array_set_zero (out, error);

  return WALK (self, transform, error, x, kind, axis, n, scale, out, WALK_ERROR);
}
