/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "call.h"

#include <fenv.h>
#include <glib/gi18n-lib.h>

static int
get_written_input (const Layout *layout, const Problem *p)
{
  if ((p->kernel->flags & KERNEL_UPDATES) != 0)
    return (int) (second_input (p) - p->in);
  if (layout->output == OUTPUT_SECOND_INPUT)
    return 1;

  return layout->output == OUTPUT_FIRST_INPUT || layout->output == OUTPUT_ALIAS ? 0 : -1;
}

gboolean
layout_fits (const Layout *layout, const Problem *p)
{
  const Data *input = &p->in[layout->output == OUTPUT_SECOND_INPUT ? 1 : 0];

  if (layout->output == OUTPUT_NEW || layout->output == OUTPUT_GIVEN)
    return (p->kernel->flags & KERNEL_NO_INPUT) == 0 || layout->output == OUTPUT_NEW ||
           layout->out == PLACE_ENGINE;

  return (p->kernel->flags & KERNEL_IN_PLACE) != 0 && input->bytes != NULL &&
         input->dtype == p->out.dtype && input->shape.n_dims == p->out.shape.n_dims &&
         input->shape.n_rows == p->out.shape.n_rows && input->shape.depth == p->out.shape.depth &&
         input->n == p->out.n;
}

gboolean
call_init (Call *self, Problem *p, const Layout *layout, GError **error)
{
  const Shape *shape = &p->out.shape;

  *self = (Call){ p, layout, .written = get_written_input (layout, p) };

  for (int i = 0; i < MAX_INPUTS && p->in[i].bytes != NULL; i++)
    {
      if (!operand_init (&self->in[i], &p->in[i], layout->in[i], i == self->written, error))
        return FALSE;
      self->args.in[i] = self->in[i].array;
    }

  if ((p->form->flags & FORM_TWICE) != 0)
    self->args.in[1] = self->args.in[0];

  if (layout->output == OUTPUT_ALIAS)
    self->out.array = coheriq_kernels_array_new_borrowed (p->dtype, shape->n_dims, shape->n_rows,
                                                          shape->n_columns, self->in[0].elements,
                                                          TRUE, NULL, NULL, error);
  else if (self->written >= 0)
    self->out.array = g_object_ref (self->in[self->written].array);
  else if (layout->output == OUTPUT_NEW || (p->kernel->flags & KERNEL_GIVES_SCALAR) != 0)
    return TRUE;
  else if (!operand_init (&self->out, &p->out, layout->out, TRUE, error))
    return FALSE;

  self->args.out = self->out.array;
  return self->args.out != NULL && give_shape (self->args.out, *shape, error);
}

/* Puts the problem's present numbers into the same arrays. */
gboolean
call_refill (Call *self, GError **error)
{
  for (int i = 0; i < MAX_INPUTS && self->in[i].array != NULL; i++)
    if (!operand_fill (&self->in[i], &self->problem->in[i], error))
      return FALSE;

  return self->written >= 0 || self->out.array == NULL ||
         operand_fill (&self->out, &self->problem->out, error);
}

/* Tells by their effect whether numbers are rounded to the nearest, and subnormal ones are kept. */
static gboolean
is_arithmetic_standard (void)
{
  volatile double one = 1;
  volatile double smallest = DBL_MIN;
  volatile double results[] = { smallest / 2, one + DBL_EPSILON / 4, one - DBL_EPSILON / 8 };

  return results[0] * 2 == DBL_MIN && results[1] == 1 && results[2] == 1;
}

gboolean
call_run (Call *self, GError **error)
{
  gboolean succeeded;

  /* Only the call that changes the mode is to blame. */
  if (!is_arithmetic_standard ())
    fesetenv (FE_DFL_ENV);

  self->args.scalar[0] = self->args.scalar[1] = NAN;
  succeeded = self->problem->kernel->call (self->problem, &self->args, error);
  self->out.array = self->args.out;

  return succeeded && (is_arithmetic_standard () ||
                       set_miss (error, _ ("the caller’s floating-point mode was changed")));
}

static gboolean
collect_result (Call *self, Judge *judge, GError **error)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  const Data *out = &self->problem->out;
  Array *array = self->out.array;
  gsize first = 0;
  gsize n = 1;

  if (array != NULL && (coheriq_kernels_array_get_dtype (array) != out->dtype ||
                        coheriq_kernels_array_get_n_dims (array) != out->shape.n_dims ||
                        coheriq_kernels_array_get_n_rows (array) != out->shape.n_rows ||
                        coheriq_kernels_array_get_n_columns (array) != out->shape.n_columns))
    return set_miss (error, _ ("the result has another shape or type"));

  if (array != NULL &&
      !map_local_rows (array, COHERIQ_KERNELS_ACCESS_READ, &mapping, &first, &n, error))
    return FALSE;

  judge_add (judge, self->layout->name, out->dtype,
             array != NULL ? mapping.data : self->args.scalar, first, n);
  return TRUE;
}

/* Gives the result to @judge, and checks that nothing else was written. The result comes first, so
 * that work which should have been waited for has had no time to finish. */
void
call_inspect (Call *self, Judge *judge)
{
  Problem *p = self->problem;
  GError *error = NULL;

  if (!collect_result (self, judge, &error))
    problem_report (p, self->layout->name, &error, 0, 0);
  if (!operand_check_guards (&self->out, &error))
    problem_report (p, self->layout->name, &error, 0, 0);

  for (int i = 0; i < MAX_INPUTS && self->in[i].array != NULL; i++)
    if ((i != self->written && !operand_holds (&self->in[i], &p->in[i], &error)) ||
        !operand_check_guards (&self->in[i], &error))
      {
        g_prefix_error (&error, _ ("input %d: "), i + 1);
        problem_report (p, self->layout->name, &error, 0, 0);
      }
}

void
call_clear (Call *self)
{
  operand_clear (&self->out);
  for (gsize i = 0; i < MAX_INPUTS; i++)
    operand_clear (&self->in[i]);
}
