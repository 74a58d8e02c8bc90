/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "judge.h"

#include <glib/gi18n-lib.h>

/* Copies a result, unless it has one that is the same bit for bit. */
void
judge_add (Judge *self, const char *layout, Dtype dtype, const void *elements, gsize first, gsize n)
{
  Result added = { layout, data_describe (dtype, (Shape) VECTOR (n)), first };

  for (const Result *known = self->results; known < self->results + self->n_results; known++)
    if (known->first == first && known->data.n == n &&
        memcmp (known->data.bytes, elements, added.data.n_bytes) == 0)
      return;

  g_assert (self->n_results < MAX_RESULTS);
  added.data.bytes = memcpy (allocate_bytes (added.data.n_bytes), elements, added.data.n_bytes);
  self->results[self->n_results++] = added;
}

static gboolean
is_finite (Stored x)
{
  return isfinite (x.re) && isfinite (x.im);
}

static gboolean
is_same_kind (double got, double wanted)
{
  if (isnan (wanted))
    return isnan (got);
  return isinf (wanted) ? got == wanted : isfinite (got);
}

/* For an element that is not plainly within its bound. */
void
judge_look_closer (
    Judge *self, Result *result, gsize i, double re, double im, double bound, AnswerFlags flags)
{
  Stored got = stored_at (&result->data, i - result->first);
  Stored wanted = { re, im };

  if ((flags & ANSWER_OR_ZERO) != 0 && got.re == 0 && got.im == 0)
    return;
  if (!is_finite (got) &&
      ((flags & ANSWER_OR_NON_FINITE) != 0 || (self->mixes && !is_finite (wanted))))
    return;
  if (!is_finite (wanted) && is_same_kind (got.re, wanted.re) && is_same_kind (got.im, wanted.im))
    return;

  if (result->n_wrong++ == 0)
    {
      result->index = i;
      result->wanted = wanted;
      result->bound = isfinite (bound) ? bound : 0;
      result->error =
          bound > 0 ? sqrt (result->squared_error) * bound : hypot (got.re - re, got.im - im);
      result->error = isnan (result->error) ? INFINITY : result->error;
    }
}

void
judge_begin_group (Judge *self)
{
  for (guint i = 0; i < self->n_results; i++)
    self->results[i].squared_error = 0;
}

/* Tells whether, in a periodic problem, the @n elements from @i on are in each result what they
 * were a period earlier. If their answers repeat as well, they need no judging. */
gboolean
judge_repeats (const Judge *self, const Problem *p, gsize i, gsize n)
{
  gsize period = ROW_PERIOD * p->out.shape.n_columns;
  gsize size = coheriq_kernels_dtype_get_size (p->out.dtype);

  for (const Result *result = self->results; result < self->results + self->n_results; result++)
    if (p->sample.values != VALUES_PERIODIC || result->n_wrong > 0 || i < result->first + period ||
        i + n > result->first + result->data.n ||
        memcmp (result->data.bytes + (i - result->first) * size,
                result->data.bytes + (i - result->first - period) * size, n * size) != 0)
      return FALSE;

  return TRUE;
}

static char *
format_value (Dtype t, Stored x)
{
  int digits = is_single (t) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;

  return x.im != 0 ? g_strdup_printf ("%.*g%+.*gi", digits, x.re, digits, x.im)
                   : g_strdup_printf ("%.*g", digits, x.re);
}

static void
report_miss (const Result *result, Problem *p)
{
  g_autofree char *got =
      format_value (p->dtype, stored_at (&result->data, result->index - result->first));
  g_autofree char *wanted = format_value (p->dtype, result->wanted);
  GError *error = g_error_new (
      COHERIQ_RESULT_ERROR, COHERIQ_RESULT_ERROR_WRONG,
      _ ("element %zu is %s in place of %s; the error is %.3g where %.3g is allowed (wrong "
         "elements: %zu of %zu)"),
      result->index, got, wanted, result->error, result->bound, result->n_wrong, result->data.n);

  problem_report (p, result->layout, &error, result->error, result->bound);
}

/* Judges the results that were added since it last did. */
void
judge_run (Judge *self, Problem *p)
{
  if (self->n_judged == self->n_results)
    return;

  self->mixes = (p->kernel->flags & KERNEL_MIXES) != 0 ||
                ((p->kernel->flags & KERNEL_MIXES_COMPLEX) != 0 && is_complex (p->dtype));
  p->kernel->solve (p, self);

  for (; self->n_judged < self->n_results; self->n_judged++)
    if (self->results[self->n_judged].n_wrong > 0)
      report_miss (&self->results[self->n_judged], p);
}

void
judge_clear (Judge *self)
{
  for (guint i = 0; i < self->n_results; i++)
    data_clear (&self->results[i].data);

  self->n_results = self->n_judged = 0;
}
