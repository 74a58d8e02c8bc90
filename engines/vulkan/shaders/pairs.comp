#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* potential, between the points p and the points q. A workgroup takes four of p a thread, in
 * registers, and one of q a thread, in shared memory: a dozen instructions a pair, and next to no
 * traffic. Terms are added in runs of 16, so each meets about 50 roundings before the host's exact
 * sum. The rare pairs whose squared distance is tiny, huge or NaN are done afterwards, rescaled. */

#include "common.glsl"
#include "workgroup.glsl"

layout (constant_id = 0) const bool IS_WEIGHTED = false;

const uint OWN = 4;
const uint RUN = 16;

/* A squared distance is ordinary if its exponent is within this of 0. Any other distance becomes
 * ordinary when it is multiplied or divided twice by the scale. */
#if DOUBLE
const uint ORDINARY_EXPONENT = 960;
const real SCALE = 2.2934986159900715e105LF; /* 2³⁵⁰ */
#else
const uint ORDINARY_EXPONENT = 100;
const real SCALE = 1125899906842624.0; /* 2⁵⁰ */
#endif

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint n_p;
  uint n_q;
  uint is_diagonal; /* p and q are the same points, so each pairs with those before it alone */
};

OUTPUT (real2, results);
INPUT (1, real, p);
INPUT (2, real, q);
INPUT (3, real, p_weights);
INPUT (4, real, q_weights);

shared real4 others[THREADS];

real
inverse_root (real value)
{
  real root = inversesqrt (value);

#if DOUBLE
  /* Vulkan promises no more than single precision here. */
  [[unroll]] for (uint i = 0; i < 2; i++)
    root = fma (fma (-value * root, root, 1), root / 2, root);
#endif

  return root;
}

/* By the bits, since Vulkan lets a comparison assume finite numbers. */
bool
is_ordinary (real squared)
{
  return words_of (squared).y - ((EXPONENT_BIAS - ORDINARY_EXPONENT) << MANTISSA_BITS) <
         2 * ORDINARY_EXPONENT << MANTISSA_BITS;
}

/* It must round alike in both passes, or a pair could be in both or in neither. */
real
square (real dx, real dy, real dz)
{
  precise real squared = fma (dx, dx, fma (dy, dy, dz * dz));

  return squared;
}

/* The term of a pair that is not ordinary, or else 0. */
real
rescaled_term (real4 a, real4 b)
{
  precise real4 d = a - b;
  real squared = square (d.x, d.y, d.z);

  if (is_ordinary (squared))
    return 0;
  if (any (notEqual (uvec3 (rank_of (d.x), rank_of (d.y), rank_of (d.z)), uvec3 (RANK_FINITE))))
    return NOT_A_NUMBER;
  if (d.x == 0 && d.y == 0 && d.z == 0)
    return 0;

  real scale = max (max (abs (d.x), abs (d.y)), abs (d.z)) < 1 ? SCALE : 1 / SCALE;
  precise real4 e = d * scale * scale;
  precise real term = (a.w * b.w * scale) * (inverse_root (square (e.x, e.y, e.z)) * scale);

  return term;
}

/* Finds the workgroup's tile. Row i of a diagonal block has OWN·(i + 1) tiles. */
uvec2
locate_tile ()
{
  uint n_across = (n_q + THREADS - 1) / THREADS;
  uvec2 tile = uvec2 (0, GROUP);

  if (is_diagonal == 0)
    return uvec2 (GROUP / n_across, GROUP % n_across);

  while (tile.y >= OWN * (tile.x + 1))
    tile.y -= OWN * ++tile.x;

  return tile;
}

void
main ()
{
  uvec2 tile = locate_tile ();
  uint first_p = tile.x * THREADS * OWN;
  uint first_q = tile.y * THREADS;
  uint n_others = min (n_q - first_q, THREADS);
  uint j = min (first_q + THREAD, n_q - 1);
  uint at = START (2, 1) + 3 * j;
  real4 own[OWN];
  uint ends[OWN];
  real4 total = real4 (0);
  bool has_rare_pair = false;

  others[THREAD] =
      real4 (q[at], q[at + 1], q[at + 2], IS_WEIGHTED ? q_weights[START (4, 1) + j] : 1);

  [[unroll]] for (uint s = 0; s < OWN; s++)
    {
      uint wanted = first_p + s * THREADS + THREAD;
      uint i = min (wanted, n_p - 1);

      at = START (1, 1) + 3 * i;
      own[s] = real4 (p[at], p[at + 1], p[at + 2], IS_WEIGHTED ? p_weights[START (3, 1) + i] : 1);
      ends[s] = wanted >= n_p ? 0 : is_diagonal != 0 ? i : n_q;
    }
  barrier ();

  for (uint start = 0; start < n_others; start += RUN)
    {
      real4 run = real4 (0);

      for (uint part = start; part < start + RUN; part += 4)
        [[unroll]] for (uint l = 0; l < 4; l++)
          {
            real4 other = others[part + l];

            [[unroll]] for (uint s = 0; s < OWN; s++)
              {
                real dx = own[s].x - other.x, dy = own[s].y - other.y, dz = own[s].z - other.z;
                real squared = square (dx, dy, dz);
                real weight = IS_WEIGHTED ? own[s].w * other.w : 1;
                real sum = fma (weight, inverse_root (squared), run[s]);
                bool is_paired = first_q + part + l < ends[s];
                bool is_usual = is_ordinary (squared);

                run[s] = is_paired && is_usual ? sum : run[s];
                has_rare_pair = is_paired && !is_usual ? true : has_rare_pair;
              }
          }

      total += run;
    }

  [[dont_unroll]] for (uint start = 0; has_rare_pair && start < n_others; start += RUN)
    {
      real4 run = real4 (0);

      [[dont_unroll]] for (uint l = start; l < start + RUN; l++)
        [[unroll]] for (uint s = 0; s < OWN; s++)
          if (first_q + l < ends[s])
            run[s] += rescaled_term (own[s], others[l]);

      total += run;
    }

  real2 sum = workgroup_sum (real2 ((total.x + total.y) + (total.z + total.w), 0));

  if (THREAD == 0)
    results[START (0, 2) + GROUP] = sum;
}
