#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* sum, dot and max. A workgroup reduces 64 numbers a thread, read once as vectors, to one pair; the
 * host adds the pairs with compensation. A term passes through at most 19 roundings in its thread
 * and then those of the workgroup's tree, so the error does not grow with the length.
 *
 * The pair is the real and imaginary part; for max, the largest finite number and the highest rank.
 * So max() never sees NaN or an infinity, of which Vulkan promises nothing. */

#include "common.glsl"
#include "workgroup.glsl"

const uint SUM = 0, DOT = 1, MAX = 2;
layout (constant_id = 0) const uint OPERATION = SUM;
layout (constant_id = 1) const bool IS_COMPLEX = false;

const uint ROUNDS = 4, STEPS = 4;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint n;
};

OUTPUT (real2, results);
INPUT (1, real4, x);
INPUT (2, real4, y);

real4
terms (uint vector)
{
  uint i = min (vector, (n - 1) / 4);
  real4 v = x[i];

  if (OPERATION == DOT && IS_COMPLEX)
    v = real4 (complex_multiply (v.xy, y[i].xy), complex_multiply (v.zw, y[i].zw));
  else if (OPERATION == DOT)
    v *= y[i];

  return pad (v, 4 * vector, n, OPERATION == MAX ? -INFINITY : real (0));
}

void
main ()
{
  uint first = GROUP * THREADS * ROUNDS * STEPS + THREAD;
  real4 total = real4 (OPERATION == MAX ? -LARGEST : real (0));
  uvec4 ranks = uvec4 (RANK_MINUS_INFINITY);
  real2 pair;

  for (uint turn = 0; turn < ROUNDS && 4 * first < n; turn++, first += STEPS * THREADS)
    [[unroll]] for (uint s = 0; s < STEPS; s++)
      {
        real4 v = terms (first + s * THREADS);
        uvec4 rank = uvec4 (rank_of (v.x), rank_of (v.y), rank_of (v.z), rank_of (v.w));

        ranks = max (ranks, rank);
        total = OPERATION == MAX ? max (total, mix (total, v, equal (rank, uvec4 (RANK_FINITE))))
                                 : total + v;
      }

  if (OPERATION == MAX)
    pair = real2 (max (max (total.x, total.y), max (total.z, total.w)),
                  max (max (ranks.x, ranks.y), max (ranks.z, ranks.w)));
  else if (IS_COMPLEX)
    pair = total.xy + total.zw;
  else
    pair = real2 ((total.x + total.y) + (total.z + total.w), 0);

  pair = workgroup_reduce (pair, OPERATION == MAX);
  if (THREAD == 0)
    results[START (0, 2) + GROUP] = pair;
}
