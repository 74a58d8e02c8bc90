/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The invokers of the two candidates that take an expression. */

#include "config.h"

#include "coheriq-kernels-call-private.h"
#include "coheriq-kernels-expression-private.h"

#include <glib/gi18n-lib.h>

static gboolean
refuse (const char *kernel, CoheriqKernelsError code, const char *rule, GError **error)
{
  g_set_error (error, COHERIQ_KERNELS_ERROR, (int) code, _ ("%s: %s"), kernel, rule);
  return FALSE;
}

static gboolean
have_dtypes (CoheriqKernelsArray *const *arrays, gsize n, const CoheriqKernelsDtype *dtypes)
{
  for (gsize i = 0; i < n; i++)
    if (shape_of (arrays[i])->dtype != dtypes[i])
      return FALSE;

  return TRUE;
}

/* The arrays of a call of either candidate. */
typedef struct
{
  const char *kernel;
  CoheriqKernelsArray *const *inputs;
  gsize n_inputs;
  CoheriqKernelsArray *const *outputs;
  gsize n_outputs;
  gboolean allows_in_place;
} Operands;

/* Checks all but the shapes. */
static gboolean
check_operands (const Operands *call,
                const CoheriqKernelsExpression *expression,
                gsize n_numbers,
                GError **error)
{
  if (call->n_inputs != expression->n_inputs || call->n_outputs != expression->n_outputs ||
      n_numbers != expression->n_numbers ||
      !have_dtypes (call->inputs, call->n_inputs, expression->input_dtypes) ||
      !have_dtypes (call->outputs, call->n_outputs, expression->output_dtypes))
    return refuse (call->kernel, COHERIQ_KERNELS_ERROR_TYPE,
                   _ ("the arguments are not those that the expression was made for"), error);

  for (gsize i = 0; i < call->n_outputs; i++)
    {
      gboolean is_apart = TRUE;

      if (coheriq_kernels_array_get_private (call->outputs[i])->is_read_only)
        return refuse (call->kernel, COHERIQ_KERNELS_ERROR_READ_ONLY, _ ("the output is read-only"),
                       error);

      for (gsize j = 0; j < call->n_inputs; j++)
        is_apart &= coheriq_kernels_may_share_call (call->inputs[j], call->outputs[i],
                                                    call->allows_in_place);
      for (gsize j = 0; j < i; j++)
        is_apart &= coheriq_kernels_may_share_call (call->outputs[j], call->outputs[i], FALSE);

      if (!is_apart)
        return refuse (call->kernel, COHERIQ_KERNELS_ERROR_OVERLAP,
                       _ ("an output overlaps another array"), error);
    }

  return TRUE;
}

