#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ball_hits. Four points share each block of Philox4x32-10, and a thread takes 16 such fours,
 * leaving each when all its points are outside. Nothing is read, and the count is exact: a
 * workgroup's is at most 2¹⁶, which a float holds. */

#include "common.glsl"
#include "workgroup.glsl"

const uint STEPS = 16;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint base_low; /* the number of the first four */
  uint base_high;
  uint begin; /* the points that count, numbered from that four */
  uint end;
  uint dims;
  uint seed_low;
  uint seed_high;
};

OUTPUT (real2, results);

uvec4
philox (uvec4 counter)
{
  uvec2 key = uvec2 (seed_low, seed_high);

  [[unroll]] for (uint i = 0; i < 10; i++)
    {
      uvec2 high, low;

      umulExtended (counter.xz, uvec2 (0xD2511F53u, 0xCD9E8D57u), high, low);
      counter = uvec4 (high.y ^ counter.y ^ key.x, low.y, high.x ^ counter.w ^ key.y, low.x);
      key += uvec2 (0x9E3779B9u, 0xBB67AE85u);
    }

  return counter;
}

uint
count_four (uint four)
{
  uvec4 points = 4 * four + uvec4 (0, 1, 2, 3);
  uvec4 outside = uvec4 (greaterThanEqual (points - begin, uvec4 (end - begin)));
  uvec4 squared = uvec4 (0);
  uint carry;
  uint low = uaddCarry (base_low, four, carry);

  /* A point is outside once its squared distance carries out of 32 bits. */
  for (uint k = 0; k < dims && (outside.x & outside.y & outside.z & outside.w) == 0; k++)
    {
      uvec4 coordinates = 2 * (philox (uvec4 (low, base_high + carry, k, 0)) >> 16) - 65535;
      uvec4 carries;

      squared = uaddCarry (squared, coordinates * coordinates, carries);
      outside |= carries;
    }

  return 4 - (outside.x + outside.y + outside.z + outside.w);
}

void
main ()
{
  uint four = GROUP * THREADS * STEPS + THREAD;
  uint hits = 0;

  for (uint s = 0; s < STEPS && 4 * four < end; s++, four += THREADS)
    hits += count_four (four);

  real2 sum = workgroup_sum (real2 (hits, 0));

  if (THREAD == 0)
    results[START (0, 2) + GROUP] = sum;
}
