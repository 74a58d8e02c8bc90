#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* map and reduce. This file has the loops, and a function for each load, operation and store. For
 * each expression, linker.c puts a list of calls to those in the place of evaluate().
 *
 * Every value is four numbers. They are neighbours, moved as one vector, if the rows are whole
 * vectors; otherwise neighbouring threads take neighbouring numbers. Each byte moves once.
 *
 * In a reduction a workgroup is 2^log_across threads along the innermost loop, by the rest. A
 * thread adds up to 16 terms in order, and a tree in shared memory adds the threads' sums. So a
 * term meets at most 25 roundings in a pass of 256 threads. Each share of the terms has its own
 * workgroups and its own row of results. */

#include "common.glsl"

/* These are as program.h has them. */
const uint MAP = 0, SUM = 1, MAX = 2, MIN = 3;
const uint MAX_LOOPS = 8, N_WORDS = 26;

layout (constant_id = 0) const uint N_LOOPS = 1;
layout (constant_id = 1) const uint REDUCED = 0; /* a bit for each loop */
layout (constant_id = 2) const uint COMBINATION = MAP;
layout (constant_id = 3) const uint FLAGS = 0;

const bool HAS_VECTORS = (FLAGS & 1) != 0;
const uint STEPS = (FLAGS & 2) != 0 ? 4 : 1; /* the terms that a thread loads at once */
const uint RESULT_PARTS = (FLAGS & 4) != 0 ? 2 : 1;
const bool RESULT_IS_DOUBLE = (FLAGS & 8) != 0;
const bool IS_ALONG_TERMS = (REDUCED >> (N_LOOPS - 1) & 1) != 0;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint words[N_WORDS];
};

/* The words for which the push constants have no room. */
INPUT (0, uint, table);

#define n_kept words[0]
#define n_terms words[1]
#define log_across words[2]
#define n_turns words[3]
const uint FIRST_LENGTH = 4;

shared real4 totals[THREADS];

/* The four elements that evaluate() works on: their places in an output, and in each loop. */
uvec4 places;
uvec4 indices[MAX_LOOPS];

/* What evaluate() gives a reduction. */
real4 term[2];

uint
word (const uint i)
{
  if (i < N_WORDS)
    return words[min (i, N_WORDS - 1)];
  return table[i - N_WORDS];
}

/* Splits the numbers of a result and of a term into an index for each loop. */
void
locate (uvec4 kept, uvec4 reduced)
{
  [[unroll]] for (uint i = 0; i < N_LOOPS; i++)
    {
      uint loop = N_LOOPS - 1 - i;
      bool is_reduced = (REDUCED >> loop & 1) != 0;
      bool is_outermost = ((is_reduced ? REDUCED : ~REDUCED) & ((1u << loop) - 1)) == 0;
      uvec4 number = is_reduced ? reduced : kept;
      uvec4 rest = uvec4 (0);

      if (!is_outermost)
        rest = number / word (FIRST_LENGTH + loop);
      indices[loop] = number - rest * word (FIRST_LENGTH + loop);
      kept = is_reduced ? kept : rest;
      reduced = is_reduced ? rest : reduced;
    }
}

/* An access is the literal of a load or a store: where the operand's words start, and three flags. */
#define FIRST_WORD(access) ((access) >> 3)
#define PART(access) ((access) & 1)
#define PARTS(access) (((access) >> 1 & 1) + 1)
#define MOVES(access) (((access) & 4) != 0) /* along the innermost loop */

/* The first real numbers of an input's four elements. */
uvec4
find_elements (const uint access)
{
  uvec4 at = word (FIRST_WORD (access)) + (MOVES (access) ? indices[N_LOOPS - 1] : uvec4 (0));

  [[unroll]] for (uint loop = 0; loop + 1 < N_LOOPS; loop++)
    at += indices[loop] * word (FIRST_WORD (access) + 1 + loop);

  return (HAS_VECTORS ? at.xxxx : at) * PARTS (access);
}

#define T float
#define T2 vec2
#define T4 vec4
#define WIDE 0
#define NAMED(name) name##_32
#define PICK(single, double) T (single)
#include "arithmetic.glsl"
#include "exponential.glsl"
#include "trigonometry.glsl"
#include "operations.glsl"
#include "operands.glsl"

#if DOUBLE
#undef T
#undef T2
#undef T4
#undef WIDE
#undef NAMED
#undef PICK
#define T double
#define T2 dvec2
#define T4 dvec4
#define WIDE 1
#define NAMED(name) name##_64
#define PICK(single, double) T (double)
#include "arithmetic.glsl"
#include "exponential.glsl"
#include "trigonometry.glsl"
#include "operations.glsl"
#include "operands.glsl"

vec4
cast_32 (const uint unused, const dvec4 a, const dvec4 b, const dvec4 c)
{
  precise vec4 result = vec4 (a);

  return result;
}

