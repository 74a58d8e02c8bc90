/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gives a formula its types, and splits it into passes. */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-dtype-private.h"
#include "coheriq/kernels/coheriq-kernels-error.h"
#include "plan.h"
#include "value.h"

#include <glib/gi18n-lib.h>

static gboolean
fits_a_pass (Sources sources)
{
  return __builtin_popcount (sources) <= COHERIQ_KERNELS_MAX_INPUTS;
}

static gboolean
is_same_reduction (const PlannedReduction *a, const PlannedReduction *b)
{
  return a->kind == b->kind && a->sources == b->sources && a->axis.is_given == b->axis.is_given &&
         a->axis.number == b->axis.number && a->axis.is_kept == b->axis.is_kept &&
         a->terms.dtype == b->terms.dtype && a->terms.parts[0] == b->terms.parts[0] &&
         a->terms.parts[1] == b->terms.parts[1];
}

/* Returns the value of a term that reduces @value. Its result is a new source. */
static Value
add_reduction (Plan *self, const Scope *scope, const Term *term, Value value)
{
  PlannedReduction wanted = { term->which, term->axis, .sources = value.sources };
  guint i = 0;

  /* NumPy counts booleans in 64-bit integers, which only a double comes near. */
  if (value.is_truth && term->which == COHERIQ_KERNELS_REDUCTION_SUM)
    value = value_apply (scope, OPERATION_float64, &value);
  wanted.terms = graph_fill_in (&self->graph, value.parts);

  while (i < self->n_reductions && !is_same_reduction (&self->reductions[i], &wanted))
    i++;

  if (i == MAX_REDUCTIONS)
    g_set_error (scope->error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                 _ ("The formula has more than the limit of %d reductions"), MAX_REDUCTIONS);
  else if (dtype_is_complex (value.parts.dtype) && term->which != COHERIQ_KERNELS_REDUCTION_SUM)
    g_set_error (scope->error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_TYPE,
                 _ ("Complex numbers have no “max” or “min”"));
  if (*scope->error != NULL)
    return value;

  self->reductions[i] = wanted;
  self->n_reductions = MAX (self->n_reductions, i + 1);
  self->source_dtypes[self->n_arrays + i] = value.parts.dtype;

  value.parts = graph_add_source (&self->graph, self->n_arrays + i, value.parts.dtype);
  value.sources = 1U << (self->n_arrays + i);
  value.is_weak = FALSE;

  if (term->kind == TERM_MEAN)
    {
      Value count = {
        { COHERIQ_KERNELS_DTYPE_FLOAT64,
          { graph_add_scalar (&self->graph, STEP_COUNT, i), NO_PART } },
        .is_weak = TRUE,
      };

      value = value_apply (scope, OPERATION_divide, (Value[]){ value, count });
    }

  return value;
}

static Value
add_variable (Plan *self, guint which)
{
  if (which < self->n_arrays)
    return (Value){ graph_add_source (&self->graph, which, self->source_dtypes[which]),
                    .sources = 1U << which };

  return (Value){
    { COHERIQ_KERNELS_DTYPE_FLOAT64,
      { graph_add_scalar (&self->graph, STEP_NUMBER, which - self->n_arrays), NO_PART } },
    .is_weak = TRUE,
  };
}

/* Tells which terms the results depend on, so that an unused reduction is never run. */
static gboolean *
find_used_terms (const Syntax *syntax)
{
  gboolean *is_used = g_new0 (gboolean, syntax->terms->len);

  for (guint i = 0; i < syntax->n_results; i++)
    is_used[syntax->results[i]] = TRUE;

  for (guint i = syntax->terms->len; i > 0; i--)
    {
      const Term *term = &g_array_index (syntax->terms, Term, i - 1);

      for (guint j = 0; is_used[i - 1] && j < term->n_arguments; j++)
        is_used[term->arguments[j]] = TRUE;
    }

  return is_used;
}

