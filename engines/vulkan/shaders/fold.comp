#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Adds up the shares of a product whose inner length was split. A workgroup takes up to 32
 * neighbouring numbers of the output; its threads divide the shares among them, and a tree in
 * shared memory adds their sums. Each byte moves once. It errs less than a sum in order. */

#include "common.glsl"

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint n; /* the numbers in one share's output */
  uint n_shares;
  uint width; /* of a row of the output */
  uint stride;
  uint log_columns;
  uint accumulates;
};

OUTPUT (real, result);
INPUT (1, real, shares);

shared real sums[THREADS];

void
main ()
{
  uint n_columns = 1u << log_columns;
  uint i = GROUP * n_columns + (THREAD & (n_columns - 1));
  real sum = 0;

  for (uint s = THREAD >> log_columns; s < n_shares && i < n; s += THREADS >> log_columns)
    sum += shares[s * n + i];

  sums[THREAD] = sum;
  for (uint reach = THREADS / 2; reach >= n_columns; reach /= 2)
    {
      barrier ();
      if (THREAD < reach)
        sums[THREAD] = sum += sums[THREAD + reach];
    }

  if (THREAD >= n_columns || i >= n)
    return;

  uint at = START (0, 1) + i / width * stride + i % width;

  result[at] = accumulates != 0 ? result[at] + sum : sum;
}
