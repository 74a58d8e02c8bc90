#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* gemv. A power of two of threads share a row, and read it as vectors of four numbers, four vectors
 * at a time; a tree in shared memory adds their sums. The matrix moves once, and x stays in cache.
 * The error is less than that of a sum in order. Lengths count real numbers.
 *
 * Each share of the inner length has its own workgroups, and its own m results. */

#include "common.glsl"

layout (constant_id = 0) const bool IS_COMPLEX = false;
layout (constant_id = 1) const bool IS_ALIGNED = false; /* rows are whole vectors */

const uint STEPS = 4;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint m;
  uint k;
  uint stride;
  uint log_lanes;
  uint accumulates;
  uint share; /* whole vectors */
};

OUTPUT (real, result);
INPUT (1, real, a);
INPUT (1, real4, a_vectors);
INPUT (2, real4, x);

shared real2 sums[THREADS];

real4
terms (uint row, uint vector, uint end)
{
  uint i = min (vector, (end - 1) / 4);
  uint start = START (1, 1) + row * stride;
  real4 u, v = x[i];

  if (IS_ALIGNED)
    u = a_vectors[start / 4 + i];
  else
    [[unroll]] for (uint j = 0; j < 4; j++)
      u[j] = a[start + min (4 * i + j, k - 1)];

  v = IS_COMPLEX ? real4 (complex_multiply (u.xy, v.xy), complex_multiply (u.zw, v.zw)) : u * v;

  return pad (v, 4 * vector, end, 0);
}

void
main ()
{
  uint lanes = 1 << log_lanes;
  uint lane = THREAD & (lanes - 1);
  uint n_rows = THREADS >> log_lanes;
  uint n_down = (m + n_rows - 1) / n_rows;
  uint row = GROUP % n_down * n_rows + (THREAD >> log_lanes);
  uint begin = GROUP / n_down * share;
  uint end = min (begin + share, k);
  real4 total = real4 (0);

  for (uint first = begin / 4 + lane; 4 * first < end && row < m; first += STEPS * lanes)
    [[unroll]] for (uint s = 0; s < STEPS; s++)
      total += terms (row, first + s * lanes, end);

  real2 sum = total.xy + total.zw;

  sums[THREAD] = sum;
  for (uint reach = lanes / 2; reach > 0; reach /= 2)
    {
      barrier ();
      if (lane < reach)
        sums[THREAD] = sum += sums[THREAD + reach];
    }

  if (lane > 0 || row >= m)
    return;

  uint i = START (0, 1) + (GROUP / n_down * m + row) * (IS_COMPLEX ? 2 : 1);

  result[i] = (IS_COMPLEX ? sum.x : sum.x + sum.y) + (accumulates != 0 ? result[i] : 0);
  if (IS_COMPLEX)
    result[i + 1] = sum.y + (accumulates != 0 ? result[i + 1] : 0);
}