dvec4
cast_64 (const uint unused, const vec4 a, const vec4 b, const vec4 c)
{
  return dvec4 (a);
}
#endif

/* This never runs. It names every function, since the compiler drops those that nothing calls. */
void
evaluate ()
{
  name_operations_32 ();
  name_operands_32 ();
#if DOUBLE
  name_operations_64 ();
  name_operands_64 ();
  cast_32 (0, dvec4 (0), dvec4 (0), dvec4 (0));
  cast_64 (0, vec4 (0), vec4 (0), vec4 (0));
#endif
}

/* The numbers of a thread's four elements, where @width threads lie side by side. */
uvec4
spread (uint thread, uint width)
{
  return HAS_VECTORS ? 4 * thread + uvec4 (0, 1, 2, 3) : thread + width * uvec4 (0, 1, 2, 3);
}

/* Past the end of the innermost loop, loads repeat the last element or vector. */
uvec4
confine (uvec4 numbers, uint n, bool is_innermost)
{
  return min (numbers, HAS_VECTORS && is_innermost ? (n - 1) & ~3u : n - 1);
}

void
map ()
{
  places = 4 * GROUP * THREADS + spread (THREAD, THREADS);
  if (places.x >= n_kept)
    return;

  locate (confine (places, n_kept, true), uvec4 (0));
  evaluate ();
}

precise real
combine (real a, real b)
{
  return COMBINATION == SUM ? a + b : COMBINATION == MAX ? greatest (a, b) : least (a, b);
}

real4
combine (real4 a, real4 b)
{
  return real4 (combine (a.x, b.x), combine (a.y, b.y), combine (a.z, b.z), combine (a.w, b.w));
}

/* Combines the totals of @count threads that are @stride apart. The one of @rank 0 gets it all. */
real4
combine_threads (real4 total, uint rank, uint count, uint stride)
{
  if (IS_ALONG_TERMS)
    total = real4 (combine (combine (total.x, total.y), combine (total.z, total.w)));

  for (uint reach = count / 2; reach > 0; reach /= 2)
    {
      if (rank >= reach && rank < 2 * reach)
        totals[THREAD] = total;
      barrier ();
      if (rank < reach)
        total = combine (total, totals[THREAD + reach * stride]);
    }

  return total;
}

void
store_result (uint place, real value)
{
#if DOUBLE
  if (RESULT_IS_DOUBLE)
    results_1_64[place] = value;
  else
#endif
    results_1_32[place] = float (value);
}

void
reduce ()
{
  uint across = 1u << log_across, down = THREADS >> log_across;
  uint column = THREAD & (across - 1), row = THREAD >> log_across;
  uint per_strip = IS_ALONG_TERMS ? down : 4 * across;
  uint per_turn = IS_ALONG_TERMS ? 4 * across : down;
  uint n_strips = (n_kept + per_strip - 1) / per_strip;
  uint share = GROUP / n_strips;
  uvec4 own = spread (column, across);
  uvec4 kept = GROUP % n_strips * per_strip + (IS_ALONG_TERMS ? uvec4 (row) : own);
  uvec4 next = share * n_turns * per_turn + (IS_ALONG_TERMS ? own : uvec4 (row));
  real4 nothing = real4 (COMBINATION == SUM ? real (0) : COMBINATION == MAX ? -INFINITY : INFINITY);
  real4 total[2] = { nothing, nothing };
  uint rank = IS_ALONG_TERMS ? column : row;

  [[dont_unroll]] for (uint turn = 0; turn < n_turns; turn += STEPS)
    [[unroll]] for (uint s = 0; s < STEPS; s++, next += per_turn)
      {
        locate (confine (kept, n_kept, !IS_ALONG_TERMS), confine (next, n_terms, IS_ALONG_TERMS));
        evaluate ();
        [[unroll]] for (uint part = 0; part < RESULT_PARTS; part++)
          total[part] =
              combine (total[part], mix (nothing, term[part], lessThan (next, uvec4 (n_terms))));
      }

  [[unroll]] for (uint part = 0; part < RESULT_PARTS; part++)
    {
      uvec4 at = (word (FIRST_LENGTH + N_LOOPS) + share * n_kept + kept) * RESULT_PARTS + part;

      if (part > 0)
        barrier ();
      total[part] = combine_threads (total[part], rank, IS_ALONG_TERMS ? across : down,
                                     IS_ALONG_TERMS ? 1 : across);
      [[unroll]] for (uint i = 0; i < (IS_ALONG_TERMS ? 1 : 4); i++)
        if (rank == 0 && kept[i] < n_kept)
          store_result (at[i], total[part][i]);
    }
}

void
main ()
{
  if (COMBINATION == MAP)
    map ();
  else
    reduce ();
}
