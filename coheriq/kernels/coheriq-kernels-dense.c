/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public side of the kernel class dense-linear. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

#include <glib/gi18n-lib.h>

/* A vector is a matrix of one column here. */
static gboolean
plan_product (CoheriqKernelsCall *call,
              const char *kernel,
              guint n_dims,
              CoheriqKernelsArray *a,
              CoheriqKernelsArray *b,
              GError **error)
{
  const CoheriqKernelsShape *left = shape_of (a);
  const CoheriqKernelsShape *right = shape_of (b);

  *call = (CoheriqKernelsCall){
    kernel, { a, b }, FALSE, { left->dtype, n_dims, left->n_rows, right->n_columns }
  };

  if (left->n_dims != 2 || right->n_dims != n_dims || left->n_columns != right->n_rows)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_SHAPE,
                                        n_dims == 1
                                            ? _ ("it takes an m×n matrix and a vector of length n")
                                            : _ ("it takes an m×k and a k×n matrix"),
                                        error);

  return coheriq_kernels_call_check_same_dtype (call, error);
}

/**
 * coheriq_kernels_domain_gemv: (virtual gemv)
 * @self: a lineage entry
 * @a: an m×n matrix
 * @x: a vector of length n, of the same type
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@gemv] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_gemv (CoheriqKernelsDomain *self,
                             CoheriqKernelsArray *a,
                             CoheriqKernelsArray *x,
                             CoheriqKernelsArray *out,
                             GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (a != NULL, FALSE);
  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (!plan_product (&call, "gemv", 1, a, x, error) ||
      !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  if (is_empty (a) || is_empty (out))
    return coheriq_kernels_array_set_zero (out, error);

  return WALK (self, gemv, error, a, x, out, WALK_ERROR);
}

/**
 * coheriq_kernels_gemv:
 * @a: an m×n matrix
 * @x: a vector of length n, of the same type
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Multiplies a matrix by a vector.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_gemv (CoheriqKernelsArray *a,
                      CoheriqKernelsArray *x,
                      CoheriqKernelsArray *out,
                      GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (a != NULL, NULL);
  g_return_val_if_fail (x != NULL, NULL);

  if (!plan_product (&call, "gemv", 1, a, x, error))
    return NULL;

  RETURN_OUTPUT (&call, out, error, gemv, a, x);
}

/**
 * coheriq_kernels_domain_gemm: (virtual gemm)
 * @self: a lineage entry
 * @a: an m×k matrix
 * @b: a k×n matrix, of the same type
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@gemm] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_gemm (CoheriqKernelsDomain *self,
                             CoheriqKernelsArray *a,
                             CoheriqKernelsArray *b,
                             CoheriqKernelsArray *out,
                             GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (a != NULL, FALSE);
  g_return_val_if_fail (b != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (!plan_product (&call, "gemm", 2, a, b, error) ||
      !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  if (is_empty (a) || is_empty (out))
    return coheriq_kernels_array_set_zero (out, error);

  return WALK (self, gemm, error, a, b, out, WALK_ERROR);
}

/**
 * coheriq_kernels_gemm:
 * @a: an m×k matrix
 * @b: a k×n matrix, of the same type
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Multiplies two matrices.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_gemm (CoheriqKernelsArray *a,
                      CoheriqKernelsArray *b,
                      CoheriqKernelsArray *out,
                      GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (a != NULL, NULL);
  g_return_val_if_fail (b != NULL, NULL);

  if (!plan_product (&call, "gemm", 2, a, b, error))
    return NULL;

  RETURN_OUTPUT (&call, out, error, gemm, a, b);
}

static gboolean
plan_transposed (CoheriqKernelsCall *call,
                 CoheriqKernelsArray *a,
                 gboolean transpose_a,
                 CoheriqKernelsArray *b,
                 gboolean transpose_b,
                 GError **error)
{
  const CoheriqKernelsShape *left = shape_of (a);
  const CoheriqKernelsShape *right = shape_of (b);

  *call = (CoheriqKernelsCall){ "product",
                                { a, b },
                                FALSE,
                                { left->dtype, right->n_dims,
                                  transpose_a ? left->n_columns : left->n_rows,
                                  transpose_b ? right->n_rows : right->n_columns } };

  if (left->n_dims != 2 || (transpose_b && right->n_dims != 2) ||
      (transpose_a ? left->n_rows : left->n_columns) !=
          (transpose_b ? right->n_columns : right->n_rows))
    return coheriq_kernels_call_refuse (
        call, COHERIQ_KERNELS_ERROR_SHAPE,
        _ ("once transposed, the factors must be an m×k matrix, and a k×n one or a vector of "
           "length k"),
        error);

  return coheriq_kernels_call_check_same_dtype (call, error);
}

/**
 * coheriq_kernels_domain_product: (virtual product)
 * @self: a lineage entry
 * @a: a matrix
 * @transpose_a: whether its transpose is the first factor
 * @b: a matrix or a vector
 * @transpose_b: whether its transpose is the second factor; never for a vector
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@product] with the lineage from @self on. With no transpose it runs `gemv` or `gemm`,
 * so an override always gets one.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
coheriq_kernels_domain_product (CoheriqKernelsDomain *self,
                                CoheriqKernelsArray *a,
                                gboolean transpose_a,
                                CoheriqKernelsArray *b,
                                gboolean transpose_b,
                                CoheriqKernelsArray *out,
                                GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (a != NULL, FALSE);
  g_return_val_if_fail (b != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (!transpose_a && !transpose_b)
    return shape_of (b)->n_dims == 1 ? coheriq_kernels_domain_gemv (self, a, b, out, error)
                                     : coheriq_kernels_domain_gemm (self, a, b, out, error);

  if (!plan_transposed (&call, a, transpose_a, b, transpose_b, error) ||
      !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  if (is_empty (a) || is_empty (out))
    return coheriq_kernels_array_set_zero (out, error);

  return WALK (self, product, error, a, !!transpose_a, b, !!transpose_b, out, WALK_ERROR);
}

/**
 * coheriq_kernels_product:
 * @a: a matrix
 * @transpose_a: whether its transpose is the first factor
 * @b: a matrix or a vector
 * @transpose_b: whether its transpose is the second factor; never for a vector
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Multiplies as [func@gemm] or [func@gemv] does, reading either matrix as its transpose without a
 * copy. Nothing is conjugated.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.1
 */
CoheriqKernelsArray *
coheriq_kernels_product (CoheriqKernelsArray *a,
                         gboolean transpose_a,
                         CoheriqKernelsArray *b,
                         gboolean transpose_b,
                         CoheriqKernelsArray *out,
                         GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (a != NULL, NULL);
  g_return_val_if_fail (b != NULL, NULL);

  if (!plan_transposed (&call, a, transpose_a, b, transpose_b, error))
    return NULL;

  RETURN_OUTPUT (&call, out, error, product, a, transpose_a, b, transpose_b);
}
