#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A product of matrices. A workgroup makes a tile of 64×64, 128×128 or 128×256 numbers: 4×4, 8×8 or
 * 8×16 a thread. Slices of a and b pass through shared memory, where both are read as vectors
 * whichever way they lie in their arrays. The next slice is fetched into registers before the
 * current one is multiplied; with two buffers a slice costs one barrier. The largest tile does 128
 * multiply-adds for six loads from shared memory. The error is that of a sum in order.
 *
 * A complex product is a real one with twice the columns, in which each row (p, q, …) of b is
 * followed by (−q, p, …). Lengths count real numbers.
 *
 * Each share of the inner length has its own workgroups, and its own m rows of c. */

#define FIXED_THREADS
#include "common.glsl"

layout (constant_id = 0) const bool IS_COMPLEX = false;
/* 1 if the rows of b and c are whole vectors, and 2 if the columns of a are too. */
layout (constant_id = 1) const uint VECTORS = 0;
layout (constant_id = 2) const uint TILE = 0;
layout (constant_id = 3) const uint BUFFERS = 1;

const uint PARTS = IS_COMPLEX ? 2 : 1;

/* A thread's vectors down and across, and the tile's. */
const uint DOWN = TILE > 0 ? 2 : 1, ACROSS = 1 << TILE;
const uint A_SIDE = 16 * DOWN, B_SIDE = 16 * ACROSS;
const uint DEPTH = 16 / DOWN;

/* A thread fetches one vector of a's slice, and this many of b's. */
const uint B_STEPS = ACROSS / DOWN;

/* The padding lets stores along the depth meet different banks. */
const uint A_PITCH = A_SIDE + 1, B_PITCH = B_SIDE + 1;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint m;
  uint k;
  uint n;
  uint a_stride;
  uint b_stride;
  uint c_stride;
  uint transposes_a;
  uint transposes_b;
  uint accumulates;
  uint share; /* a multiple of DEPTH */
};

OUTPUT (real, c);
OUTPUT (real4, c_vectors);
INPUT (1, real, a);
INPUT (1, real4, a_vectors);
INPUT (2, real, b);
INPUT (2, real4, b_vectors);

shared real4 a_slices[BUFFERS * DEPTH * A_PITCH];
shared real4 b_slices[BUFFERS * DEPTH * B_PITCH];

/* The vector of a slice that a thread fetches, and its depth. Neighbouring threads read
 * neighbouring memory. */
uvec2
choose_vector (bool runs_along_depth)
{
  return runs_along_depth ? uvec2 (THREAD / DEPTH, THREAD % DEPTH)
                          : uvec2 (THREAD % A_SIDE, THREAD / A_SIDE);
}

/* Where four rows of a start, and four columns of b. Past the last, they repeat it. */
uvec4
find_rows (uint row)
{
  uvec4 rows = min (row + uvec4 (0, 1, 2, 3), VECTORS == 2 ? (m - 1) & ~3u : m - 1);

  return START (1, 1) + rows * (transposes_a != 0 ? PARTS : a_stride);
}

uvec4
find_columns (uint column)
{
  uvec4 columns = min (column + uvec4 (0, 1, 2, 3), VECTORS > 0 ? n - 4 : n - 1);

  if (VECTORS == 0 && transposes_b != 0)
    columns = columns / PARTS * b_stride + columns % PARTS;
  return START (2, 1) + columns;
}

/* Nothing here uses what it loads, since that would wait for memory before the current slice is
 * multiplied. */
real4
load_a (uvec4 starts, uint depth)
{
  uint l = min (depth, k - 1);
  uvec4 i = starts + l / PARTS * (transposes_a != 0 ? a_stride : PARTS) + l % PARTS;

  return VECTORS == 2 ? a_vectors[i.x / 4] : real4 (a[i.x], a[i.y], a[i.z], a[i.w]);
}

real4
load_b (uvec4 starts, uint depth)
{
  uvec4 i = starts + min (depth, k - 1) / PARTS * (transposes_b != 0 ? PARTS : b_stride);

  return VECTORS > 0 ? b_vectors[i.x / 4] : real4 (b[i.x], b[i.y], b[i.z], b[i.w]);
}

