#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Multiplies each row of x by the row y. A thread takes four elements, a workgroup's width apart,
 * and divides once. x and the result move once, and y stays in cache. The error is that of one
 * product. */

#include "common.glsl"

layout (constant_id = 0) const bool X_IS_COMPLEX = false;
layout (constant_id = 1) const bool Y_IS_COMPLEX = false;

const uint STEPS = 4;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint n;
  uint period;
  uint column_step; /* THREADS modulo the period */
};

OUTPUT (real, result);
OUTPUT (real2, result_complex);
INPUT (1, real, x);
INPUT (1, real2, x_complex);
INPUT (2, real, y);
INPUT (2, real2, y_complex);

real2
product (uint i, uint column)
{
  if (Y_IS_COMPLEX)
    return complex_multiply (x_complex[START (1, 2) + i], y_complex[START (2, 2) + column]);

  return (X_IS_COMPLEX ? x_complex[START (1, 2) + i] : real2 (x[START (1, 1) + i], 0)) *
         y[START (2, 1) + column];
}

void
main ()
{
  uint first = GROUP * THREADS * STEPS + THREAD;
  uint column = first % period;
  real2 values[STEPS];

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    {
      values[s] = product (min (first + s * THREADS, n - 1), column);
      column += column_step;
      column -= column >= period ? period : 0;
    }

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    {
      uint i = first + s * THREADS;

      if (i < n && X_IS_COMPLEX)
        result_complex[START (0, 2) + i] = values[s];
      else if (i < n)
        result[START (0, 1) + i] = values[s].x;
    }
}
