#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* gemm. A workgroup makes a tile of 128×128 numbers, 8×8 a thread, or one of 64×64, 4×4 a thread.
 * Slices of a and b pass through shared memory, a's transposed so that both are read as vectors.
 * The next slice is fetched into registers before the current one is multiplied; with two buffers a
 * slice costs one barrier. The large tile does 64 multiply-adds for four loads from shared memory,
 * and 16 for each byte from global memory. The error is that of a sum in order.
 *
 * A complex product is a real one with twice the columns, in which each row (p, q, …) of b is
 * followed by (−q, p, …). Lengths count real numbers.
 *
 * Each share of the inner length has its own workgroups, and its own m rows of c. */

#define FIXED_THREADS
#include "common.glsl"

layout (constant_id = 0) const bool IS_COMPLEX = false;
layout (constant_id = 1) const bool IS_ALIGNED = false; /* rows of b and c are whole vectors */
layout (constant_id = 2) const uint QUADS = 1;          /* a thread's vectors along each side */
layout (constant_id = 3) const uint BUFFERS = 1;

const uint SIDE = 16 * QUADS; /* in vectors */
const uint DEPTH = 16 / QUADS;
const uint A_PITCH = SIDE + 1; /* so that the transposing stores meet different banks */

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint m;
  uint k;
  uint n;
  uint a_stride;
  uint b_stride;
  uint c_stride;
  uint accumulates;
  uint share; /* a multiple of DEPTH */
};

OUTPUT (real, c);
OUTPUT (real4, c_vectors);
INPUT (1, real, a);
INPUT (2, real, b);
INPUT (2, real4, b_vectors);

shared real4 a_slices[BUFFERS * DEPTH * A_PITCH];
shared real4 b_slices[BUFFERS * DEPTH * SIDE];

/* Past the last row or column, loads repeat it. Nothing here uses what it loads, since that would
 * wait for memory before the current slice is multiplied. */
real4
load_a (uvec4 starts, uint l)
{
  uvec4 i = starts + min (l, k - 1);

  return real4 (a[i.x], a[i.y], a[i.z], a[i.w]);
}

real4
load_b (uint column, uint l)
{
  uint start = START (2, 1) + min (l, k - 1) / (IS_COMPLEX ? 2 : 1) * b_stride;
  real4 v;

  if (IS_ALIGNED)
    v = b_vectors[(start + min (column, n - 4)) / 4];
  else
    [[unroll]] for (uint j = 0; j < 4; j++)
      v[j] = b[start + min (column + j, n - 1)];

  return v;
}

void
store (uint first_row, uint row, uint column, real4 v)
{
  uint i = START (0, 1) + (first_row + row) * c_stride + column;

  if (row >= m || column >= n)
    return;

  if (IS_ALIGNED)
    c_vectors[i / 4] = accumulates != 0 ? c_vectors[i / 4] + v : v;
  else
    [[dont_unroll]] for (uint j = 0; j < min (n - column, 4); j++, v = v.yzwx)
      c[i + j] = accumulates != 0 ? c[i + j] + v.x : v.x;
}

void
main ()
{
  uint n_across = (n + 4 * SIDE - 1) / (4 * SIDE);
  uint n_down = (m + 4 * SIDE - 1) / (4 * SIDE);
  uint share_number = GROUP / n_across / n_down;
  uint begin = share_number * share;
  uint end = min (begin + share, k);
  uint top = GROUP / n_across % n_down * 4 * SIDE;
  uint left = GROUP % n_across * 4 * SIDE;

  /* Thirty-two neighbouring threads cover 8×4 vectors, the shape that reads the fewest. */
  uint across = THREAD % 8 + THREAD / 32 % 2 * 8;
  uint down = THREAD / 8 % 4 + THREAD / 64 * 4;

  uint a_depth = THREAD % DEPTH, a_quad = THREAD / DEPTH;
  uint b_depth = THREAD / SIDE, b_quad = THREAD % SIDE;
  uvec4 a_starts = START (1, 1) + min (top + 4 * a_quad + uvec4 (0, 1, 2, 3), m - 1) * a_stride;
  real4 next_a = load_a (a_starts, begin + a_depth);
  real4 next_b = load_b (left + 4 * b_quad, begin + b_depth);
  real4 sums[4 * QUADS * QUADS];

  [[unroll]] for (uint i = 0; i < 4 * QUADS * QUADS; i++)
    sums[i] = real4 (0);

  for (uint done = begin; done < end; done += DEPTH)
    {
      uint slice = done / DEPTH % BUFFERS * DEPTH;

      if (IS_COMPLEX && b_depth % 2 == 1)
        next_b = real4 (-next_b.y, next_b.x, -next_b.w, next_b.z);

      if (BUFFERS == 1)
        barrier ();
      a_slices[(slice + a_depth) * A_PITCH + a_quad] = done + a_depth < k ? next_a : real4 (0);
      b_slices[(slice + b_depth) * SIDE + b_quad] = done + b_depth < k ? next_b : real4 (0);
      barrier ();

      next_a = load_a (a_starts, done + DEPTH + a_depth);
      next_b = load_b (left + 4 * b_quad, done + DEPTH + b_depth);

      [[unroll]] for (uint l = 0; l < DEPTH; l++)
        {
          real4 u[QUADS], v[QUADS];

          [[unroll]] for (uint q = 0; q < QUADS; q++)
            {
              u[q] = a_slices[(slice + l) * A_PITCH + 16 * q + down];
              v[q] = b_slices[(slice + l) * SIDE + 16 * q + across];
            }

          [[unroll]] for (uint i = 0; i < 4 * QUADS * QUADS; i++)
            sums[i] = fma (real4 (u[i / QUADS / 4][i / QUADS % 4]), v[i % QUADS], sums[i]);
        }
    }

  [[unroll]] for (uint i = 0; i < 4 * QUADS * QUADS; i++)
    store (share_number * m, top + 64 * (i / QUADS / 4) + 4 * down + i / QUADS % 4,
           left + 64 * (i % QUADS) + 4 * across, sums[i]);
}