void
store (uint first_row, uint row, uint column, real4 v)
{
  uint i = START (0, 1) + (first_row + row) * c_stride + column;

  if (row >= m || column >= n)
    return;

  if (VECTORS > 0)
    c_vectors[i / 4] = accumulates != 0 ? c_vectors[i / 4] + v : v;
  else
    [[dont_unroll]] for (uint j = 0; j < min (n - column, 4); j++, v = v.yzwx)
      c[i + j] = accumulates != 0 ? c[i + j] + v.x : v.x;
}

void
main ()
{
  uint n_across = (n + 4 * B_SIDE - 1) / (4 * B_SIDE);
  uint n_down = (m + 4 * A_SIDE - 1) / (4 * A_SIDE);
  uint share_number = GROUP / n_across / n_down;
  uint begin = share_number * share;
  uint end = min (begin + share, k);
  uint top = GROUP / n_across % n_down * 4 * A_SIDE;
  uint left = GROUP % n_across * 4 * B_SIDE;

  /* Thirty-two neighbouring threads cover 8×4 vectors, the shape that reads the fewest. */
  uint across = THREAD % 8 + THREAD / 32 % 2 * 8;
  uint down = THREAD / 8 % 4 + THREAD / 64 * 4;

  uvec2 own_a = choose_vector (VECTORS < 2 && transposes_a == 0);
  uvec2 own_b = choose_vector (VECTORS == 0 && transposes_b != 0);
  uvec4 a_starts = find_rows (top + 4 * own_a.x), b_starts[B_STEPS];
  real4 next_a = load_a (a_starts, begin + own_a.y), next_b[B_STEPS];
  real4 sums[4 * DOWN * ACROSS];

  [[unroll]] for (uint s = 0; s < B_STEPS; s++)
    {
      b_starts[s] = find_columns (left + 4 * (own_b.x + s * A_SIDE));
      next_b[s] = load_b (b_starts[s], begin + own_b.y);
    }

  [[unroll]] for (uint i = 0; i < 4 * DOWN * ACROSS; i++)
    sums[i] = real4 (0);

  for (uint done = begin; done < end; done += DEPTH)
    {
      uint slice = done / DEPTH % BUFFERS * DEPTH;

      if (BUFFERS == 1)
        barrier ();
      a_slices[(slice + own_a.y) * A_PITCH + own_a.x] = done + own_a.y < k ? next_a : real4 (0);
      [[unroll]] for (uint s = 0; s < B_STEPS; s++)
        {
          real4 v = next_b[s];

          if (IS_COMPLEX && own_b.y % 2 == 1)
            v = real4 (-v.y, v.x, -v.w, v.z);
          b_slices[(slice + own_b.y) * B_PITCH + own_b.x + s * A_SIDE] =
              done + own_b.y < k ? v : real4 (0);
        }
      barrier ();

      next_a = load_a (a_starts, done + DEPTH + own_a.y);
      [[unroll]] for (uint s = 0; s < B_STEPS; s++)
        next_b[s] = load_b (b_starts[s], done + DEPTH + own_b.y);

      [[unroll]] for (uint l = 0; l < DEPTH; l++)
        {
          real4 u[DOWN], v[ACROSS];

          [[unroll]] for (uint q = 0; q < DOWN; q++)
            u[q] = a_slices[(slice + l) * A_PITCH + 16 * q + down];
          [[unroll]] for (uint q = 0; q < ACROSS; q++)
            v[q] = b_slices[(slice + l) * B_PITCH + 16 * q + across];
          [[unroll]] for (uint i = 0; i < 4 * DOWN * ACROSS; i++)
            sums[i] = fma (real4 (u[i / ACROSS / 4][i / ACROSS % 4]), v[i % ACROSS], sums[i]);
        }
    }

  [[unroll]] for (uint i = 0; i < 4 * DOWN * ACROSS; i++)
    store (share_number * m, top + 64 * (i / ACROSS / 4) + 4 * down + i / ACROSS % 4,
           left + 64 * (i % ACROSS) + 4 * across, sums[i]);
}
