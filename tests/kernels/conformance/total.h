/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A compensated sum, whose own error is far below ε of a double at any length. */

#pragma once

#include "trial.h"

typedef struct
{
  Value sum;
  Value lost;
  double magnitudes;
} Total;

static inline void
add_part (long double *sum, long double *lost, long double term)
{
  long double next = *sum + term;

  if (isfinite (next))
    *lost += fabsl (*sum) >= fabsl (term) ? (*sum - next) + term : (term - next) + *sum;
  *sum = next;
}

static inline void
total_add (Total *total, Value term)
{
  add_part (&total->sum.re, &total->lost.re, term.re);
  if (term.im != 0)
    add_part (&total->sum.im, &total->lost.im, term.im);
  total->magnitudes += magnitude (term);
}

/* The bound is @factor times the sum of the terms' magnitudes. */
static inline Answer
total_answer (const Total *total, double factor)
{
  return (Answer){ plus (total->sum, total->lost), factor * total->magnitudes };
}
