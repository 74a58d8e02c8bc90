/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds the results of one problem to its answers. An answer is used as soon as it is worked out,
 * for all the results at once, so that none is stored or worked out twice. */

#pragma once

#include "kernel.h"

#define MAX_RESULTS 9

typedef enum
{
  /* The bound is on the 2-norm of this element's error and the others since judge_begin_group ().
   */
  ANSWER_SHARES_BOUND = 1 << 0,
  /* What else is right, whatever the value. */
  ANSWER_OR_ZERO = 1 << 1,
  ANSWER_OR_NON_FINITE = 1 << 2,
} AnswerFlags;

typedef struct
{
  Stored value;
  double bound;
  AnswerFlags flags;
} Answer;

typedef struct
{
  const char *layout;
  /* The elements that this process holds, from the one numbered `first`. */
  Data data;
  gsize first;
  /* In units of the bound, so that it neither overflows nor underflows. */
  double squared_error;
  gsize n_wrong;
  /* The first of them. */
  gsize index;
  Stored wanted;
  double bound;
  double error;
} Result;

struct _Judge
{
  Result results[MAX_RESULTS];
  guint n_results;
  /* How many of them have had their verdict. */
  guint n_judged;
  gboolean mixes;
};

void judge_add (
    Judge *self, const char *layout, Dtype dtype, const void *elements, gsize first, gsize n);
void judge_look_closer (
    Judge *self, Result *result, gsize i, double re, double im, double bound, AnswerFlags flags);
void judge_begin_group (Judge *self);
gboolean judge_repeats (const Judge *self, const Problem *p, gsize i, gsize n);
void judge_run (Judge *self, Problem *p);
void judge_clear (Judge *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Judge, judge_clear)

/* Gives the answer for element @i of the result. */
INLINE void
expect (Judge *self, gsize i, Answer answer)
{
  for (Result *result = &self->results[self->n_judged]; result < &self->results[self->n_results];
       result++)
    if (i - result->first < result->data.n)
      {
        Stored got = stored_at (&result->data, i - result->first);
        double scale = 1 / MAX (answer.bound, DBL_MIN);
        double re = ((got.re - answer.value.re) - answer.value.re_low) * scale;
        double im = ((got.im - answer.value.im) - answer.value.im_low) * scale;
        double earlier = (answer.flags & ANSWER_SHARES_BOUND) != 0 ? result->squared_error : 0;

        result->squared_error = earlier + re * re + im * im;
        if (G_UNLIKELY (!(result->squared_error <= 1)))
          judge_look_closer (self, result, i, answer.value.re, answer.value.im, answer.bound,
                             answer.flags);
      }
}

/* A compensated sum, whose own error is far below ε of a double at any length. */
typedef struct
{
  Stored sum;
  double magnitudes;
} Total;

INLINE void
add_part (double *sum, double *low, double term, double term_low)
{
  double next = *sum + term;
  double taken = next - *sum;

  *low += ((*sum - (next - taken)) + (term - taken)) + term_low;
  *sum = next;
}

INLINE void
total_add (Total *total, Dtype t, Stored term)
{
  add_part (&total->sum.re, &total->sum.re_low, term.re, term.re_low);
  if (is_complex (t))
    add_part (&total->sum.im, &total->sum.im_low, term.im, term.im_low);
  total->magnitudes +=
      is_complex (t) ? sqrt (term.re * term.re + term.im * term.im) : fabs (term.re);
}

/* The bound is @n_epsilons times ε times the sum of the terms' magnitudes. */
INLINE Answer
total_answer (const Total *total, Dtype t, double n_epsilons)
{
  return (Answer){ total->sum, n_epsilons * epsilon (t) * total->magnitudes };
}
