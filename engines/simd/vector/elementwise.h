/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* One pass that reads each input and writes the output once. A real result has at most two
 * roundings, and a complex product at most three in each part. */

#include "common.h"

INLINE void
axpb (const SimdSpan *span, size_t n, size_t parts)
{
  const Real *x = span->x;
  Real *out = span->out;
  Vector a = splat ((Real) span->a);
  Vector b = splat_complex ((Real) span->b, parts == 2 ? 0 : (Real) span->b);

  FILL (out, 0, n * parts, parts, span->stream, multiply_add (a, load_first (x + i, count), b));
}

static void
axpb_real (const SimdSpan *span, size_t n)
{
  axpb (span, n, 1);
}

static void
axpb_complex (const SimdSpan *span, size_t n)
{
  axpb (span, n, 2);
}

static void
axpy_real (const SimdSpan *span, size_t n)
{
  const Real *x = span->x;
  Real *y = span->out;
  Vector a = splat ((Real) span->a);

  FILL (y, 0, n, 1, false, multiply_add (a, load_first (x + i, count), load_first (y + i, count)));
}

static void
axpy_complex (const SimdSpan *span, size_t n)
{
  axpy_real (span, 2 * n);
}

static void
multiply_real (const SimdSpan *span, size_t n)
{
  const Real *y = span->y;

  for (size_t start = 0; start < n; start += span->period)
    {
      const Real *x = (const Real *) span->x + start;
      Real *out = (Real *) span->out + start;

      FILL (out, 0, least (span->period, n - start), 1, span->stream,
            load_first (x + i, count) * load_first (y + i, count));
    }
}

static void
multiply_complex (const SimdSpan *span, size_t n)
{
  const Real *y = span->y;

  for (size_t start = 0; start < n; start += span->period)
    {
      const Real *x = (const Real *) span->x + 2 * start;
      Real *out = (Real *) span->out + 2 * start;

      FILL (out, 0, 2 * least (span->period, n - start), 2, span->stream,
            multiply_complex_lanes (load_first (x + i, count), load_first (y + i, count)));
    }
}

#define LANE_HALVED(i, unused) (i / 2)

/* Reads @count numbers, each into two lanes. It may read all the @available ones. */
INLINE Vector
load_doubled (const Real *from, size_t count, size_t available)
{
  Vector v = available >= LANES ? load (from) : load_first (from, count);

  return SHUFFLE (v, v, LANE_HALVED, 0);
}

static void
multiply_complex_by_real (const SimdSpan *span, size_t n)
{
  const Real *y = span->y;

  for (size_t start = 0; start < n; start += span->period)
    {
      const Real *x = (const Real *) span->x + 2 * start;
      Real *out = (Real *) span->out + 2 * start;
      size_t length = least (span->period, n - start);

      FILL (out, 0, 2 * length, 2, span->stream,
            load_first (x + i, count) * load_doubled (y + i / 2, count / 2, length - i / 2));
    }
}

static void
abs2_real (const SimdSpan *span, size_t n)
{
  const Real *x = span->x;
  Real *out = span->out;

  FILL (out, 0, n, 1, span->stream, load_first (x + i, count) * load_first (x + i, count));
}

INLINE Vector
load_squared_magnitudes (const Real *from, size_t count)
{
  Parts z = load_parts (from, count);

  return multiply_add (z.re, z.re, z.im * z.im);
}

static void
abs2_complex (const SimdSpan *span, size_t n)
{
  const Real *x = span->x;
  Real *out = span->out;

  FILL (out, 0, n, 1, span->stream, load_squared_magnitudes (x + 2 * i, count));
}
