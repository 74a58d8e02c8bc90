/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-dtype-private.h"
#include "graph.h"

G_STATIC_ASSERT (sizeof (Step) == sizeof (double) + 8 * sizeof (guint));

void
graph_init (Graph *self)
{
  *self = (Graph){
    .steps = g_array_new (FALSE, FALSE, sizeof (Step)),
    .positions =
        g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL),
  };
}

void
graph_clear (Graph *self)
{
  g_clear_pointer (&self->steps, g_array_unref);
  g_clear_pointer (&self->positions, g_hash_table_unref);
}

static guint
add_step (Graph *self, const Step *step)
{
  g_autoptr (GBytes) key = g_bytes_new (step, sizeof *step);
  gpointer position;

  if (g_hash_table_lookup_extended (self->positions, key, NULL, &position))
    return GPOINTER_TO_UINT (position);

  self->is_full = self->steps->len == MAX_STEPS;
  if (self->is_full)
    return 0;

  g_hash_table_insert (self->positions, g_steal_pointer (&key),
                       GUINT_TO_POINTER (self->steps->len));
  g_array_append_vals (self->steps, step, 1);
  return self->steps->len - 1;
}

guint
graph_add_constant (Graph *self, gboolean is_double, double value)
{
  return add_step (self, &(Step){ value, STEP_CONSTANT, is_double, .is_scalar = TRUE });
}

/* Adds a STEP_NUMBER or a STEP_COUNT, which are in double precision. */
guint
graph_add_scalar (Graph *self, StepKind kind, guint which)
{
  return add_step (self, &(Step){ 0, kind, TRUE, which, .is_scalar = TRUE });
}

Parts
graph_add_source (Graph *self, guint which, CoheriqKernelsDtype dtype)
{
  Parts source = { dtype, { NO_PART, NO_PART } };

  for (guint part = 0; part < (dtype_is_complex (dtype) ? 2U : 1U); part++)
    source.parts[part] =
        add_step (self, &(Step){ 0, STEP_SOURCE, !dtype_is_single (dtype), which, part });

  return source;
}

/* Returns the step of a primitive operation on @arguments, which may be NO_PART. */
guint
graph_add_operation (Graph *self, OperationId id, gboolean is_double, const guint *arguments)
{
  Step step = { 0, STEP_OPERATION, is_double, id, .is_scalar = TRUE };
  guint a = arguments[0];
  guint b = operations[id].arity > 1 ? arguments[1] : 0;

  if ((id == OPERATION_add || id == OPERATION_subtract) && b == NO_PART)
    return a;
  if (id == OPERATION_add && a == NO_PART)
    return b;
  if ((id == OPERATION_multiply || id == OPERATION_negative || id == OPERATION_cast) &&
      (a == NO_PART || b == NO_PART))
    return NO_PART;

  for (guint i = 0; i < operations[id].arity; i++)
    {
      step.arguments[i] =
          arguments[i] != NO_PART ? arguments[i] : graph_add_constant (self, is_double, 0);
      step.is_scalar &= graph_get_step (self, step.arguments[i])->is_scalar;
    }

  return add_step (self, &step);
}

/* Returns @value in the precision of @dtype, and as complex if that is. */
Parts
graph_convert (Graph *self, Parts value, CoheriqKernelsDtype dtype)
{
  if (dtype_is_single (value.dtype) != dtype_is_single (dtype))
    for (guint i = 0; i < G_N_ELEMENTS (value.parts); i++)
      value.parts[i] =
          graph_add_operation (self, OPERATION_cast, !dtype_is_single (dtype), &value.parts[i]);

  value.dtype = dtype;
  return value;
}

/* Returns @value with a step for each part that its type has. */
Parts
graph_fill_in (Graph *self, Parts value)
{
  for (guint i = 0; i < (dtype_is_complex (value.dtype) ? 2U : 1U); i++)
    if (value.parts[i] == NO_PART)
      value.parts[i] = graph_add_constant (self, !dtype_is_single (value.dtype), 0);

  return value;
}

/* Sets the element of @values for each scalar step, and leaves the others. */
void
graph_evaluate_scalars (const Graph *self,
                        const double *numbers,
                        const double *counts,
                        double *values)
{
  for (guint i = 0; i < self->steps->len; i++)
    {
      const Step *step = graph_get_step (self, i);
      double value = step->value;

      if (!step->is_scalar)
        continue;

      if (step->kind == STEP_NUMBER)
        value = numbers[step->which];
      else if (step->kind == STEP_COUNT)
        value = counts[step->which];
      else if (step->kind == STEP_OPERATION)
        {
          const double *arguments[] = { &values[step->arguments[0]], &values[step->arguments[1]],
                                        &values[step->arguments[2]] };

          operations[step->which].apply (&value, arguments, 1);
        }

      values[i] = step->is_double ? value : (float) value;
    }
}
