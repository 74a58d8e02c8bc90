#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A matrix's transpose times a vector. A workgroup takes a strip of 2^log_lanes vectors of four
 * numbers. Its threads divide the rows among them, four at a time, and a tree in shared memory adds
 * their sums. The matrix moves once. The error is less than that of a sum in order.
 *
 * Each share of the rows has its own workgroups, and its own results. */

#include "common.glsl"

layout (constant_id = 0) const bool IS_COMPLEX = false;
layout (constant_id = 1) const bool IS_ALIGNED = false; /* rows are whole vectors */

const uint STEPS = 4;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint width; /* in real numbers */
  uint n_rows;
  uint stride;
  uint log_lanes;
  uint accumulates;
  uint share;
};

OUTPUT (real, result);
INPUT (1, real, a);
INPUT (1, real4, a_vectors);
INPUT (2, real, x);
INPUT (2, real2, x_complex);

shared real4 sums[THREADS];

real4
terms (uint row, uint column)
{
  uint start = START (1, 1) + row * stride;
  real4 u;

  if (IS_ALIGNED)
    u = a_vectors[(start + min (column, width - 1)) / 4];
  else
    [[unroll]] for (uint j = 0; j < 4; j++)
      u[j] = a[start + min (column + j, width - 1)];

  if (!IS_COMPLEX)
    return u * x[START (2, 1) + row];

  real2 v = x_complex[START (2, 2) + row];

  return real4 (complex_multiply (u.xy, v), complex_multiply (u.zw, v));
}

void
main ()
{
  uint lanes = 1u << log_lanes, down = THREADS >> log_lanes;
  uint n_strips = (width + 4 * lanes - 1) / (4 * lanes);
  uint column = 4 * (GROUP % n_strips * lanes + (THREAD & (lanes - 1)));
  uint begin = GROUP / n_strips * share, end = min (begin + share, n_rows);
  real4 sum = real4 (0);

  for (uint first = begin + (THREAD >> log_lanes); first < end; first += STEPS * down)
    [[unroll]] for (uint s = 0; s < STEPS; s++)
      sum += mix (real4 (0), terms (min (first + s * down, end - 1), column),
                  bvec4 (first + s * down < end));

  sums[THREAD] = sum;
  for (uint reach = THREADS / 2; reach >= lanes; reach /= 2)
    {
      barrier ();
      if (THREAD < reach)
        sums[THREAD] = sum += sums[THREAD + reach];
    }

  [[unroll]] for (uint j = 0; j < 4; j++)
    if (THREAD < lanes && column + j < width)
      {
        uint i = START (0, 1) + GROUP / n_strips * width + column + j;

        result[i] = accumulates != 0 ? result[i] + sum[j] : sum[j];
      }
}
