#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* cumsum in one pass, by decoupled look-back (Merrill and Garland, 2016). A workgroup keeps a tile
 * in registers, 128 bytes a thread, so each byte moves once. It publishes the tile's sum, inspects
 * earlier tiles, one a thread, until it meets one whose prefix is known, and publishes its prefix.
 *
 * Vulkan does not promise that another workgroup makes progress, so the wait for a tile is bounded,
 * and after it this workgroup sums that tile itself.
 *
 * Prefixes pass between tiles as unevaluated sums of two numbers. A term therefore meets only the
 * roundings of its own tile and of one look-back, about 40, at any length. */

#include "common.glsl"
#include "workgroup.glsl"

layout (constant_id = 0) const bool IS_COMPLEX = false;

const uint ROWS = 32 / REAL_SIZE;
const uint SPINS = 256;
const uint EMPTY = 0, HAS_SUM = 1, HAS_PREFIX = 2;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint n;
  uint first_tile; /* where the bindings start; tiles are numbered through the whole array */
  uint stalls;     /* for tests: every third tile publishes nothing */
};

struct Tile
{
  uint state;
  uint n_started; /* of the first tile alone */
  real2 sum;
  real2 high;
  real2 low;
};

OUTPUT (real4, result);
layout (std430, binding = 1) coherent volatile buffer tiles_block { Tile tiles[]; };
INPUT (2, real4, x);

shared uint chosen;

real4
load (uint vector)
{
  return pad (x[min (vector, (n - 1) / 4)], 4 * vector, n, 0);
}

real4
spread (real2 value)
{
  return IS_COMPLEX ? value.xyxy : value.xxxx;
}

/* Adds to the unevaluated sum high + low, by Knuth's two-sum. */
void
accumulate (inout real2 high, inout real2 low, real2 value)
{
  precise real2 sum = high + value;
  precise real2 part = sum - high;
  precise real2 lost = (high - (sum - part)) + (value - part);
  uvec2 ranks = uvec2 (rank_of (sum.x), rank_of (sum.y));

  high = sum;
  low += mix (real2 (0), lost, equal (ranks, uvec2 (RANK_FINITE)));
}

/* The first thread for which the condition holds, or THREADS. */
uint
first_where (bool condition)
{
  uint first = team_min (condition ? THREAD : THREADS);

  barrier ();
  if (THREAD == 0)
    chosen = THREADS;
  barrier ();
  if (LANE == 0)
    atomicMin (chosen, first);
  barrier ();

  return chosen;
}

real2
sum_tile (uint tile)
{
  real4 total = real4 (0);

  [[dont_unroll]] for (uint row = 0; row < ROWS; row++)
    total += load (((tile - first_tile) * ROWS + row) * THREADS + THREAD);

  real2 pair = total.xy + total.zw;

  return workgroup_sum (IS_COMPLEX ? pair : real2 (pair.x + pair.y, 0));
}

/* Sums everything before the tile `end`. */
void
look_back (uint end, out real2 high, out real2 low)
{
  high = low = real2 (0);

  while (end > 0)
    {
      bool exists = THREAD < end;
      uint other = exists ? end - 1 - THREAD : 0;
      uint state = exists ? EMPTY : HAS_SUM;

      [[dont_unroll]] for (uint spin = 0; spin < SPINS && state == EMPTY; spin++)
        state = tiles[other].state;
      memoryBarrierBuffer ();

      real2 value = exists && state == HAS_SUM ? tiles[other].sum : real2 (0);
      uint stop = first_where (state == HAS_PREFIX);

      for (uint late; (late = first_where (state == EMPTY && THREAD < stop)) < THREADS;)
        {
          real2 sum = sum_tile (end - 1 - late);

          /* In place, the tile may have overwritten its input meanwhile; but it publishes first. */
          if (THREAD == late)
            {
              memoryBarrierBuffer ();
              state = tiles[other].state;
              memoryBarrierBuffer ();
              value = state == EMPTY ? sum : tiles[other].sum;
              state = HAS_SUM;
            }
        }

      accumulate (high, low, workgroup_sum (THREAD < stop ? value : real2 (0)));
      if (stop < THREADS)
        {
          accumulate (high, low, tiles[end - 1 - stop].high);
          low += tiles[end - 1 - stop].low;
        }

      end = stop < THREADS ? 0 : end - min (end, THREADS);
    }
}

void
publish (uint tile, uint state)
{
  memoryBarrierBuffer ();
  atomicExchange (tiles[tile].state, state);
  memoryBarrierBuffer ();
}

/* Turns each team's total into the sum of the teams before it, and gives the sum of all. */
real2
scan_teams (real2 total, out real2 sum)
{
  if (LANE == 0)
    partials[TEAM] = total;
  barrier ();

  for (uint reach = 1; reach < N_TEAMS; reach *= 2)
    {
      bool adds = THREAD >= reach && THREAD < N_TEAMS;
      real2 earlier = adds ? partials[THREAD - reach] : real2 (0);

      barrier ();
      if (adds)
        partials[THREAD] += earlier;
      barrier ();
    }

  sum = partials[N_TEAMS - 1];
  return TEAM > 0 ? partials[TEAM - 1] : real2 (0);
}

void
main ()
{
  /* Tiles go out in the order in which workgroups start, so none waits for one that has not. */
  if (THREAD == 0)
    chosen = atomicAdd (tiles[0].n_started, 1);
  barrier ();

  uint tile = chosen;
  uint first = ((tile - first_tile) * THREADS + TEAM * TEAM_SIZE) * ROWS + LANE;
  bool is_last = 4 * (tile - first_tile + 1) * THREADS * ROWS >= n;
  bool publishes = THREAD == 0 && (stalls == 0 || tile % 3 != 1 || is_last);
  real2 running = real2 (0), sum, high, low;
  real4 v[ROWS];

  [[unroll]] for (uint row = 0; row < ROWS; row++)
    v[row] = load (first + row * TEAM_SIZE);

  [[unroll]] for (uint row = 0; row < ROWS; row++)
    {
      if (!IS_COMPLEX)
        v[row].yw += v[row].xz;
      v[row].zw += IS_COMPLEX ? v[row].xy : v[row].yy;

      real2 own = IS_COMPLEX ? v[row].zw : real2 (v[row].w, 0);
      real2 before = real2 (team_sum_before (own.x), IS_COMPLEX ? team_sum_before (own.y) : 0);

      v[row] += spread (running + before);
      own += before;
      running += real2 (team_last (own.x), IS_COMPLEX ? team_last (own.y) : 0);
    }

  real2 teams_before = scan_teams (running, sum);

  if (publishes)
    {
      tiles[tile].sum = sum;
      publish (tile, HAS_SUM);
    }
  barrier ();

  look_back (tile, high, low);

  if (publishes)
    {
      real2 next_high = high, next_low = real2 (0);

      accumulate (next_high, next_low, sum);
      accumulate (next_high, next_low, low);
      tiles[tile].high = next_high;
      tiles[tile].low = next_low;
      publish (tile, HAS_PREFIX);
    }

  real4 prefix = spread (high + (low + teams_before));

  [[unroll]] for (uint row = 0; row < ROWS; row++)
    if (4 * (first + row * TEAM_SIZE) < n)
      result[first + row * TEAM_SIZE] = v[row] + prefix;
}
