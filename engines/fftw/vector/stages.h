/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* A forward transform in each lane, by decimation in time and in place. The points start in the
 * plan's order and end in their own. The stages run depth first, so that all but the last few work
 * in the first cache. The error grows with the logarithm of the length. */

#include "../../simd/vector/common.h"
#include "../lanes.h"

#define FIRST_CACHE_POINTS (16384 / sizeof (Parts))

INLINE Parts
plus (Parts a, Parts b)
{
  return (Parts){ a.re + b.re, a.im + b.im };
}

INLINE Parts
minus (Parts a, Parts b)
{
  return (Parts){ a.re - b.re, a.im - b.im };
}

INLINE Parts
conjugate (Parts a)
{
  return (Parts){ a.re, -a.im };
}

INLINE Parts
times (Parts a, Parts b)
{
  return (Parts){ a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
}

INLINE Parts
turn (Parts a, Complex root)
{
  return times (a, (Parts){ splat (root.re), splat (root.im) });
}

/* Times −i. */
INLINE Parts
quarter_turn (Parts a)
{
  return (Parts){ a.im, -a.re };
}

INLINE void
butterfly_2 (Parts *a, Parts *b)
{
  Parts difference = minus (*a, *b);

  *a = plus (*a, *b);
  *b = difference;
}

/* Its points lie @step apart. */
INLINE void
butterfly_4 (Parts *v, size_t step)
{
  Parts even_sum = plus (v[0], v[2 * step]);
  Parts even_difference = minus (v[0], v[2 * step]);
  Parts odd_sum = plus (v[step], v[3 * step]);
  Parts odd_difference = quarter_turn (minus (v[step], v[3 * step]));

  v[0] = plus (even_sum, odd_sum);
  v[step] = plus (even_difference, odd_difference);
  v[2 * step] = minus (even_sum, odd_sum);
  v[3 * step] = minus (even_difference, odd_difference);
}

INLINE Parts
eighth_turn (Parts a)
{
  return (Parts){ (a.re + a.im) * (Real) M_SQRT1_2, (a.im - a.re) * (Real) M_SQRT1_2 };
}

INLINE void
butterfly_8 (Parts *v, Parts *out, size_t step)
{
  butterfly_4 (v, 2);
  butterfly_4 (v + 1, 2);
  v[3] = eighth_turn (v[3]);
  v[5] = quarter_turn (v[5]);
  v[7] = quarter_turn (eighth_turn (v[7]));

#pragma GCC unroll 4
  for (size_t k = 0; k < 4; k++)
    {
      out[k * step] = plus (v[2 * k], v[2 * k + 1]);
      out[(k + 4) * step] = minus (v[2 * k], v[2 * k + 1]);
    }
}

/* Points q and radix − q meet conjugate roots, so their sum and difference halve the work. */
INLINE void
butterfly_odd (Parts *v, size_t radix, const Complex *roots, Parts *out, size_t step)
{
  Parts total = v[0];

#pragma GCC unroll 3
  for (size_t q = 1; q <= radix / 2; q++)
    {
      butterfly_2 (&v[q], &v[radix - q]);
      total = plus (total, v[q]);
    }
  out[0] = total;

#pragma GCC unroll 3
  for (size_t k = 1; k <= radix / 2; k++)
    {
      Parts even = { v[0].re + v[1].re * roots[k].re, v[0].im + v[1].im * roots[k].re };
      Parts odd = { v[radix - 1].re * roots[k].im, v[radix - 1].im * roots[k].im };

#pragma GCC unroll 3
      for (size_t q = 2, power = k; q <= radix / 2; q++)
        {
          power += power + k < radix ? k : k - radix;
          even.re += v[q].re * roots[power].re;
          even.im += v[q].im * roots[power].re;
          odd.re += v[radix - q].re * roots[power].im;
          odd.im += v[radix - q].im * roots[power].im;
        }

      out[k * step] = minus (even, quarter_turn (odd));
      out[(radix - k) * step] = plus (even, quarter_turn (odd));
    }
}

INLINE void
butterfly (Parts *x, size_t step, size_t radix, const Complex *twiddles, const Complex *roots)
{
  Parts v[MAX_RADIX];

  v[0] = x[0];
#pragma GCC unroll 8
  for (size_t q = 1; q < radix; q++)
    v[q] = twiddles != NULL ? turn (x[q * step], twiddles[q - 1]) : x[q * step];

  if (radix % 2 == 1)
    butterfly_odd (v, radix, roots, x, step);
  else if (radix == 8)
    butterfly_8 (v, x, step);
  else
    {
      if (radix == 4)
        butterfly_4 (v, 1);
      else
        butterfly_2 (&v[0], &v[1]);

#pragma GCC unroll 4
      for (size_t q = 0; q < radix; q++)
        x[q * step] = v[q];
    }
}

INLINE void
run_stage_of (const Stage *stage, size_t radix, Parts *x, const Parts *end)
{
  const Complex *twiddles = stage->twiddles;
  size_t length = stage->length;
  Complex roots[MAX_RADIX];

  memcpy (roots, twiddles + (radix - 1) * length, radix * sizeof (Complex));

  for (; x < end; x += radix * length)
    {
      butterfly (x, length, radix, NULL, roots);
      for (size_t k = 1; k < length; k++)
        butterfly (x + k, length, radix, &twiddles[k * (radix - 1)], roots);
    }
}

static void
run_stage (const Stage *stage, Parts *x, const Parts *end)
{
  switch (stage->radix)
    {
#define CASE(radix)                      \
  case radix:                            \
    run_stage_of (stage, radix, x, end); \
    break;
      CASE (2)
      CASE (3)
      CASE (4)
      CASE (5)
      CASE (7)
      CASE (8)
#undef CASE
    default:
      run_stage_of (stage, least (stage->radix | 1, MAX_RADIX), x, end);
    }
}

static void
/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than there are stages. */
run_stages_from (const Stage *stage, const Stage *last, Parts *x)
{
  size_t size = stage->radix * stage->length;

  if (size > FIRST_CACHE_POINTS)
    for (size_t q = 0; q < stage->radix; q++)
      run_stages_from (stage + 1, last, x + q * stage->length);
  else
    for (; last > stage; last--)
      run_stage (last, x, x + size);

  run_stage (stage, x, x + size);
}

static void
run_stages (const LanePlan *plan, gpointer buffer)
{
  if (plan->n_stages > 0)
    run_stages_from (plan->stages, plan->stages + plan->n_stages - 1, buffer);
}
