#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* potential, between the points p and the points q. A workgroup takes 1024 of p, four a thread in
 * registers, and 256 of q in shared memory: a dozen instructions a pair, and next to no traffic.
 * Terms are added in runs of 16, so each meets about 50 roundings before the host's exact sum. */

#include "common.glsl"
#include "workgroup.glsl"

layout (constant_id = 0) const bool IS_WEIGHTED = false;

const uint OWN = 4;
const uint RUN = 16;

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
  /* Vulkan promises no more than single precision here. Newton's step would turn 1/√∞ into NaN. */
  [[unroll]] for (uint i = 0; i < 2; i++)
    root = root > 0 ? fma (fma (-value * root, root, 1), root / 2, root) : root;
#endif

  return root;
}

void
main ()
{
  uint n_across = (n_q + THREADS - 1) / THREADS;
  uint first_p = GROUP / n_across * THREADS * OWN;
  uint first_q = GROUP % n_across * THREADS;
  uint n_others = min (n_q - first_q, THREADS);
  uint j = min (first_q + THREAD, n_q - 1);
  uint at = START (2, 1) + 3 * j;
  real4 own[OWN];
  uint ends[OWN];
  real4 total = real4 (0);

  if (is_diagonal != 0 && first_q >= first_p + THREADS * OWN)
    n_others = 0;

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
                real squared = dx * dx + dy * dy + dz * dz;
                real weight = IS_WEIGHTED ? own[s].w * other.w : 1;
                real sum = fma (weight, inverse_root (squared), run[s]);
                bool is_paired = first_q + part + l < ends[s];
                bool is_apart = squared != 0;

                run[s] = is_paired && is_apart ? sum : run[s];
              }
          }

      total += run;
    }

  real2 sum = workgroup_sum (real2 ((total.x + total.y) + (total.z + total.w), 0));

  if (THREAD == 0)
    results[START (0, 2) + GROUP] = sum;
}
