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

/* Coordinates that are 0 or between these differ by 0 or by a number whose square is normal. */
#define MIN_COORDINATE BY_PRECISION (0x1p-39F, 0x1p-458)
#define MAX_COORDINATE BY_PRECISION (0x1p62F, 0x1p510)

INLINE Ints
is_extreme_coordinate (Vector v)
{
  Vector size = larger (v, -v);

  return (size > MAX_COORDINATE) | ((size < MIN_COORDINATE) & (size > 0));
}

static void
transpose_points (SimdPoints *points, const void *rows, size_t n)
{
  Real *axes = points->axes;
  const Real *from = rows;
  size_t even_end = 3 * n - 3 * n % LANES;
  Ints is_extreme = is_extreme_coordinate (load_first (from + even_end, 3 * n % LANES));

  for (size_t i = 0; i < even_end; i += LANES)
    is_extreme |= is_extreme_coordinate (load (from + i));
  points->is_extreme = any (is_extreme);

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

/* The terms whose squared distance is out of range, but for points that coincide. */
INLINE Vector
out_of_range_terms (const Point *v, size_t j, size_t count, Vector squared, Vector weight)
{
  Ints is_wanted = { 0 };
  Vector terms = { 0 };

  for (size_t axis = 0; axis < 3; axis++)
    is_wanted |= v->position[axis] != load_first (v->axes[axis] + j, count);
  is_wanted &= is_out_of_range (squared) & first_lanes (count);

  for (size_t i = 0; i < count && any (is_wanted); i++)
    if (is_wanted[i])
      {
        double r = 0;

        for (size_t axis = 0; axis < 3; axis++)
          r = hypot (r, (double) v->position[axis][0] - v->axes[axis][j + i]);
        terms[i] = (Real) (weight[i] / r);
      }

  return terms;
}

INLINE Vector
exact_terms (const Point *v, size_t j, size_t count, bool is_extreme)
{
  Vector squared = squared_distances (v, j, count);
  Vector weight = v->weights != NULL ? v->weight * load_first (v->weights + j, count) : v->weight;
  Ints is_plain = is_extreme ? ~is_out_of_range (squared) : squared != 0;
  Vector terms = keep (is_plain & first_lanes (count), weight / square_root (squared));

  return is_extreme ? terms + out_of_range_terms (v, j, count, squared, weight) : terms;
}

INLINE Vector
visit_exactly (const Point *v, size_t begin, size_t end, bool is_extreme)
{
  Vector sums[2] = { 0 };

  for (size_t j = begin; j < end; j += LANES)
    {
      Vector sum = sums[0] + exact_terms (v, j, least (end - j, LANES), is_extreme);

      sums[0] = sums[1];
      sums[1] = sum;
    }

  return sums[0] + sums[1];
}

INLINE Vector
visit (const Point *v, size_t begin, size_t end, bool is_extreme)
{
  size_t even_end = end - (end - begin) % PAIRS_STEP;
  Vector sum;

  if (even_end == begin)
    return visit_exactly (v, begin, end, is_extreme);

  sum = v->weights != NULL ? visit_quickly (v, begin, even_end, true)
                           : visit_quickly (v, begin, even_end, false);

  return any (~is_finite (sum)) ? visit_exactly (v, begin, end, is_extreme)
                                : sum + visit_exactly (v, even_end, end, is_extreme);
}

INLINE double
add_pairs (
    const SimdPoints *points, size_t begin, size_t end, size_t first, size_t last, bool is_extreme)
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

        total_add (&total, visit (&v, tile, least (tile + PAIRS_TILE, i), is_extreme));
      }

  return add_lanes (total.sum, 1).re;
}

/* Apart, so that its calls of hypot () cost ordinary points no registers. */
__attribute__ ((noinline)) static double
add_extreme_pairs (const SimdPoints *points, size_t begin, size_t end, size_t first, size_t last)
{
  return add_pairs (points, begin, end, first, last, true);
}

static double
potential (const SimdPoints *points, size_t begin, size_t end, size_t first, size_t last)
{
  return points->is_extreme ? add_extreme_pairs (points, begin, end, first, last)
                            : add_pairs (points, begin, end, first, last, false);
}
