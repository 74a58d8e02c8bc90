/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-kernels-array-private.h"
#include "coheriq-kernels-error.h"
#include "coheriq-kernels-formula.h"
#include "formula/evaluation.h"

#include <glib/gi18n-lib.h>

/**
 * CoheriqKernelsFormula:
 *
 * A computation over arrays and numbers, written as text with Python's operators and NumPy's names,
 * such as `a * x + exp(y)` or `sum((x - c) ** 2, axis=1)`. The active engine computes it in one
 * pass over the arrays, and one more for each reduction, with no array for any step in between.
 *
 * Make it once, and evaluate it often: it is compiled once for each set of element types. It never
 * changes, and several threads may evaluate it at once.
 *
 * Since: 1.1
 */

#define MAX_NUMBERS 256

struct _CoheriqKernelsFormula
{
  GObject parent_instance;

  Syntax syntax;
  guint n_arrays;
  guint n_numbers;
  /* A list that only grows, and so needs no lock. */
  Plan *plans;
};

G_DEFINE_FINAL_TYPE (CoheriqKernelsFormula, coheriq_kernels_formula, G_TYPE_OBJECT)

static void
coheriq_kernels_formula_finalize (GObject *object)
{
  CoheriqKernelsFormula *self = COHERIQ_KERNELS_FORMULA (object);

  while (self->plans != NULL)
    {
      Plan *plan = self->plans;

      self->plans = plan->next;
      plan_free (plan);
    }

  syntax_clear (&self->syntax);

  G_OBJECT_CLASS (coheriq_kernels_formula_parent_class)->finalize (object);
}

static void
coheriq_kernels_formula_class_init (CoheriqKernelsFormulaClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_kernels_formula_finalize;
}

static void
coheriq_kernels_formula_init (CoheriqKernelsFormula *self)
{
}

/**
 * coheriq_kernels_formula_new:
 * @text: the formula
 * @arrays: (array zero-terminated=1) (nullable): the names in it that stand for arrays
 * @numbers: (array zero-terminated=1) (nullable): those that stand for real numbers
 * @error: return location for an error
 *
 * Reads a formula. Any mistake in it that does not depend on the arrays is an error here, with its
 * place in the text.
 *
 * Returns: (transfer full): the formula
 *
 * Since: 1.1
 */
CoheriqKernelsFormula *
coheriq_kernels_formula_new (const char *text,
                             const char *const *arrays,
                             const char *const *numbers,
                             GError **error)
{
  g_autoptr (CoheriqKernelsFormula) self = NULL;
  const char *names[COHERIQ_KERNELS_MAX_INPUTS + MAX_NUMBERS + 1] = { NULL };

  g_return_val_if_fail (text != NULL, NULL);

  self = g_object_new (COHERIQ_KERNELS_TYPE_FORMULA, NULL);
  self->n_arrays = arrays != NULL ? g_strv_length ((GStrv) arrays) : 0;
  self->n_numbers = numbers != NULL ? g_strv_length ((GStrv) numbers) : 0;

  if (self->n_arrays > COHERIQ_KERNELS_MAX_INPUTS || self->n_numbers > MAX_NUMBERS)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                   _ ("A formula takes at most %d arrays and %d numbers"),
                   COHERIQ_KERNELS_MAX_INPUTS, MAX_NUMBERS);
      return NULL;
    }

  for (guint i = 0; arrays != NULL && i < self->n_arrays; i++)
    names[i] = arrays[i];
  for (guint i = 0; numbers != NULL && i < self->n_numbers; i++)
    names[self->n_arrays + i] = numbers[i];

  return syntax_parse (&self->syntax, text, names, error) ? g_steal_pointer (&self) : NULL;
}

/**
 * coheriq_kernels_formula_get_n_results:
 * @self: a formula
 *
 * Counts the formula's results, which its text separates with commas.
 *
 * Returns: from 1 to [const@MAX_OUTPUTS]
 *
 * Since: 1.1
 */
guint
coheriq_kernels_formula_get_n_results (CoheriqKernelsFormula *self)
{
  g_return_val_if_fail (self != NULL, 0);

  return self->syntax.n_results;
}

