/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* A tile of points, at most 4 KiB an axis, stays in the first cache while each point of the task
 * visits it. 1/r is the processor's estimate, refined to 3ε. That gives no finite sum for points
 * that coincide or are out of its range, and such a visit is done again with a root and a division.
 * Pairs whose squared distance overflows or underflows are taken one by one, without squaring.
 * A visit adds at most 64 terms in a row and joins a compensated total: the error is below 52ε. */

#include "common.h"

#define PAIRS_VECTORS 4
#define PAIRS_STEP ((size_t) PAIRS_VECTORS * LANES)
#define PAIRS_TILE ((SIMD_WIDTH > 32 ? 16 : 32) * PAIRS_STEP)

#define MIN_SQUARE BY_PRECISION (FLT_MIN, DBL_MIN)
#define MAX_SQUARE BY_PRECISION (FLT_MAX, DBL_MAX)

/* One point, in every lane, and the points that it visits. */
typedef struct
{
  Vector position[3];
  Vector weight;
  const Real *axes[3];
  const Real *weights;
} Point;

static void
transpose_points (const SimdPoints *points, const void *rows, size_t n)
{
  Real *axes = points->axes;
  const Real *from = rows;

  for (size_t i = 0; i < n; i++)
    for (size_t axis = 0; axis < 3; axis++)
      axes[axis * points->stride + i] = from[3 * i + axis];
}

INLINE Vector
squared_distances (const Point *v, size_t j, size_t count)
{
  Vector x = v->position[0] - load_first (v->axes[0] + j, count);
  Vector y = v->position[1] - load_first (v->axes[1] + j, count);
  Vector z = v->position[2] - load_first (v->axes[2] + j, count);

  return multiply_add (x, x, multiply_add (y, y, z * z));
}

/* What to multiply @estimate by to get ROOT_SCALE/√@squared. The estimate is squared first, so that
 * it overflows where @squared is too small to have kept its digits. */
#define ROOT_SCALE BY_PRECISION (2, 1)

INLINE Vector
root_correction (Vector squared, Vector estimate)
{
#if SIMD_PRECISION == 32
  return multiply_add (-(estimate * estimate), squared, splat (3));
#else
  /* The series of 1/√(1 − e). */
  Vector e = multiply_add (-(estimate * estimate), squared, splat (1));
  Vector series = multiply_add (e, splat (35.0 / 128), splat (5.0 / 16));

  series = multiply_add (e, series, splat (3.0 / 8));
  series = multiply_add (e, series, splat (1.0 / 2));
  return multiply_add (e, series, splat (1));
#endif
}

INLINE void
measure_step (const Point *v, size_t j, Vector squared[PAIRS_VECTORS])
{
#pragma GCC unroll 4
  for (size_t k = 0; k < PAIRS_VECTORS; k++)
    squared[k] = squared_distances (v, j + k * LANES, LANES);
}

/* The run is a whole number of steps. Each finds the distances for the next, so that the two long
 * chains of operations overlap. */
INLINE Vector
visit_quickly (const Point *v, size_t begin, size_t end, bool is_weighted)
{
  Vector sums[PAIRS_VECTORS] = { 0 };
  Vector squared[PAIRS_VECTORS];
  Vector farthest = splat (0);

  measure_step (v, begin, squared);
  for (size_t j = begin; j < end; j += PAIRS_STEP)
    {
#pragma GCC unroll 4
      for (size_t k = 0; k < PAIRS_VECTORS; k++)
        {
          Vector estimate = estimate_inverse_root (squared[k]);
          Vector term = is_weighted ? estimate * load (v->weights + j + k * LANES) : estimate;

          sums[k] = multiply_add (term, root_correction (squared[k], estimate), sums[k]);
          if (SIMD_PRECISION == 64)
            farthest = larger (farthest, squared[k]);
        }

      if (j + PAIRS_STEP == end)
        break;
      measure_step (v, j + PAIRS_STEP, squared);
    }

#pragma GCC unroll 4
  for (size_t k = 1; k < PAIRS_VECTORS; k++)
    sums[0] += sums[k];

  return choose (farthest > FLT_MAX, splat (NAN), sums[0] * (v->weight / ROOT_SCALE));
}

