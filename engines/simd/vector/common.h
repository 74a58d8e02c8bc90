/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* What the loops of several kernels share. */

#include "machine.h"

/* How many lanes of @out come before a vector's boundary. */
INLINE size_t
count_unaligned (const Real *out)
{
  return (-(uintptr_t) out % SIMD_WIDTH) / sizeof (Real);
}

INLINE void
store_either (Real *to, Vector v, bool stream)
{
  if (stream)
    store_streaming (to, v);
  else
    store (to, v);
}

/* Sets the lanes of @out from @begin to before @end, in order. @expression gives the `count` of
 * them that start at lane `i`; no vector splits a complex number. A long run is stored aligned,
 * and past the caches if @stream, unless the boundaries of vectors lie inside its numbers. */
#define FILL(out, begin, end, parts, stream, expression)                            \
  do                                                                                \
    {                                                                               \
      size_t i = (begin);                                                           \
      size_t count = count_unaligned ((out) + i);                                   \
      const size_t end_ = (end);                                                    \
      const bool aligns_ = end_ - i >= (size_t) 16 * LANES && count % (parts) == 0; \
                                                                                    \
      if (aligns_ && count > 0)                                                     \
        {                                                                           \
          store_first ((out) + i, expression, count);                               \
          i += count;                                                               \
        }                                                                           \
      count = LANES;                                                                \
      if (aligns_ && (stream))                                                      \
        {                                                                           \
          for (; i + LANES <= end_; i += LANES)                                     \
            store_streaming ((out) + i, expression);                                \
          finish_streaming ();                                                      \
        }                                                                           \
      _Pragma ("GCC unroll 2") for (; i + LANES <= end_; i += LANES)                \
          store ((out) + i, expression);                                            \
      count = (end_ - i) % LANES;                                                   \
      if (count > 0)                                                                \
        store_first ((out) + i, expression, count);                                 \
    }                                                                               \
  while (0)

#define LANE_REAL_PART(i, unused) (i & ~1)
#define LANE_IMAGINARY_PART(i, unused) (i | 1)

INLINE Vector
multiply_complex_lanes (Vector x, Vector y)
{
  Vector crossed = SHUFFLE (x, x, LANE_XOR, 1) * SHUFFLE (y, y, LANE_IMAGINARY_PART, 0);
  Ints real_signs = (Ints) splat_complex (-(Real) 0, 0);

  return multiply_add (x, SHUFFLE (y, y, LANE_REAL_PART, 0),
                       (Vector) ((Ints) crossed ^ real_signs));
}

/* Both give NaN if either argument is. */
INLINE Vector
minimum (Vector a, Vector b)
{
  return choose ((a < b) | is_nan (a), a, b);
}

INLINE Vector
maximum (Vector a, Vector b)
{
  return choose (is_nan (a), a, larger (a, b));
}

/* A complex number in each lane. */
typedef struct
{
  Vector re;
  Vector im;
} Parts;

#define LANE_OF_PART(i, part) (2 * i + (part))
#define LANE_OF_HALF(i, half) (i / 2 + i % 2 * LANES + (half) *LANES / 2)

/* Reads @count complex numbers, at most LANES. The other lanes are 0. */
INLINE Parts
load_parts (const Real *from, size_t count)
{
  Vector low = load_first (from, least (2 * count, LANES));
  Vector high = 2 * count > LANES ? load_first (from + LANES, 2 * count - LANES) : splat (0);

  return (Parts){ SHUFFLE (low, high, LANE_OF_PART, 0), SHUFFLE (low, high, LANE_OF_PART, 1) };
}

/* Writes @count lanes, at most LANES. */
INLINE void
store_some (Real *to, Vector v, size_t count)
{
  if (count == LANES)
    store (to, v);
  else
    store_first (to, v, count);
}

INLINE void
store_parts (Real *to, Parts z, size_t count)
{
  store_some (to, SHUFFLE (z.re, z.im, LANE_OF_HALF, 0), least (2 * count, LANES));
  if (2 * count > LANES)
    store_some (to + LANES, SHUFFLE (z.re, z.im, LANE_OF_HALF, 1), 2 * count - LANES);
}

#define LANE_OF_LOW_BLOCKS(i, width) (i & (width) ? i - (width) + LANES : i)
#define LANE_OF_HIGH_BLOCKS(i, width) (i & (width) ? i + LANES : i + (width))

/* Swaps the off-diagonal blocks of @width lanes in each pair of vectors that are as far apart. */
#define SWAP_BLOCKS(rows, parts, width)                                                          \
  _Pragma ("GCC unroll 16") for (size_t k = 0; k < LANES; k++) if (k < LANES / (parts) &&        \
                                                                   (width) >= (parts) &&         \
                                                                   (k & (width) / (parts)) == 0) \
  {                                                                                              \
    Vector first = (rows)[k];                                                                    \
    Vector second = (rows)[k + (width) / (parts)];                                               \
                                                                                                 \
    (rows)[k] = SHUFFLE (first, second, LANE_OF_LOW_BLOCKS, width);                              \
    (rows)[k + (width) / (parts)] = SHUFFLE (first, second, LANE_OF_HIGH_BLOCKS, width);         \
  }

/* Transposes a square of numbers in registers: LANES / @parts vectors, of as many numbers each. */
INLINE void
transpose_square (Vector *rows, size_t parts)
{
  SWAP_BLOCKS (rows, parts, 1)
#if LANES > 2
  SWAP_BLOCKS (rows, parts, 2)
#endif
#if LANES > 4
  SWAP_BLOCKS (rows, parts, 4)
#endif
#if LANES > 8
  SWAP_BLOCKS (rows, parts, 8)
#endif
}

/* Kahan's sum in each lane: within ε of the terms' magnitudes, however many they are. */
typedef struct
{
  Vector sum;
  Vector lost;
} Total;

INLINE void
total_add (Total *total, Vector term)
{
  Vector corrected = term + total->lost;
  Vector sum = total->sum + corrected;
  Vector lost = corrected - (sum - total->sum);

  /* What is lost from an infinite sum is NaN, and must not spoil it. */
  total->lost = keep (is_finite (lost), lost);
  total->sum = sum;
}

INLINE SimdNumber
add_lanes (Vector v, size_t parts)
{
#if LANES > 8
  v += SHUFFLE (v, v, LANE_XOR, 8);
#endif
#if LANES > 4
  v += SHUFFLE (v, v, LANE_XOR, 4);
#endif
#if LANES > 2
  v += SHUFFLE (v, v, LANE_XOR, 2);
#endif

  return parts == 2 ? (SimdNumber){ v[0], v[1] } : (SimdNumber){ (double) v[0] + v[1], 0 };
}