/**
 * coheriq_kernels_domain_map: (virtual map)
 * @self: a lineage entry
 * @expression: what to compute for each element
 * @inputs: (array length=n_inputs): the arrays that it reads, which broadcast to the outputs' shape
 * @n_inputs: how many there are
 * @numbers: (array length=n_numbers): the values of its numbers
 * @n_numbers: how many there are
 * @outputs: (array length=n_outputs): where to put its results; all have one shape
 * @n_outputs: how many there are
 * @error: return location for an error
 *
 * Runs an element-wise pass of a [class@Formula] with the lineage from @self on. An output may be
 * an input of its own size and type, and must not otherwise overlap any array of the call.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
coheriq_kernels_domain_map (CoheriqKernelsDomain *self,
                            CoheriqKernelsExpression *expression,
                            CoheriqKernelsArray **inputs,
                            gsize n_inputs,
                            const double *numbers,
                            gsize n_numbers,
                            CoheriqKernelsArray **outputs,
                            gsize n_outputs,
                            GError **error)
{
  const Operands call = { "map", inputs, n_inputs, outputs, n_outputs, TRUE };
  CoheriqKernelsExtents space;
  gboolean fits;

  g_return_val_if_fail (expression != NULL, FALSE);

  if (!check_operands (&call, expression, n_numbers, error))
    return FALSE;

  extents_init (&space, shape_of (outputs[0]));
  fits = coheriq_kernels_extents_broadcast_all (&space, inputs, n_inputs);
  for (gsize i = 0; i < n_outputs; i++)
    fits = fits && extents_describe (&space, shape_of (outputs[i]));

  if (!fits)
    return refuse ("map", COHERIQ_KERNELS_ERROR_SHAPE,
                   _ ("the outputs must have one shape, to which the inputs broadcast"), error);

  return is_empty (outputs[0]) || WALK (self, map, error, expression, inputs, n_inputs, numbers,
                                        n_numbers, outputs, n_outputs, WALK_ERROR);
}

/**
 * coheriq_kernels_domain_reduce: (virtual reduce)
 * @self: a lineage entry
 * @expression: what to compute for each element; it has one result
 * @inputs: (array length=n_inputs): the arrays that it reads, which broadcast together
 * @n_inputs: how many there are
 * @numbers: (array length=n_numbers): the values of its numbers
 * @n_numbers: how many there are
 * @reduction: what to make of the results; only a sum takes complex ones
 * @axis: a dimension of the inputs' broadcast shape, or [const@ALL_AXES]
 * @out: where to put what remains, in row-major order; it may have any shape of that size
 * @error: return location for an error
 *
 * Runs a reduction of a [class@Formula] with the lineage from @self on. @out must not overlap an
 * input.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
coheriq_kernels_domain_reduce (CoheriqKernelsDomain *self,
                               CoheriqKernelsExpression *expression,
                               CoheriqKernelsArray **inputs,
                               gsize n_inputs,
                               const double *numbers,
                               gsize n_numbers,
                               CoheriqKernelsReduction reduction,
                               int axis,
                               CoheriqKernelsArray *out,
                               GError **error)
{
  const Operands call = { "reduce", inputs, n_inputs, &out, 1, FALSE };
  CoheriqKernelsExtents space = { 0 };
  gboolean is_sum = reduction == COHERIQ_KERNELS_REDUCTION_SUM;
  gsize n_terms;

  g_return_val_if_fail (expression != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);
  g_return_val_if_fail ((guint) reduction <= COHERIQ_KERNELS_REDUCTION_MIN, FALSE);

  if (!check_operands (&call, expression, n_numbers, error))
    return FALSE;

  if (!is_sum && dtype_is_complex (shape_of (out)->dtype))
    return refuse ("reduce", COHERIQ_KERNELS_ERROR_TYPE, _ ("the elements must be real"), error);

  if (!coheriq_kernels_extents_broadcast_all (&space, inputs, n_inputs) ||
      axis < COHERIQ_KERNELS_ALL_AXES || axis >= (int) space.rank ||
      coheriq_kernels_extents_count (&space, 0, space.rank) > G_MAXSSIZE)
    return refuse ("reduce", COHERIQ_KERNELS_ERROR_SHAPE,
                   _ ("the inputs must broadcast to a shape that has the axis"), error);

  n_terms = coheriq_kernels_extents_reduce (&space, axis, FALSE);
  if (shape_n_elements (shape_of (out)) != coheriq_kernels_extents_count (&space, 0, space.rank))
    return refuse ("reduce", COHERIQ_KERNELS_ERROR_SHAPE,
                   _ ("the output must have an element for each that remains"), error);

  if (n_terms == 0 && !is_sum)
    return refuse ("reduce", COHERIQ_KERNELS_ERROR_SHAPE,
                   _ ("there is no “max” or “min” of no elements"), error);

  if (n_terms == 0 || is_empty (out))
    return coheriq_kernels_array_set_zero (out, error);

  return WALK (self, reduce, error, expression, inputs, n_inputs, numbers, n_numbers, reduction,
               axis, out, WALK_ERROR);
}
