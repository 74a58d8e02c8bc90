/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public side of the kernel class reduction. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

#include <glib/gi18n-lib.h>

/**
 * coheriq_kernels_domain_sum: (virtual sum)
 * @self: a lineage entry
 * @x: an array
 * @real: (out): return location for the result’s real part
 * @imag: (out) (optional): return location for its imaginary part
 * @error: return location for an error
 *
 * Runs [func@sum] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_sum (
    CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *real, double *imag, GError **error)
{
  double unwanted;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (real != NULL, FALSE);

  if (imag == NULL)
    imag = &unwanted;

  *real = *imag = 0;
  return is_empty (x) || WALK (self, sum, error, x, real, imag, WALK_ERROR);
}

/**
 * coheriq_kernels_sum:
 * @x: an array
 * @real: (out): return location for the result’s real part
 * @imag: (out) (optional): return location for its imaginary part
 * @error: return location for an error
 *
 * Adds up all the elements, with an error that does not grow with their number.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_sum (CoheriqKernelsArray *x, double *real, double *imag, GError **error)
{
  CoheriqKernelsDomain *head = coheriq_kernels_use ("sum", error);

  return head != NULL && coheriq_kernels_domain_sum (head, x, real, imag, error);
}

/**
 * coheriq_kernels_domain_dot: (virtual dot)
 * @self: a lineage entry
 * @x: an array
 * @y: an array of the same shape and type
 * @real: (out): return location for the result’s real part
 * @imag: (out) (optional): return location for its imaginary part
 * @error: return location for an error
 *
 * Runs [func@dot] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_dot (CoheriqKernelsDomain *self,
                            CoheriqKernelsArray *x,
                            CoheriqKernelsArray *y,
                            double *real,
                            double *imag,
                            GError **error)
{
  const CoheriqKernelsCall call = { .kernel = "dot", .inputs = { x, y } };
  double unwanted;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (y != NULL, FALSE);
  g_return_val_if_fail (real != NULL, FALSE);

  if (!coheriq_kernels_call_check_same_shape (&call, error))
    return FALSE;

  if (imag == NULL)
    imag = &unwanted;

  *real = *imag = 0;
  return is_empty (x) || WALK (self, dot, error, x, y, real, imag, WALK_ERROR);
}

/**
 * coheriq_kernels_dot:
 * @x: an array
 * @y: an array of the same shape and type
 * @real: (out): return location for the result’s real part
 * @imag: (out) (optional): return location for its imaginary part
 * @error: return location for an error
 *
 * Adds up the products of corresponding elements. As in `numpy.dot`, neither is conjugated.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_dot (
    CoheriqKernelsArray *x, CoheriqKernelsArray *y, double *real, double *imag, GError **error)
{
  const CoheriqKernelsCall call = { "dot", { x, y }, TRUE };
  CoheriqKernelsDomain *head;

  g_return_val_if_fail (x != NULL, FALSE);

  if (!coheriq_kernels_call_check_ranks (&call, NULL, error))
    return FALSE;

  head = coheriq_kernels_use ("dot", error);
  return head != NULL && coheriq_kernels_domain_dot (head, x, y, real, imag, error);
}

/**
 * coheriq_kernels_domain_max: (virtual max)
 * @self: a lineage entry
 * @x: a real array that is not empty
 * @result: (out): return location for the result
 * @error: return location for an error
 *
 * Runs [func@max] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_max (CoheriqKernelsDomain *self,
                            CoheriqKernelsArray *x,
                            double *result,
                            GError **error)
{
  const CoheriqKernelsCall call = { .kernel = "max", .inputs = { x } };

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (result != NULL, FALSE);

  if (is_empty (x))
    return coheriq_kernels_call_refuse (&call, COHERIQ_KERNELS_ERROR_SHAPE,
                                        _ ("an empty array has no largest element"), error);

  return coheriq_kernels_call_check_real (&call, error) &&
         WALK (self, max, error, x, result, WALK_ERROR);
}

/**
 * coheriq_kernels_max:
 * @x: a real array that is not empty
 * @result: (out): return location for the result
 * @error: return location for an error
 *
 * Finds the largest element, which is NaN if any element is.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_max (CoheriqKernelsArray *x, double *result, GError **error)
{
  CoheriqKernelsDomain *head = coheriq_kernels_use ("max", error);

  return head != NULL && coheriq_kernels_domain_max (head, x, result, error);
}
