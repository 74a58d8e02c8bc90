/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* One pass that only reads. Four accumulators take 16 vectors each, and then join a compensated
 * total, so a term meets fewer than 32 roundings of ε/2 at any length. */

#include "common.h"

#define REDUCTION_STEP ((size_t) 4 * LANES)
#define REDUCTION_GROUP (16 * REDUCTION_STEP)

typedef enum
{
  TERM_PLAIN,
  TERM_PRODUCT,
  TERM_COMPLEX_PRODUCT,
} Term;

INLINE Vector
add_term (Vector sum, Term term, const Real *x, const Real *y, size_t i, size_t count)
{
  if (term == TERM_PLAIN)
    return sum + load_first (x + i, count);
  if (term == TERM_PRODUCT)
    return multiply_add (load_first (x + i, count), load_first (y + i, count), sum);

  return sum + multiply_complex_lanes (load_first (x + i, count), load_first (y + i, count));
}

INLINE Vector
add_group (Term term, const Real *x, const Real *y, size_t i, size_t end)
{
  Vector sums[4] = { 0 };

  for (; i + REDUCTION_STEP <= end; i += REDUCTION_STEP)
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++)
      sums[k] = add_term (sums[k], term, x, y, i + k * LANES, LANES);

  for (; i + LANES <= end; i += LANES)
    sums[0] = add_term (sums[0], term, x, y, i, LANES);
  if (i < end)
    sums[1] = add_term (sums[1], term, x, y, i, (end - i) % LANES);

  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* Adds half a group from each of two places, since memory serves two streams faster than one. */
INLINE Vector
add_half_groups (const Real *x, const Real *y)
{
  Vector sums[4] = { 0 };

  for (size_t i = 0; i < REDUCTION_GROUP / 2; i += REDUCTION_STEP / 2)
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++)
      sums[k] += load ((k < 2 ? x : y) + i + k % 2 * LANES);

  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

INLINE Vector
add_terms (Term term, const Real *x, const Real *y, size_t n)
{
  size_t half = term == TERM_PLAIN ? n / REDUCTION_GROUP * (REDUCTION_GROUP / 2) : 0;
  Total total = { 0 };

  if (n <= REDUCTION_GROUP)
    return add_group (term, x, y, 0, n);

  for (size_t i = 0; i < half; i += REDUCTION_GROUP / 2)
    total_add (&total, add_half_groups (x + i, x + half + i));
  for (size_t i = 2 * half; i < n; i += REDUCTION_GROUP)
    total_add (&total, add_group (term, x, y, i, least (i + REDUCTION_GROUP, n)));

  return total.sum;
}

static SimdNumber
sum_real (const void *x, const void *y, size_t n)
{
  return add_lanes (add_terms (TERM_PLAIN, x, NULL, n), 1);
}

static SimdNumber
sum_complex (const void *x, const void *y, size_t n)
{
  return add_lanes (add_terms (TERM_PLAIN, x, NULL, 2 * n), 2);
}

static SimdNumber
dot_real (const void *x, const void *y, size_t n)
{
  return add_lanes (add_terms (TERM_PRODUCT, x, y, n), 1);
}

static SimdNumber
dot_complex (const void *x, const void *y, size_t n)
{
  return add_lanes (add_terms (TERM_COMPLEX_PRODUCT, x, y, 2 * n), 2);
}

static SimdNumber
max_real (const void *data, const void *y, size_t n)
{
  const Real *x = data;
  /* Seeing an element twice does no harm, so the last vector overlaps the one before it. */
  Vector best =
      n >= LANES ? load (x + n - LANES) : choose (first_lanes (n), load_first (x, n), splat (*x));
  Ints unordered = is_nan (best);
  size_t i = 0;
  Real result;

  for (; i + REDUCTION_STEP <= n; i += REDUCTION_STEP)
    {
      Vector v[4];

#pragma GCC unroll 4
      for (size_t k = 0; k < 4; k++)
        v[k] = load (x + i + k * LANES);
      unordered |= (is_nan (v[0]) | is_nan (v[1])) | (is_nan (v[2]) | is_nan (v[3]));
      best = larger (best, larger (larger (v[0], v[1]), larger (v[2], v[3])));
    }

  for (; i + LANES < n; i += LANES)
    {
      unordered |= is_nan (load (x + i));
      best = larger (best, load (x + i));
    }

  result = best[0];
#pragma GCC unroll 16
  for (int k = 1; k < LANES; k++)
    result = best[k] > result ? best[k] : result;

  return (SimdNumber){ any (unordered) ? NAN : result, 0 };
}