INLINE Ints
is_out_of_range (Vector squared)
{
  return (squared < MIN_SQUARE) | (squared > MAX_SQUARE);
}

/* The pairs that visit_exactly () leaves out. */
__attribute__ ((noinline, cold)) static Real
visit_out_of_range (const Point *v, size_t begin, size_t end)
{
  long double sum = 0;

  for (size_t j = begin; j < end; j += LANES)
    {
      size_t count = least (end - j, LANES);
      Ints is_apart = { 0 };
      Ints is_wanted;

      for (size_t axis = 0; axis < 3; axis++)
        is_apart |= v->position[axis] != load_first (v->axes[axis] + j, count);

      is_wanted =
          is_apart & first_lanes (count) & is_out_of_range (squared_distances (v, j, count));
      if (!any (is_wanted))
        continue;

      for (size_t i = 0; i < count; i++)
        if (is_wanted[i])
          {
            double r = 0;

            for (size_t axis = 0; axis < 3; axis++)
              r = hypot (r, (double) v->position[axis][0] - v->axes[axis][j + i]);
            sum += (double) v->weight[0] * (v->weights != NULL ? v->weights[j + i] : 1) / r;
          }
    }

  return (Real) sum;
}

INLINE Vector
visit_exactly (const Point *v, size_t begin, size_t end)
{
  Vector sums[2] = { 0 };
  Ints is_left_out = { 0 };

  for (size_t j = begin; j < end; j += LANES)
    {
      size_t count = least (end - j, LANES);
      Vector squared = squared_distances (v, j, count);
      Vector weight =
          v->weights != NULL ? v->weight * load_first (v->weights + j, count) : v->weight;
      Ints is_odd = is_out_of_range (squared) & first_lanes (count);
      Vector sum = sums[0] + keep (is_odd ^ first_lanes (count), weight / square_root (squared));

      is_left_out |= is_odd;
      sums[0] = sums[1];
      sums[1] = sum;
    }

  if (any (is_left_out))
    {
      /* A copy, so that the point itself can stay in registers. */
      Point copy = *v;

      sums[0] += (Vector){ visit_out_of_range (&copy, begin, end) };
    }

  return sums[0] + sums[1];
}

INLINE Vector
visit (const Point *v, size_t begin, size_t end)
{
  size_t even_end = end - (end - begin) % PAIRS_STEP;
  Vector sum;

  if (even_end == begin)
    return visit_exactly (v, begin, end);

  sum = v->weights != NULL ? visit_quickly (v, begin, even_end, true)
                           : visit_quickly (v, begin, even_end, false);

  return any (~is_finite (sum)) ? visit_exactly (v, begin, end)
                                : sum + visit_exactly (v, even_end, end);
}

static double
potential (const SimdPoints *points, size_t begin, size_t end, size_t first, size_t last)
{
  Point v = { .weights = points->weights };
  Total total = { 0 };

  for (size_t axis = 0; axis < 3; axis++)
    v.axes[axis] = (const Real *) points->axes + axis * points->stride;

  for (size_t tile = first; tile < last; tile += PAIRS_TILE)
    for (size_t i = begin > tile ? begin : tile + 1; i < end; i++)
      {
#pragma GCC unroll 3
        for (size_t axis = 0; axis < 3; axis++)
          v.position[axis] = splat (v.axes[axis][i]);
        v.weight = splat (v.weights != NULL ? v.weights[i] : 1);

        total_add (&total, visit (&v, tile, least (tile + PAIRS_TILE, i)));
      }

  return add_lanes (total.sum, 1).re;
}
