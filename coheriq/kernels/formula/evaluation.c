/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One call of a formula. It works out all the shapes and checks the outputs before it runs
 * anything, so that a call that is refused writes nothing. */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-call-private.h"
#include "coheriq/kernels/coheriq-kernels-copy-private.h"
#include "coheriq/kernels/coheriq-kernels-expression-private.h"
#include "evaluation.h"

#include <glib/gi18n-lib.h>

#define MAX_OUTPUTS COHERIQ_KERNELS_MAX_OUTPUTS

typedef struct
{
  const Plan *plan;
  CoheriqKernelsDomain *head;

  /* The arrays of the call, and then the reductions' results, which alone are references. */
  CoheriqKernelsArray *sources[MAX_SOURCES];
  guint n_sources;
  CoheriqKernelsExtents extents[MAX_SOURCES];

  int axes[MAX_REDUCTIONS];
  double counts[MAX_REDUCTIONS];

  CoheriqKernelsExtents result_extents[MAX_OUTPUTS];
  gboolean is_joint;

  /* The value of each scalar step of the graph. */
  double *scalars;
} Evaluation;

static char *
describe_sources (const Evaluation *self, Sources sources)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MAX_SOURCES; i++)
    if (sources >> i & 1)
      {
        CoheriqKernelsShape shape =
            coheriq_kernels_extents_to_shape (&self->extents[i], self->plan->source_dtypes[i]);
        g_autofree char *one = coheriq_kernels_shape_to_string (&shape);

        g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", one);
      }

  return g_string_free (text, FALSE);
}

static gboolean
broadcast (const Evaluation *self, Sources sources, CoheriqKernelsExtents *extents, GError **error)
{
  extents->rank = 0;

  for (Sources rest = sources; rest != 0; rest &= rest - 1)
    if (!coheriq_kernels_extents_broadcast (extents, &self->extents[__builtin_ctz (rest)]))
      {
        g_autofree char *given = describe_sources (self, sources);

        g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE,
                     _ ("The formula’s arrays cannot be broadcast together (given: %s)"), given);
        return FALSE;
      }

  return TRUE;
}

static gboolean
shape_reduction (Evaluation *self, guint i, GError **error)
{
  const PlannedReduction *reduction = &self->plan->reductions[i];
  CoheriqKernelsExtents *extents = &self->extents[self->plan->n_arrays + i];
  int axis = reduction->axis.number;
  gsize count;

  if (!broadcast (self, reduction->sources, extents, error))
    return FALSE;

  if (reduction->axis.is_given && (axis < -(int) extents->rank || axis >= (int) extents->rank))
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE,
                   _ ("There is no axis %d in an array of rank %u"), axis, extents->rank);
      return FALSE;
    }

  self->axes[i] = !reduction->axis.is_given ? COHERIQ_KERNELS_ALL_AXES
                  : axis < 0                ? axis + (int) extents->rank
                                            : axis;
  count = coheriq_kernels_extents_reduce (extents, self->axes[i], reduction->axis.is_kept);
  self->counts[i] = (double) count;

  if (count > 0 || reduction->kind == COHERIQ_KERNELS_REDUCTION_SUM)
    return TRUE;

  g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE, _ ("%s: %s"), "formula",
               _ ("there is no “max” or “min” of no elements"));
  return FALSE;
}

static gboolean
have_same_lengths (const CoheriqKernelsExtents *a, const CoheriqKernelsExtents *b)
{
  return a->rank == b->rank && memcmp (a->lengths, b->lengths, a->rank * sizeof (gsize)) == 0;
}

static gboolean
shape_results (Evaluation *self, GError **error)
{
  const Plan *plan = self->plan;
  const CoheriqKernelsExtents *first = NULL;

  self->is_joint = plan->joint_pass.expression != NULL;

  for (guint i = 0; i < plan->n_results; i++)
    {
      if (!broadcast (self, plan->results[i].sources, &self->result_extents[i], error))
        return FALSE;

      if (plan->results[i].reduction >= 0)
        continue;

      if (first == NULL)
        first = &self->result_extents[i];
      else if (!have_same_lengths (first, &self->result_extents[i]))
        self->is_joint = FALSE;
    }

  return TRUE;
}

static gboolean
check_out (const Evaluation *self, CoheriqKernelsArray *const *outs, guint i, GError **error)
{
  const CoheriqKernelsCall call = {
    .kernel = "formula",
    .result =
        coheriq_kernels_extents_to_shape (&self->result_extents[i], self->plan->results[i].dtype),
    .takes_any_rank = TRUE,
  };

  if (!coheriq_kernels_call_check_output (&call, outs[i], error))
    return FALSE;

  for (guint j = 0; j < i; j++)
    if (outs[j] != NULL && !coheriq_kernels_may_share_call (outs[j], outs[i], FALSE))
      {
        g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_OVERLAP,
                     _ ("Two outputs of the formula overlap"));
        return FALSE;
      }

  return TRUE;
}

/* Tells whether a result can be written straight to @out. Only the last pass may overwrite an
 * input, and only element for element. */
static gboolean
can_write_directly (const Evaluation *self, guint i, CoheriqKernelsArray *out)
{
  gboolean is_last = self->is_joint && self->plan->results[i].reduction < 0;

  for (guint j = 0; j < self->plan->n_arrays; j++)
    if (!coheriq_kernels_may_share_call (self->sources[j], out, is_last))
      return FALSE;

  return TRUE;
}

