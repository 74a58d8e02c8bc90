/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public side of the kernel class scan. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

static CoheriqKernelsCall
plan_cumsum (CoheriqKernelsArray *x)
{
  return (CoheriqKernelsCall){ "cumsum", { x }, TRUE, *shape_of (x) };
}

/**
 * coheriq_kernels_domain_cumsum: (virtual cumsum)
 * @self: a lineage entry
 * @x: an array
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@cumsum] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_cumsum (CoheriqKernelsDomain *self,
                               CoheriqKernelsArray *x,
                               CoheriqKernelsArray *out,
                               GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  call = plan_cumsum (x);
  if (!coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) || WALK (self, cumsum, error, x, out, WALK_ERROR);
}

/**
 * coheriq_kernels_cumsum:
 * @x: an array
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Replaces each element by the sum of it and all before it. The sum runs on from one row into the
 * next, and its error does not grow with the length. @out may be @x.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_cumsum (CoheriqKernelsArray *x, CoheriqKernelsArray *out, GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);

  call = plan_cumsum (x);
  RETURN_OUTPUT (&call, out, error, cumsum, x);
}
