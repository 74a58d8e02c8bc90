#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The elementwise kernels on arrays of one shape. A thread takes two vectors of four numbers, and
 * loads both before it stores either. Each byte moves once. Allocations are padded, so the last
 * vector is whole. The logarithm errs by under 2ε·max (1, |result|); GLSL's own may err by 4ε, and
 * has no double form. */

#include "common.glsl"

const uint AXPB = 0, AXPY = 1, MULTIPLY = 2, MULTIPLY_COMPLEX = 3, SCALE_COMPLEX = 4;
const uint ABS2_COMPLEX = 5, LOG = 6;
layout (constant_id = 0) const uint OPERATION = AXPB;

const uint STEPS = 2;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint n_vectors;
  NUMBERS real a;
  real b_even;
  real b_odd;
};

OUTPUT (real4, result);
OUTPUT (real2, result_pairs);
INPUT (1, real4, x);
INPUT (2, real4, y);
INPUT (2, real2, y_pairs);

#if DOUBLE
const int LOG_TERMS = 11;
const real SMALLEST_NORMAL = 2.2250738585072014e-308LF;
#else
const int LOG_TERMS = 5;
const real SMALLEST_NORMAL = 1.17549435e-38;
#endif

/* With value = m·2ᵉ and m within √2 of 1, log m = 2 atanh ((m − 1) / (m + 1)). */
real
logarithm (real value)
{
  bool is_tiny = value < SMALLEST_NORMAL;
  int e;
  real m = frexp (is_tiny ? value * real (18014398509481984.0) : value, e);
  bool is_low = m < real (0.70710678);

  m = is_low ? 2 * m : m;
  e -= (is_low ? 1 : 0) + (is_tiny ? 54 : 0);

  real s = (m - 1) / (m + 1);
  real series = 0;

  [[unroll]] for (int i = LOG_TERMS - 1; i >= 0; i--)
    series = fma (series, s * s, real (2) / real (2 * i + 1));

  if (rank_of (value) != RANK_FINITE)
    return rank_of (value) == RANK_INFINITY ? value : NOT_A_NUMBER;

  if (value > 0)
    return fma (real (e), real (0.69314718055994530942LF), s * series);

  return value == 0 ? -INFINITY : NOT_A_NUMBER;
}

/* The floor is `a`. A NaN outranks it, and so stays. */
real
floored_logarithm (real value)
{
  uint rank = rank_of (value);
  bool is_low = rank != rank_of (a) ? rank < rank_of (a) : rank == RANK_FINITE && value < a;

  return logarithm (is_low ? a : value);
}

real4
apply (uint i)
{
  real4 v = x[i];

  switch (OPERATION)
    {
    case AXPB:
      return a * v + real4 (b_even, b_odd, b_even, b_odd);
    case AXPY:
      return a * v + y[i];
    case MULTIPLY:
      return v * y[i];
    case MULTIPLY_COMPLEX:
      return real4 (complex_multiply (v.xy, y[i].xy), complex_multiply (v.zw, y[i].zw));
    case SCALE_COMPLEX:
      return v * y_pairs[i].xxyy;
    case ABS2_COMPLEX:
      return real4 (v.xz * v.xz + v.yw * v.yw, 0, 0);
    default:
      return real4 (floored_logarithm (v.x), floored_logarithm (v.y), floored_logarithm (v.z),
                    floored_logarithm (v.w));
    }
}

void
main ()
{
  uint first = GROUP * THREADS * STEPS + THREAD;
  real4 values[STEPS];

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    values[s] = apply (min (first + s * THREADS, n_vectors - 1));

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    {
      uint i = first + s * THREADS;

      if (i < n_vectors && OPERATION == ABS2_COMPLEX)
        result_pairs[i] = values[s].xy;
      else if (i < n_vectors)
        result[i] = values[s];
    }
}