static const Plan *
get_plan (CoheriqKernelsFormula *self, CoheriqKernelsArray *const *arrays, GError **error)
{
  CoheriqKernelsDtype dtypes[COHERIQ_KERNELS_MAX_INPUTS];
  Plan *plan;

  for (guint i = 0; i < self->n_arrays; i++)
    dtypes[i] = shape_of (arrays[i])->dtype;

  for (plan = g_atomic_pointer_get (&self->plans); plan != NULL; plan = plan->next)
    if (memcmp (plan->source_dtypes, dtypes, self->n_arrays * sizeof *dtypes) == 0)
      return plan;

  plan = plan_new (&self->syntax, dtypes, self->n_arrays, error);
  if (plan == NULL)
    return NULL;

  /* Two threads may add the same plan, which wastes only its memory. */
  do
    plan->next = g_atomic_pointer_get (&self->plans);
  while (!g_atomic_pointer_compare_and_exchange (&self->plans, plan->next, plan));

  return plan;
}

static void
unref_result (gpointer result)
{
  if (result != NULL)
    g_object_unref (result);
}

/**
 * coheriq_kernels_formula_evaluate:
 * @self: a formula
 * @arrays: (array length=n_arrays) (nullable): its arrays, in the order of their names
 * @n_arrays: how many there are
 * @numbers: (array length=n_numbers) (nullable): its numbers, likewise
 * @n_numbers: how many there are
 * @outs: (array length=n_outs) (nullable): where to put each result, or none for new arrays
 * @n_outs: 0, or the number of results
 * @error: return location for an error
 *
 * Computes a formula, with NumPy's rules for broadcasting and for types. A result that is one
 * number, such as a whole sum, is an array of rank 0.
 *
 * An output must have its result's shape and type, and may overlap any input. One that is %NULL
 * gets a new array.
 *
 * Returns: (transfer full) (element-type CoheriqKernelsArray): the results
 *
 * Since: 1.1
 */
GPtrArray *
coheriq_kernels_formula_evaluate (CoheriqKernelsFormula *self,
                                  CoheriqKernelsArray **arrays,
                                  gsize n_arrays,
                                  const double *numbers,
                                  gsize n_numbers,
                                  CoheriqKernelsArray **outs,
                                  gsize n_outs,
                                  GError **error)
{
  g_autoptr (GPtrArray) results = NULL;
  const Plan *plan;

  g_return_val_if_fail (self != NULL, NULL);
  for (gsize i = 0; i < n_arrays; i++)
    g_return_val_if_fail (arrays[i] != NULL, NULL);

  if (n_arrays != self->n_arrays || n_numbers != self->n_numbers ||
      (n_outs != 0 && n_outs != self->syntax.n_results))
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                   _ ("The formula’s arrays, numbers and outputs must count %u, %u and %u, "
                      "not %zu, %zu and %zu"),
                   self->n_arrays, self->n_numbers, self->syntax.n_results, n_arrays, n_numbers,
                   n_outs);
      return NULL;
    }

  plan = get_plan (self, arrays, error);
  if (plan == NULL)
    return NULL;

  results = g_ptr_array_new_full (plan->n_results, unref_result);
  g_ptr_array_set_size (results, (int) plan->n_results);

  if (!plan_evaluate (plan, arrays, numbers, n_outs > 0 ? outs : NULL,
                      (CoheriqKernelsArray **) results->pdata, error))
    return NULL;

  return g_steal_pointer (&results);
}

/**
 * coheriq_kernels_describe_operations:
 *
 * Describes the functions that a [class@Formula] can call, apart from the reductions. Each has:
 *
 * - `name`: its usual name, since some have two;
 * - `arity`: how many arguments it takes;
 * - `bound`: its largest error for real arguments, in ε times the result;
 * - `complex`: whether it takes complex arguments;
 * - `primitive`: whether engines implement it, or else get it as a formula of others.
 *
 * Returns: (transfer full): a dictionary from names to those facts, of type `a{sa{sv}}`
 *
 * Since: 1.1
 */
GVariant *
coheriq_kernels_describe_operations (void)
{
  return operations_describe ();
}
