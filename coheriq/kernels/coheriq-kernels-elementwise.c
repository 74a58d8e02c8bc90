/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public side of the kernel class elementwise-map. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static CoheriqKernelsCall
plan_axpb (CoheriqKernelsArray *x)
{
  return (CoheriqKernelsCall){ "axpb", { x }, TRUE, *shape_of (x) };
}

/**
 * coheriq_kernels_domain_axpb: (virtual axpb)
 * @self: a lineage entry
 * @a: the factor
 * @x: an array
 * @b: the term, which adds to the real part
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@axpb] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_axpb (CoheriqKernelsDomain *self,
                             double a,
                             CoheriqKernelsArray *x,
                             double b,
                             CoheriqKernelsArray *out,
                             GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  call = plan_axpb (x);
  if (!coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) || WALK (self, axpb, error, dtype_round (call.result.dtype, a), x,
                                 dtype_round (call.result.dtype, b), out, WALK_ERROR);
}

/**
 * coheriq_kernels_axpb:
 * @a: the factor
 * @x: an array
 * @b: the term, which adds to the real part
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Computes a·x + b for each element. @out may be @x.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_axpb (
    double a, CoheriqKernelsArray *x, double b, CoheriqKernelsArray *out, GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);

  call = plan_axpb (x);
  RETURN_OUTPUT (&call, out, error, axpb, a, x, b);
}

/**
 * coheriq_kernels_domain_axpy: (virtual axpy)
 * @self: a lineage entry
 * @a: the factor
 * @x: an array
 * @y: an array of the same shape and type, which is updated
 * @error: return location for an error
 *
 * Runs [func@axpy] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_axpy (CoheriqKernelsDomain *self,
                             double a,
                             CoheriqKernelsArray *x,
                             CoheriqKernelsArray *y,
                             GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (y != NULL, FALSE);

  call = (CoheriqKernelsCall){ "axpy", { x, y }, TRUE, *shape_of (x) };
  if (!coheriq_kernels_call_check_same_shape (&call, error) ||
      !coheriq_kernels_call_check_output (&call, y, error))
    return FALSE;

  return is_empty (y) ||
         WALK (self, axpy, error, dtype_round (call.result.dtype, a), x, y, WALK_ERROR);
}

/**
 * coheriq_kernels_axpy:
 * @a: the factor
 * @x: an array
 * @y: an array of the same shape and type, which is updated
 * @error: return location for an error
 *
 * Adds a·x to @y, which may be @x.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_axpy (double a, CoheriqKernelsArray *x, CoheriqKernelsArray *y, GError **error)
{
  const CoheriqKernelsCall call = { "axpy", { x, y }, TRUE };
  CoheriqKernelsDomain *head;

  g_return_val_if_fail (x != NULL, FALSE);

  if (!coheriq_kernels_call_check_ranks (&call, NULL, error))
    return FALSE;

  head = coheriq_kernels_use ("axpy", error);
  return head != NULL && coheriq_kernels_domain_axpy (head, a, x, y, error);
}

static gboolean
covers_shape (const CoheriqKernelsShape *x, const CoheriqKernelsShape *y)
{
  gboolean y_is_row = y->n_dims == 1 || y->n_rows == 1;

  return shape_has_extent_of (x, y) ||
         (x->n_dims == 2 && y_is_row && shape_line_length (y) == x->n_columns);
}

static gboolean
covers_dtype (const CoheriqKernelsShape *x, const CoheriqKernelsShape *y)
{
  return y->dtype == x->dtype || y->dtype == dtype_real (x->dtype);
}

/* Puts first the factor that has the result's shape and type, so that engines see one order. */
static gboolean
plan_multiply (CoheriqKernelsCall *call,
               CoheriqKernelsArray **x,
               CoheriqKernelsArray **y,
               GError **error)
{
  const CoheriqKernelsShape *first = shape_of (*x);
  const CoheriqKernelsShape *second = shape_of (*y);

  *call = (CoheriqKernelsCall){ "multiply", { *x, *y }, TRUE, *first };

  if (covers_shape (first, second) && covers_dtype (first, second))
    return TRUE;

  if (!covers_shape (first, second) && !covers_shape (second, first))
    return coheriq_kernels_call_refuse (
        call, COHERIQ_KERNELS_ERROR_SHAPE,
        _ ("the arrays must have the same shape, or one must be a row of the other"), error);

  if (!covers_shape (second, first) || !covers_dtype (second, first))
    return coheriq_kernels_call_refuse (
        call, COHERIQ_KERNELS_ERROR_TYPE,
        _ ("the arrays must have the same precision, and a row cannot be the only complex one"),
        error);

  *x = call->inputs[1];
  *y = call->inputs[0];
  call->result = *second;
  return TRUE;
}

