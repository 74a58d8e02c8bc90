#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Adds up vectors, in runs of some terms each. A workgroup takes up to 32 neighbouring numbers of
 * one run; its threads divide the terms among them, and a tree in shared memory adds their sums.
 * Each byte moves once. It errs less than a sum in order. */

#include "common.glsl"

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint n; /* the numbers in a vector */
  uint n_terms;
  uint run;
  uint width; /* of a row of the output */
  uint stride;
  uint log_columns;
  uint accumulates;
  NUMBERS real scale;
};

OUTPUT (real, result);
INPUT (1, real, terms);

shared real sums[THREADS];

void
main ()
{
  uint n_columns = 1u << log_columns;
  uint n_strips = (n + n_columns - 1) >> log_columns, n_runs = (n_terms + run - 1) / run;
  uint i = GROUP % n_strips * n_columns + (THREAD & (n_columns - 1));
  uint vector = GROUP / n_strips; /* of the result */
  uint first = vector % n_runs * run, end = min (first + run, n_terms);
  uint start = START (1, 1) + vector / n_runs * n_terms * n + i;
  real sum = 0;

  for (uint t = first + (THREAD >> log_columns); t < end && i < n; t += THREADS >> log_columns)
    sum += terms[start + t * n];

  sums[THREAD] = sum;
  for (uint reach = THREADS / 2; reach >= n_columns; reach /= 2)
    {
      barrier ();
      if (THREAD < reach)
        sums[THREAD] = sum += sums[THREAD + reach];
    }

  if (THREAD >= n_columns || i >= n)
    return;

  uint at = START (0, 1) + (vector * n + i) / width * stride + (vector * n + i) % width;

  result[at] = accumulates != 0 ? result[at] + scale * sum : scale * sum;
}
