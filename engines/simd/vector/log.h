/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* With x = 2ᵉ(1 + f) and 1 + f between √½ and √2, log x = e·log 2 + 2·artanh s for s = f/(2 + f).
 * As |s| < 0.172, the series of artanh is short. The relative error is below 2ε. */

#include "common.h"

#define FRACTION_BITS (BY_PRECISION (FLT_MANT_DIG, DBL_MANT_DIG) - 1)
#define EXPONENT_BIAS (BY_PRECISION (FLT_MAX_EXP, DBL_MAX_EXP) - 1)
#define SMALLEST_NORMAL BY_PRECISION (FLT_MIN, DBL_MIN)
#define LARGEST_FINITE BY_PRECISION (FLT_MAX, DBL_MAX)
/* From here on, the last bit of a number is worth 1. */
#define FIRST_WHOLE ((Real) ((Word) 1 << FRACTION_BITS))
#define SERIES_TERMS BY_PRECISION (4, 10)

/* 2/3 + 2z/5 + 2z²/7 + …, as two chains that run side by side. */
INLINE Vector
sum_series (Vector z)
{
  Vector square = z * z;
  Vector even = splat ((Real) 2 / (2 * SERIES_TERMS - 1));
  Vector odd = splat ((Real) 2 / (2 * SERIES_TERMS + 1));

#pragma GCC unroll 4
  for (int k = SERIES_TERMS - 2; k > 0; k -= 2)
    {
      even = multiply_add (even, square, splat ((Real) 2 / (Real) (2 * k - 1)));
      odd = multiply_add (odd, square, splat ((Real) 2 / (Real) (2 * k + 1)));
    }

  return multiply_add (odd, z, even);
}

/* The logarithm of x/2ˢʰⁱᶠᵗ, for positive, normal @x. */
INLINE Vector
log_normal (Vector x, Vector shift)
{
  Words lowest = (Words) splat ((Real) M_SQRT1_2);
  Words bits = (Words) x + ((Words) splat (1) - lowest);
  Vector biased = (Vector) ((bits >> FRACTION_BITS) | (Words) splat (FIRST_WHOLE));
  Vector e = biased - (shift + (FIRST_WHOLE + EXPONENT_BIAS));
  Vector f = (Vector) ((bits & (((Word) 1 << FRACTION_BITS) - 1)) + lowest) - 1;
  Vector s = f / (f + 2);
  Vector z = s * s;
  Vector series = sum_series (z);

  /* 2s = f − sf, and f is exact, so the rounding of s touches only the smaller term. */
  return multiply_add (e, splat ((Real) M_LN2), multiply_add (s, multiply_add (series, z, -f), f));
}

__attribute__ ((noinline)) static Vector
log_any (Vector x)
{
  Ints is_tiny = x < SMALLEST_NORMAL;
  Vector result =
      log_normal (choose (is_tiny, x * FIRST_WHOLE, x), keep (is_tiny, splat (FRACTION_BITS)));

  result = choose (x <= LARGEST_FINITE, result, x);
  result = choose (x < 0, splat (NAN), result);
  return choose (x == 0, splat (-INFINITY), result);
}

INLINE Vector
log_lanes (Vector x)
{
  if (__builtin_expect (any (~((x >= SMALLEST_NORMAL) & (x <= LARGEST_FINITE))), false))
    return log_any (x);

  return log_normal (x, splat (0));
}

static void
log_real (const SimdSpan *span, size_t n)
{
  const Real *x = span->x;
  Real *out = span->out;
  Vector lowest = splat ((Real) span->a);

  FILL (out, 0, n, 1, span->stream, log_lanes (larger (lowest, load_first (x + i, count))));
}
