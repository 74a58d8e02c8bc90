/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* libmvec's tanh reads a table lane by lane, which takes several times as long as this. */

#include "common.h"

/* eˣ − 1, for x from 0 to 40. With x = k·ln 2 + r, it is 2ᵏ·(eʳ − 1) + (2ᵏ − 1). */
INLINE Vector
grow (Vector x)
{
  static const Real series[] = {
#if SIMD_PRECISION == 64
    1. / 6227020800,
    1. / 479001600,
    1. / 39916800,
    1. / 3628800,
    1. / 362880,
    1. / 40320,
#endif
    (Real) (1. / 5040),
    (Real) (1. / 720),
    (Real) (1. / 120),
    (Real) (1. / 24),
    (Real) (1. / 6),
    (Real) 0.5,
  };
  /* Adding this rounds to a whole number, and leaves 2ᵏ's exponent in the low bits. */
  const Vector rounder = splat (BY_PRECISION (0x1.8p23F + 127, 0x1.8p52 + 1023));
  Vector biased = multiply_add (x, splat ((Real) M_LOG2E), rounder);
  Vector k = biased - rounder;
  Vector power = (Vector) ((Words) biased << BY_PRECISION (23, 52));
  /* ln 2 is in two parts, of which the first has exact multiples. */
  Vector r = multiply_add (k, splat (-0x1.62e4p-1F), x);
  Vector sum = splat (series[0]);

  r = multiply_add (k, splat ((Real) -1.4286068203094172321e-6), r);
#pragma GCC unroll 12
  for (size_t i = 1; i < sizeof series / sizeof *series; i++)
    sum = multiply_add (sum, r, splat (series[i]));

  return multiply_add (power, multiply_add (sum, r * r, r), power - 1);
}

/* tanh |x|, which rounds to 1 long before 20. */
INLINE Vector
magnitude_of_tanh (Vector magnitude)
{
  Vector t = grow (-2 * larger (splat (-20), -magnitude));

  return t / (t + 2);
}
