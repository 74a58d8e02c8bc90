/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-kernels-call-private.h"

/* The call points to @extents. */
static CoheriqKernelsCall
plan_transpose (CoheriqKernelsArray *x, CoheriqKernelsExtents *extents)
{
  extents->rank = shape_rank (shape_of (x));
  for (guint i = 0; i < extents->rank; i++)
    extents->lengths[i] = shape_length (shape_of (x), extents->rank - 1 - i);

  return (CoheriqKernelsCall){
    "transpose", { x }, FALSE, coheriq_kernels_extents_to_shape (extents, shape_of (x)->dtype), TRUE
  };
}

/**
 * coheriq_kernels_domain_transpose: (virtual transpose)
 * @self: a lineage entry
 * @x: an array of any rank
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@transpose] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
coheriq_kernels_domain_transpose (CoheriqKernelsDomain *self,
                                  CoheriqKernelsArray *x,
                                  CoheriqKernelsArray *out,
                                  GError **error)
{
  CoheriqKernelsExtents extents;
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  call = plan_transpose (x, &extents);
  if (!coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) || WALK (self, transpose, error, x, out, WALK_ERROR);
}

/**
 * coheriq_kernels_transpose:
 * @x: an array of any rank
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Copies an array with its dimensions in reverse order. @out must not overlap @x. To multiply by a
 * transpose, [func@product] needs no copy.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.1
 */
CoheriqKernelsArray *
coheriq_kernels_transpose (CoheriqKernelsArray *x, CoheriqKernelsArray *out, GError **error)
{
  CoheriqKernelsExtents extents;
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);

  if (shape_rank (shape_of (x)) < 2)
    return coheriq_kernels_copy (x, shape_of (x)->dtype, out, error);

  call = plan_transpose (x, &extents);
  RETURN_OUTPUT (&call, out, error, transpose, x);
}