static CoheriqKernelsArray *
create (const Evaluation *self,
        const CoheriqKernelsExtents *extents,
        CoheriqKernelsDtype dtype,
        GError **error)
{
  CoheriqKernelsShape shape = coheriq_kernels_extents_to_shape (extents, dtype);

  return coheriq_kernels_array_create (self->head, &shape, error);
}

/* Runs @pass as reduction number @reduction, or as a map if that is negative. */
static gboolean
run_pass (const Evaluation *self,
          const Pass *pass,
          int reduction,
          CoheriqKernelsArray **outputs,
          GError **error)
{
  CoheriqKernelsExpression *expression = pass->expression;
  CoheriqKernelsArray *inputs[COHERIQ_KERNELS_MAX_INPUTS];
  double *numbers = g_newa (double, expression->n_numbers + 1);

  for (guint i = 0; i < expression->n_inputs; i++)
    inputs[i] = self->sources[pass->inputs[i]];
  for (guint i = 0; i < expression->n_numbers; i++)
    numbers[i] = self->scalars[pass->numbers[i]];

  if (reduction < 0)
    return coheriq_kernels_domain_map (self->head, expression, inputs, expression->n_inputs,
                                       numbers, expression->n_numbers, outputs,
                                       expression->n_outputs, error);

  return coheriq_kernels_domain_reduce (
      self->head, expression, inputs, expression->n_inputs, numbers, expression->n_numbers,
      self->plan->reductions[reduction].kind, self->axes[reduction], outputs[0], error);
}

static gboolean
run_reductions (Evaluation *self, CoheriqKernelsArray *const *results, GError **error)
{
  const Plan *plan = self->plan;

  for (guint i = 0; i < plan->n_reductions; i++)
    {
      guint source = self->n_sources++;
      CoheriqKernelsArray **target = &self->sources[source];

      *target = NULL;
      for (guint j = 0; j < plan->n_results; j++)
        if (plan->results[j].reduction == (int) i)
          *target = g_object_ref (results[j]);

      if (*target == NULL)
        *target = create (self, &self->extents[source], plan->source_dtypes[source], error);

      if (*target == NULL || !run_pass (self, &plan->reductions[i].pass, (int) i, target, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
run_maps (const Evaluation *self, CoheriqKernelsArray **results, GError **error)
{
  const Plan *plan = self->plan;
  CoheriqKernelsArray *joint[MAX_OUTPUTS];
  guint n_joint = 0;

  for (guint i = 0; i < plan->n_results; i++)
    if (plan->results[i].reduction >= 0)
      continue;
    else if (self->is_joint)
      joint[n_joint++] = results[i];
    else if (!run_pass (self, &plan->results[i].pass, -1, &results[i], error))
      return FALSE;

  return n_joint == 0 || run_pass (self, &plan->joint_pass, -1, joint, error);
}

static gboolean
run (Evaluation *self,
     CoheriqKernelsArray *const *outs,
     CoheriqKernelsArray **results,
     GError **error)
{
  const Plan *plan = self->plan;

  for (guint i = 0; i < plan->n_results; i++)
    {
      results[i] = outs != NULL && outs[i] != NULL && can_write_directly (self, i, outs[i])
                       ? g_object_ref (outs[i])
                       : create (self, &self->result_extents[i], plan->results[i].dtype, error);
      if (results[i] == NULL)
        return FALSE;
    }

  if (!run_reductions (self, results, error) || !run_maps (self, results, error))
    return FALSE;

  for (guint i = 0; outs != NULL && i < plan->n_results; i++)
    if (outs[i] != NULL && outs[i] != results[i])
      {
        if (!coheriq_kernels_copy_into (self->head, results[i], outs[i], error))
          return FALSE;
        g_set_object (&results[i], outs[i]);
      }

  return TRUE;
}

/* @outs, or any of them, may be NULL. @results start as NULL, and get references, even on failure.
 */
gboolean
plan_evaluate (const Plan *plan,
               CoheriqKernelsArray *const *arrays,
               const double *numbers,
               CoheriqKernelsArray *const *outs,
               CoheriqKernelsArray **results,
               GError **error)
{
  /* Not zeroed, which would take as long as a short call. */
  Evaluation self = { .plan = plan, .n_sources = plan->n_arrays };
  gboolean is_done;

  self.scalars = g_newa (double, plan->graph.steps->len);

  for (guint i = 0; i < plan->n_arrays; i++)
    {
      self.sources[i] = arrays[i];
      extents_init (&self.extents[i], shape_of (arrays[i]));
    }

  for (guint i = 0; i < plan->n_reductions; i++)
    if (!shape_reduction (&self, i, error))
      return FALSE;

  if (!shape_results (&self, error))
    return FALSE;

  for (guint i = 0; outs != NULL && i < plan->n_results; i++)
    if (outs[i] != NULL && !check_out (&self, outs, i, error))
      return FALSE;

  self.head = coheriq_kernels_use (plan->n_reductions > 0 ? "reduce" : "map", error);
  if (self.head == NULL)
    return FALSE;

  graph_evaluate_scalars (&plan->graph, numbers, self.counts, self.scalars);
  is_done = run (&self, outs, results, error);

  for (guint i = plan->n_arrays; i < self.n_sources; i++)
    g_clear_object (&self.sources[i]);

  return is_done;
}
