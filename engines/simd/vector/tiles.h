/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Moves an expression's values between arrays and tiles, and reduces tiles. */

#include "common.h"

static void
gather (void *out, const SimdGrid *from)
{
  size_t n = from->n_columns;

  for (size_t row = 0; row < from->n_rows; row++)
    {
      const Real *x = (const Real *) from->data + row * from->row_step;
      Real *to = (Real *) out + row * n;
      size_t i = 0;

      if (from->column_step == 0)
        for (; i < n; i += LANES)
          store (to + i, splat (*x));
      else if (from->column_step == 1)
        for (; i < n; i += LANES)
          store (to + i, load_first (x + i, least (n - i, LANES)));
      else
        /* A part of complex numbers. With the last, a vector would pass the array's end. */
        for (; i + LANES < n; i += LANES)
          store (to + i, load_parts (x + 2 * i, LANES).re);

      if (i < n)
        {
          size_t count = 2 * (n - i) - 1;
          Vector low = load_first (x + 2 * i, least (count, LANES));
          Vector high = count > LANES ? load_first (x + 2 * i + LANES, count - LANES) : low;

          store (to + i, SHUFFLE (low, high, LANE_OF_PART, 0));
        }
    }
}

INLINE Vector
load_values (SimdValues values, size_t i, size_t count)
{
  return load_first ((const Real *) values.data + (i & values.mask), count);
}

static void
store_complex (Real *out, SimdValues re, SimdValues im, size_t n, bool stream)
{
  size_t i = 0;

  stream &= count_unaligned (out) == 0;

  for (; i + LANES <= n; i += LANES)
    {
      Parts z = { load_values (re, i, LANES), load_values (im, i, LANES) };

      store_either (out + 2 * i, SHUFFLE (z.re, z.im, LANE_OF_HALF, 0), stream);
      store_either (out + 2 * i + LANES, SHUFFLE (z.re, z.im, LANE_OF_HALF, 1), stream);
    }

  if (i < n)
    store_parts (out + 2 * i, (Parts){ load_values (re, i, n - i), load_values (im, i, n - i) },
                 n - i);
}

static void
store_tile (void *data, const SimdValues *re, const SimdValues *im, size_t n, bool stream)
{
  SimdValues values = *re;
  Real *out = data;
  size_t i = 0;

  if (im != NULL)
    {
      store_complex (out, values, *im, n, stream);
      return;
    }

  if (stream)
    {
      i = least (count_unaligned (out), n);
      if (i > 0)
        store_first (out, load_values (values, 0, i), i);
      for (; i + LANES <= n; i += LANES)
        store_streaming (out + i, load_values (values, i, LANES));
    }

  for (; i + LANES <= n; i += LANES)
    store (out + i, load_values (values, i, LANES));
  if (i < n)
    store_first (out + i, load_values (values, i, n - i), n - i);
}

static void
finish_tiles (void)
{
  finish_streaming ();
}

static void
splat_value (void *out, double value)
{
  store (out, splat ((Real) value));
}

static void
carry (void *totals, void *lost, void *terms, size_t n)
{
  for (size_t i = 0; i < n; i += LANES)
    {
      Total total = { load ((Real *) totals + i), load ((Real *) lost + i) };

      total_add (&total, load ((Real *) terms + i));
      store ((Real *) totals + i, total.sum);
      store ((Real *) lost + i, total.lost);
      store ((Real *) terms + i, splat (0));
    }
}

INLINE Vector
combine (SimdFold fold, Vector a, Vector b)
{
  return fold == SIMD_FOLD_SUM ? a + b : fold == SIMD_FOLD_MAX ? maximum (a, b) : minimum (a, b);
}

INLINE Vector
get_identity (SimdFold fold)
{
  return splat (fold == SIMD_FOLD_SUM ? 0 : fold == SIMD_FOLD_MAX ? -INFINITY : INFINITY);
}

INLINE Real
fold_lanes (SimdFold fold, Vector v)
{
#if LANES > 8
  v = combine (fold, v, SHUFFLE (v, v, LANE_XOR, 8));
#endif
#if LANES > 4
  v = combine (fold, v, SHUFFLE (v, v, LANE_XOR, 4));
#endif
#if LANES > 2
  v = combine (fold, v, SHUFFLE (v, v, LANE_XOR, 2));
#endif

  return combine (fold, v, SHUFFLE (v, v, LANE_XOR, 1))[0];
}

/* A row is no longer than a tile, so with four sums a term meets at most 32 roundings. */
INLINE void
fold_rows_by (SimdFold fold, SimdGrid from, Real *out, size_t step)
{
  const Vector identity = get_identity (fold);
  size_t n = from.n_columns;

  for (size_t row = 0; row < from.n_rows; row++)
    {
      const Real *x = (const Real *) from.data + row * n;
      Vector v[4] = { identity, identity, identity, identity };
      size_t i = 0;

      for (; i + (size_t) 4 * LANES <= n; i += (size_t) 4 * LANES)
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++)
          v[k] = combine (fold, v[k], load (x + i + k * LANES));
      if (i > 0)
        v[0] = combine (fold, combine (fold, v[0], v[1]), combine (fold, v[2], v[3]));

      for (; i + LANES <= n; i += LANES)
        v[0] = combine (fold, v[0], load (x + i));
      if (i < n)
        v[0] =
            combine (fold, v[0], choose (first_lanes (n - i), load_first (x + i, n - i), identity));

      out[row * step] = fold_lanes (fold, v[0]);
    }
}

static void
fold_rows (SimdFold fold, const SimdGrid *from, void *out, size_t step)
{
  if (fold == SIMD_FOLD_SUM)
    fold_rows_by (SIMD_FOLD_SUM, *from, out, step);
  else if (fold == SIMD_FOLD_MAX)
    fold_rows_by (SIMD_FOLD_MAX, *from, out, step);
  else
    fold_rows_by (SIMD_FOLD_MIN, *from, out, step);
}

static void
fold_columns (SimdFold fold, const SimdGrid *from, void *out, size_t step)
{
  for (size_t i = 0; i < from->n_columns; i += LANES)
    {
      const Real *x = (const Real *) from->data + i;
      size_t count = least (from->n_columns - i, LANES);
      Total total = { load_first (x, count) };

      for (size_t row = 1; row < from->n_rows; row++)
        if (fold == SIMD_FOLD_SUM)
          total_add (&total, load_first (x + row * from->n_columns, count));
        else
          total.sum = combine (fold, total.sum, load_first (x + row * from->n_columns, count));

      if (step == 1)
        store_some ((Real *) out + i, total.sum, count);
      else
        for (size_t k = 0; k < count; k++)
          ((Real *) out)[(i + k) * step] = total.sum[k];
    }
}
