/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Makes a transform of any kind and length out of the stages, in the plan's scratch space.
 *
 * The m = n/2 pairs of a real line are taken as complex points with the spectrum Z. With
 * E = Z[k] + conj Z[m − k] and O = −i·exp (−2πik/n)·(Z[k] − conj Z[m − k]), term k of the line is
 * (E + O)/2, and term m − k is the conjugate of (E − O)/2. */

#include "stages.h"

static void
convolve_with_chirp (const LanePlan *plan, Parts *work)
{
  Parts *spare = work + plan->buffer_length;

  for (size_t j = 0; j < plan->size; j++)
    spare[plan->order[j]] = j < plan->n_points ? turn (work[j], plan->chirp[j]) : (Parts){ 0 };
  run_stages (plan, spare);

  for (size_t k = 0; k < plan->size; k++)
    work[plan->order[k > 0 ? plan->size - k : 0]] = turn (spare[k], plan->kernel[k]);
  run_stages (plan, work);

  for (size_t k = 0; k < plan->n_points; k++)
    work[k] = turn (work[k], plan->chirp[k]);
}

/* For what has been loaded into the plan's places. */
static void
run_complex (const LanePlan *plan, Parts *work)
{
  if (plan->kind == REAL_FORWARD && plan->roots == NULL)
    for (size_t j = 0; j < plan->n_points; j++)
      work[j].im = splat (0);

  if (plan->chirp != NULL)
    convolve_with_chirp (plan, work);
  else
    run_stages (plan, work);
}

/* Gives twice the terms k and m − k. With the root's negated conjugate, it undoes that. */
INLINE void
unpair (Parts a, Parts b, Complex root, Parts *low, Parts *high)
{
  Parts even = plus (a, conjugate (b));
  Parts odd = quarter_turn (turn (minus (a, conjugate (b)), root));

  *low = plus (even, odd);
  *high = conjugate (minus (even, odd));
}

/* The terms have been loaded into the second buffer. */
static void
place_terms (const LanePlan *plan, Parts *work)
{
  Parts *terms = work + plan->buffer_length;
  size_t m = plan->n_points;
  Parts unused;

  terms[0].im = splat (0);

  if (plan->roots == NULL)
    {
      for (size_t k = 0; k < m; k++)
        work[plan->points[k]] = 2 * k < m ? terms[k] : conjugate (terms[m - k]);
      return;
    }

  terms[m].im = splat (0);
  for (size_t k = 0; k <= m / 2; k++)
    unpair (terms[k], terms[m - k], (Complex){ -plan->roots[k].re, plan->roots[k].im },
            &work[plan->points[k]], k > 0 ? &work[plan->points[m - k]] : &unused);
}

/* Leaves a vector for each real number of the result, in order. Returns the factor that they lack.
 */
static Real
run_transform (const LanePlan *plan, Parts *work)
{
  size_t m = plan->n_points;

  if (plan->kind == REAL_BACKWARD)
    place_terms (plan, work);

  run_complex (plan, work);

  if (plan->kind == REAL_BACKWARD && plan->roots == NULL)
    for (size_t j = 1; j < m; j++)
      ((Vector *) work)[j] = work[j].re;

  if (plan->kind != REAL_FORWARD)
    return 1;

  if (plan->roots == NULL)
    {
      work[0].im = splat (0);
      return 1;
    }

  work[m] = work[0];
  for (size_t k = 0; k <= m / 2; k++)
    unpair (work[k], work[m - k], plan->roots[k], &work[k], &work[m - k]);
  work[0].im = work[m].im = splat (0);
  return (Real) 0.5;
}

INLINE Vector
square (Parts a)
{
  return a.re * a.re + a.im * a.im;
}

/* For a real forward transform. It stores no terms. */
static void
run_to_powers (const LanePlan *plan, Parts *work, Vector *powers)
{
  size_t m = plan->n_points;

  run_complex (plan, work);
  work[m] = work[0];

  for (size_t k = 0; k <= m / 2; k++)
    if (plan->roots == NULL)
      powers[k] = square (work[k]);
    else
      {
        Parts low, high;

        unpair (work[k], work[m - k], plan->roots[k], &low, &high);
        powers[k] = square (low) * (Real) 0.25;
        powers[m - k] = square (high) * (Real) 0.25;
      }
}