static gboolean
add_terms (Plan *self, const Syntax *syntax, Value *values, GError **error)
{
  g_autofree gboolean *is_used = find_used_terms (syntax);
  GError *cause = NULL;
  const Scope scope = { &self->graph, .error = &cause };

  for (guint i = 0; i < syntax->terms->len && cause == NULL && !self->graph.is_full; i++)
    {
      const Term *term = &g_array_index (syntax->terms, Term, i);

      if (!is_used[i])
        continue;

      if (term->kind == TERM_VARIABLE)
        values[i] = add_variable (self, term->which);
      else if (term->kind == TERM_REDUCTION || term->kind == TERM_MEAN)
        values[i] = add_reduction (self, &scope, term, values[term->arguments[0]]);
      else
        values[i] = value_from_term (&scope, syntax, i, values);

      if (cause == NULL && !fits_a_pass (values[i].sources))
        g_set_error (&cause, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                     _ ("The formula combines more than the limit of %d arrays and reductions"),
                     COHERIQ_KERNELS_MAX_INPUTS);
    }

  if (cause == NULL)
    return TRUE;

  g_propagate_error (error, cause);
  return FALSE;
}

/* Returns the reduction that a result is, unless an earlier result has taken it, or else -1. */
static int
find_reduction (const Plan *self, const Syntax *syntax, guint result, Sources sources)
{
  int reduction;

  if (g_array_index (syntax->terms, Term, syntax->results[result]).kind != TERM_REDUCTION)
    return -1;

  reduction = g_bit_nth_lsf (sources, -1) - (int) self->n_arrays;
  for (guint i = 0; i < result; i++)
    if (self->results[i].reduction == reduction)
      return -1;

  return reduction;
}

static void
cut_passes (Plan *self, const Syntax *syntax, const Value *results)
{
  Parts joint_outputs[COHERIQ_KERNELS_MAX_OUTPUTS];
  Sources joint_sources = 0;
  guint n_joint = 0;

  for (guint i = 0; i < self->n_reductions; i++)
    pass_init (&self->reductions[i].pass, &self->graph, self->reductions[i].sources,
               self->source_dtypes, &self->reductions[i].terms, 1);

  for (guint i = 0; i < syntax->n_results; i++)
    {
      PlannedResult *result = &self->results[self->n_results++];

      result->dtype = results[i].parts.dtype;
      result->sources = results[i].sources;
      result->reduction = find_reduction (self, syntax, i, result->sources);
      if (result->reduction >= 0)
        continue;

      pass_init (&result->pass, &self->graph, result->sources, self->source_dtypes,
                 &results[i].parts, 1);
      joint_outputs[n_joint++] = results[i].parts;
      joint_sources |= result->sources;
    }

  if (n_joint > 0 && fits_a_pass (joint_sources))
    pass_init (&self->joint_pass, &self->graph, joint_sources, self->source_dtypes, joint_outputs,
               n_joint);
}

/* The first @n_arrays variables of @syntax are arrays of @dtypes, and the rest are numbers. */
Plan *
plan_new (const Syntax *syntax, const CoheriqKernelsDtype *dtypes, guint n_arrays, GError **error)
{
  g_autoptr (Plan) self = g_new0 (Plan, 1);
  g_autofree Value *values = g_new0 (Value, syntax->terms->len);
  Value results[COHERIQ_KERNELS_MAX_OUTPUTS];

  graph_init (&self->graph);
  self->n_arrays = n_arrays;
  memcpy (self->source_dtypes, dtypes, n_arrays * sizeof *dtypes);

  if (!add_terms (self, syntax, values, error))
    return NULL;

  for (guint i = 0; i < syntax->n_results; i++)
    {
      results[i] = values[syntax->results[i]];
      results[i].parts = graph_fill_in (&self->graph, results[i].parts);
    }

  if (self->graph.is_full)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                   _ ("The formula takes more than the limit of %d real operations"), MAX_STEPS);
      return NULL;
    }

  cut_passes (self, syntax, results);
  return g_steal_pointer (&self);
}

void
plan_free (Plan *self)
{
  for (guint i = 0; i < self->n_reductions; i++)
    pass_clear (&self->reductions[i].pass);
  for (guint i = 0; i < self->n_results; i++)
    pass_clear (&self->results[i].pass);

  pass_clear (&self->joint_pass);
  graph_clear (&self->graph);
  g_free (self);
}
