/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fourier transforms of any kind, along any axis. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

#include <glib/gi18n-lib.h>

/* The call points to @extents. */
static gboolean
plan_transform (CoheriqKernelsCall *call,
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

  if (!plan_transform (&call, &extents, x, kind, axis, n, error) ||
      !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  if (is_empty (x) || is_empty (out))
    return coheriq_kernels_array_set_zero (out, error);

  return WALK (self, transform, error, x, kind, axis, n, scale, out, WALK_ERROR);
}

/**
 * coheriq_kernels_transform:
 * @x: an array of any rank from 1
 * @kind: which transform
 * @axis: the dimension along which to transform
 * @n: the number of points, at least 1
 * @scale: the factor of the result; NumPy's is 1 forward, and 1/@n backward
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Computes a discrete Fourier transform of each line of @x along @axis. A line is first cut or
 * padded with zeros to the length that @kind takes. @out may be @x, if the transform is complex and
 * keeps the shape.
 *
 * A call that [func@fft], [func@ifft] or [func@rfft] could make goes to that candidate.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.1
 */
CoheriqKernelsArray *
coheriq_kernels_transform (CoheriqKernelsArray *x,
                           CoheriqKernelsTransform kind,
                           guint axis,
                           gsize n,
                           double scale,
                           CoheriqKernelsArray *out,
                           GError **error)
{
  CoheriqKernelsExtents extents;
  CoheriqKernelsCall call;
  gboolean is_along_rows;

  g_return_val_if_fail (x != NULL, NULL);

  if (!plan_transform (&call, &extents, x, kind, axis, n, error))
    return NULL;

  is_along_rows = shape_of (x)->extents == NULL && axis == extents.rank - 1 &&
                  n == shape_line_length (shape_of (x));

  /* Those candidates do not look at the rank of the output. */
  if (out != NULL && !coheriq_kernels_call_check_output (&call, out, error))
    return NULL;

  if (is_along_rows && kind == COHERIQ_KERNELS_TRANSFORM_FORWARD && scale == 1)
    RETURN_OUTPUT (&call, out, error, fft, x);
  if (is_along_rows && kind == COHERIQ_KERNELS_TRANSFORM_BACKWARD && scale == 1 / (double) n)
    RETURN_OUTPUT (&call, out, error, ifft, x);
  if (is_along_rows && kind == COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD && scale == 1)
    RETURN_OUTPUT (&call, out, error, rfft, x);

  RETURN_OUTPUT (&call, out, error, transform, x, kind, axis, n, scale);
}
