/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Interprets an expression for one stretch of the innermost loop at a time. Each operation is done
 * in double precision, and then rounded to its own. */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-expression-private.h"
#include "coheriq/kernels/formula/operations.h"
#include "operands.h"
#include "reference.h"

#define STRETCH 128

typedef struct
{
  const CoheriqKernelsExpression *expression;
  const CoheriqKernelsNode *nodes;
  CoheriqKernelsLoops loops;
  CoheriqKernelsMapping inputs[COHERIQ_KERNELS_MAX_INPUTS];
  CoheriqKernelsMapping outputs[COHERIQ_KERNELS_MAX_OUTPUTS];
  /* A stretch for each slot, and then one for each number. */
  double *values;
  Cancel cancel;
} Interpreter;

static void
interpreter_clear (Interpreter *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->outputs); i++)
    coheriq_kernels_mapping_clear (&self->outputs[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (self->inputs); i++)
    coheriq_kernels_mapping_clear (&self->inputs[i]);

  g_free (self->values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Interpreter, interpreter_clear)

static double *
get_values (const Interpreter *self, guint position)
{
  const CoheriqKernelsNode *node = &self->nodes[position];
  gsize stretch = node->kind == COHERIQ_KERNELS_NODE_NUMBER
                      ? self->expression->n_slots + node->index
                      : node->slot;

  return self->values + stretch * STRETCH;
}

static gsize
count_elements (const CoheriqKernelsLoops *loops)
{
  gsize count = 1;

  for (guint i = 0; i < loops->n_loops; i++)
    count *= loops->lengths[i];

  return count;
}

/* The loops are set already. The outputs are mapped last, so that a failure leaves them alone. */
static gboolean
interpreter_init (Interpreter *self,
                  const CoheriqKernelsExpression *expression,
                  CoheriqKernelsArray *const *inputs,
                  const double *numbers,
                  CoheriqKernelsArray *const *outputs,
                  GError **error)
{
  self->expression = expression;
  self->nodes = (gconstpointer) expression->nodes->data;
  self->cancel = cancel_begin ((guint64) count_elements (&self->loops) * expression->cost);
  self->values = (double *) scratch_new (
      (gsize) (expression->n_slots + expression->n_numbers) * STRETCH / 2, error);
  if (self->values == NULL)
    return FALSE;

  for (guint i = 0; i < expression->nodes->len; i++)
    if (self->nodes[i].kind == COHERIQ_KERNELS_NODE_NUMBER)
      for (gsize j = 0; j < STRETCH; j++)
        get_values (self, i)[j] = numbers[self->nodes[i].index];

  for (guint i = 0; i < expression->n_inputs; i++)
    if (!coheriq_kernels_array_map_all (inputs[i], COHERIQ_KERNELS_ACCESS_READ, &self->inputs[i],
                                        error))
      return FALSE;

  for (guint i = 0; i < expression->n_outputs; i++)
    if (!coheriq_kernels_array_map_all (outputs[i], COHERIQ_KERNELS_ACCESS_OVERWRITE,
                                        &self->outputs[i], error))
      return FALSE;

  return TRUE;
}

static gsize
count_parts (Dtype dtype)
{
  return dtype_is_complex (dtype) ? 2 : 1;
}

/* Loads @n elements from number @first of the loops on, moving along loop @along. */
static void
load_input (const Interpreter *self, guint position, gsize first, guint along, gsize n)
{
  const CoheriqKernelsNode *node = &self->nodes[position];
  const gsize *strides = self->loops.strides[node->index];
  gsize n_parts = count_parts (self->expression->input_dtypes[node->index]);
  double *values = get_values (self, position);
  gsize offset = 0;

  for (guint loop = self->loops.n_loops; loop-- > 0; first /= self->loops.lengths[loop])
    offset += first % self->loops.lengths[loop] * strides[loop];

  for (gsize i = 0; i < n; i++)
    values[i] = load_part (node->dtype, self->inputs[node->index].data,
                           (offset + i * strides[along]) * n_parts + node->part);
}

/* Computes all the nodes but the outputs, for a stretch as load_input () takes it. Returns FALSE
 * instead if the call is cancelled. */
static gboolean
compute (Interpreter *self, gsize first, guint along, gsize n)
{
  if (self->cancel.cancellable != NULL &&
      cancel_get_step_end (&self->cancel, 0, (guint64) n * self->expression->cost) == 0)
    return FALSE;

  for (guint i = 0; i < self->expression->nodes->len; i++)
    {
      const CoheriqKernelsNode *node = &self->nodes[i];
      double *values = get_values (self, i);
      const double *arguments[3] = { NULL };

      if (node->kind == COHERIQ_KERNELS_NODE_INPUT)
        load_input (self, i, first, along, n);
      if (node->kind != COHERIQ_KERNELS_NODE_OPERATION)
        continue;

      for (guint j = 0; j < node->n_arguments; j++)
        arguments[j] = get_values (self, node->arguments[j]);
      operations[NODE_OPERATION_ID (node)].apply (values, arguments, n);

      for (gsize j = 0; j < n && dtype_is_single (node->dtype); j++)
        values[j] = (float) values[j];
    }

  return TRUE;
}

static void
store_outputs (const Interpreter *self, gsize first, gsize n)
{
  for (guint i = self->expression->nodes->len;
       self->nodes[--i].kind == COHERIQ_KERNELS_NODE_OUTPUT;)
    {
      const CoheriqKernelsNode *node = &self->nodes[i];
      const double *values = get_values (self, node->arguments[0]);
      gsize n_parts = count_parts (self->expression->output_dtypes[node->index]);

      for (gsize j = 0; j < n; j++)
        store_part (node->dtype, self->outputs[node->index].data,
                    (first + j) * n_parts + node->part, values[j]);
    }
}

/* Returns how many elements from number @first on are one stretch of the innermost loop. */
static gsize
measure_stretch (const CoheriqKernelsLoops *loops, gsize first)
{
  gsize length = loops->lengths[loops->n_loops - 1];

  return MIN (STRETCH, length - first % length);
}

gboolean
coheriq_kernels_reference_map (CoheriqKernelsDomain *domain,
                               CoheriqKernelsExpression *expression,
                               CoheriqKernelsArray **inputs,
                               gsize n_inputs,
                               const double *numbers,
                               gsize n_numbers,
                               CoheriqKernelsArray **outputs,
                               gsize n_outputs,
                               GError **error)
{
  gsize count = shape_n_elements (shape_of (outputs[0]));
  g_auto (Interpreter) self = { 0 };

  coheriq_kernels_loops_init (&self.loops, inputs, n_inputs, outputs[0], COHERIQ_KERNELS_ALL_AXES);
  if (!interpreter_init (&self, expression, inputs, numbers, outputs, error))
    return FALSE;

  for (gsize first = 0, n; first < count; first += n)
    {
      n = measure_stretch (&self.loops, first);
      if (!compute (&self, first, self.loops.n_loops - 1, n))
        break;
      store_outputs (&self, first, n);
    }

  return cancel_end (&self.cancel, error);
}

/* Adds the stretch that was just computed to @total, whose sum also serves as the extreme. */
static void
accumulate (const Interpreter *self, CoheriqKernelsReduction reduction, gsize n, Total *total)
{
  gboolean is_complex = dtype_is_complex (self->expression->output_dtypes[0]);
  const CoheriqKernelsNode *last = &self->nodes[self->expression->nodes->len - 1];
  const double *real = get_values (self, last[is_complex ? -1 : 0].arguments[0]);
  const double *imag = get_values (self, last->arguments[0]);

  for (gsize i = 0; i < n; i++)
    if (reduction == COHERIQ_KERNELS_REDUCTION_SUM)
      total_add (total, (Number){ real[i], is_complex ? imag[i] : 0 });
    else if (isnan (real[i]) ||
             (reduction == COHERIQ_KERNELS_REDUCTION_MAX ? real[i] > total->sum.re
                                                         : real[i] < total->sum.re))
      total->sum.re = real[i];
}

gboolean
coheriq_kernels_reference_reduce (CoheriqKernelsDomain *domain,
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
  static const double starts[] = { 0, -INFINITY, INFINITY };
  const CoheriqKernelsShape *shape = shape_of (out);
  g_auto (Interpreter) self = { 0 };
  gboolean is_whole = axis == COHERIQ_KERNELS_ALL_AXES;
  gsize n_terms;
  gsize step = 1;
  guint along;

  coheriq_kernels_loops_init (&self.loops, inputs, n_inputs, NULL, axis);
  if (!interpreter_init (&self, expression, inputs, numbers, &out, error))
    return FALSE;

  n_terms = count_elements (&self.loops) / shape_n_elements (shape);
  along = is_whole ? self.loops.n_loops - 1 : (guint) self.loops.axis;
  for (guint loop = along + 1; loop < self.loops.n_loops; loop++)
    step *= self.loops.lengths[loop];

  for (gsize i = 0; i < shape_n_elements (shape); i++)
    {
      gsize first = i / step * step * n_terms + i % step;
      Total total = { .sum.re = starts[reduction] };

      for (gsize term = 0, n; term < n_terms; term += n)
        {
          n = is_whole ? measure_stretch (&self.loops, term) : MIN (STRETCH, n_terms - term);
          if (!compute (&self, first + term * step, along, n))
            return cancel_end (&self.cancel, error);
          accumulate (&self, reduction, n, &total);
        }

      store (shape->dtype, self.outputs[0].data, i, total_get (shape->dtype, &total));
    }

  return TRUE;
}
