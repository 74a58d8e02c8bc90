/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Copies and arrays of zeros, which are the smallest expressions. */

#include "config.h"

#include "coheriq-kernels-call-private.h"
#include "coheriq-kernels-copy-private.h"
#include "coheriq-kernels-expression-private.h"
#include "formula/pass.h"

#include <glib/gi18n-lib.h>

#define N_DTYPES (COHERIQ_KERNELS_DTYPE_COMPLEX128 + 1)

/* Returns the expression that turns @from into @to, or that gives 0 if @from is NULL. Any number
 * that it has is 0. */
static CoheriqKernelsExpression *
make_expression (const CoheriqKernelsDtype *from, CoheriqKernelsDtype to)
{
  Parts value = { to, { NO_PART, NO_PART } };
  g_auto (Graph) graph = { 0 };
  Pass pass;

  graph_init (&graph);
  if (from != NULL)
    value = graph_convert (&graph, graph_add_source (&graph, 0, *from), to);
  value = graph_fill_in (&graph, value);

  pass_init (&pass, &graph, from != NULL ? 1 : 0, from, &value, 1);
  g_free (pass.numbers);
  return pass.expression;
}

/* Copies @x, or zeros if that is NULL, converting to the type of @out. */
gboolean
coheriq_kernels_copy_into (CoheriqKernelsDomain *head,
                           CoheriqKernelsArray *x,
                           CoheriqKernelsArray *out,
                           GError **error)
{
  static CoheriqKernelsExpression *expressions[N_DTYPES + 1][N_DTYPES];
  static const double zero = 0;
  const CoheriqKernelsDtype *from = x != NULL ? &shape_of (x)->dtype : NULL;
  CoheriqKernelsExpression **place =
      &expressions[from != NULL ? *from : N_DTYPES][shape_of (out)->dtype];
  CoheriqKernelsExpression *expression = g_atomic_pointer_get (place);

  /* No lock, which a forked child could find held. */
  if (expression == NULL)
    {
      CoheriqKernelsExpression *made = make_expression (from, shape_of (out)->dtype);

      if (!g_atomic_pointer_compare_and_exchange (place, NULL, made))
        g_object_unref (made);
      expression = g_atomic_pointer_get (place);
    }

  return coheriq_kernels_domain_map (head, expression, &x, expression->n_inputs, &zero,
                                     expression->n_numbers, &out, 1, error);
}

/**
 * coheriq_kernels_copy:
 * @x: an array
 * @dtype: the element type of the copy, which must be complex if that of @x is
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Copies an array where the engine keeps it, and converts its elements.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.1
 */
CoheriqKernelsArray *
coheriq_kernels_copy (CoheriqKernelsArray *x,
                      CoheriqKernelsDtype dtype,
                      CoheriqKernelsArray *out,
                      GError **error)
{
  g_autoptr (CoheriqKernelsArray) result = NULL;
  CoheriqKernelsDomain *head;
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);

  call = (CoheriqKernelsCall){ "copy", { x }, TRUE, *shape_of (x), TRUE };
  call.result.dtype = dtype;

  if (!coheriq_kernels_shape_check (&call.result, error) ||
      (!dtype_is_complex (dtype) && !coheriq_kernels_call_check_real (&call, error)) ||
      (out != NULL && !coheriq_kernels_call_check_output (&call, out, error)))
    return NULL;

  head = coheriq_kernels_call_begin (&call, out, &result, error);
  if (head == NULL || !coheriq_kernels_copy_into (head, x, result, error))
    return NULL;

  return g_steal_pointer (&result);
}

/**
 * coheriq_kernels_fill_zeros:
 * @out: the array to fill
 * @error: return location for an error
 *
 * Sets every element of an array to 0, where the engine keeps it.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
coheriq_kernels_fill_zeros (CoheriqKernelsArray *out, GError **error)
{
  CoheriqKernelsDomain *head;

  g_return_val_if_fail (out != NULL, FALSE);

  head = coheriq_kernels_use ("map", error);
  return head != NULL && coheriq_kernels_copy_into (head, NULL, out, error);
}