/**
 * coheriq_kernels_domain_multiply: (virtual multiply)
 * @self: a lineage entry
 * @x: an array
 * @y: an array of the same shape, or one row; of the same type, or real where @x is complex
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@multiply] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_multiply (CoheriqKernelsDomain *self,
                                 CoheriqKernelsArray *x,
                                 CoheriqKernelsArray *y,
                                 CoheriqKernelsArray *out,
                                 GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (y != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (!plan_multiply (&call, &x, &y, error) ||
      !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) || WALK (self, multiply, error, x, y, out, WALK_ERROR);
}

/**
 * coheriq_kernels_multiply:
 * @x: an array
 * @y: an array of the same shape, or one row; of the same type, or real where @x is complex
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Multiplies element by element. A single row multiplies every row of the other array. The two may
 * be given in either order, and @out may be one of them.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_multiply (CoheriqKernelsArray *x,
                          CoheriqKernelsArray *y,
                          CoheriqKernelsArray *out,
                          GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);
  g_return_val_if_fail (y != NULL, NULL);

  if (!plan_multiply (&call, &x, &y, error))
    return NULL;

  RETURN_OUTPUT (&call, out, error, multiply, x, y);
}

static CoheriqKernelsCall
plan_abs2 (CoheriqKernelsArray *x)
{
  CoheriqKernelsCall call = { "abs2", { x }, TRUE, *shape_of (x) };

  call.result.dtype = dtype_real (call.result.dtype);
  return call;
}

/**
 * coheriq_kernels_domain_abs2: (virtual abs2)
 * @self: a lineage entry
 * @x: an array
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@abs2] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_abs2 (CoheriqKernelsDomain *self,
                             CoheriqKernelsArray *x,
                             CoheriqKernelsArray *out,
                             GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  call = plan_abs2 (x);
  if (!coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) || WALK (self, abs2, error, x, out, WALK_ERROR);
}

/**
 * coheriq_kernels_abs2:
 * @x: an array
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Computes the squared magnitude of each element, as a real number of the same precision. @out may
 * be @x if that is real.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_abs2 (CoheriqKernelsArray *x, CoheriqKernelsArray *out, GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);

  call = plan_abs2 (x);
  RETURN_OUTPUT (&call, out, error, abs2, x);
}

static gboolean
plan_log (CoheriqKernelsCall *call, CoheriqKernelsArray *x, double floor, GError **error)
{
  *call = (CoheriqKernelsCall){ "log", { x }, TRUE, *shape_of (x) };

  if (isnan (floor))
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_VALUE,
                                        _ ("the floor must be a number"), error);

  return coheriq_kernels_call_check_real (call, error);
}

/**
 * coheriq_kernels_domain_log: (virtual log)
 * @self: a lineage entry
 * @x: a real array
 * @floor: the least value to take the logarithm of
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@log] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_log (CoheriqKernelsDomain *self,
                            CoheriqKernelsArray *x,
                            double floor,
                            CoheriqKernelsArray *out,
                            GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (!plan_log (&call, x, floor, error) || !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) ||
         WALK (self, log, error, x, dtype_round (call.result.dtype, floor), out, WALK_ERROR);
}

/**
 * coheriq_kernels_log:
 * @x: a real array
 * @floor: the least value to take the logarithm of
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Computes the natural logarithm of each element, or of @floor where that is larger. A NaN stays
 * one. @out may be @x.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_log (CoheriqKernelsArray *x, double floor, CoheriqKernelsArray *out, GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);

  if (!plan_log (&call, x, floor, error))
    return NULL;

  RETURN_OUTPUT (&call, out, error, log, x, floor);
}
