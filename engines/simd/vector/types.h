/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Vectors of SIMD_WIDTH bytes, whose lanes are real numbers of SIMD_PRECISION bits. A complex
 * number takes two lanes; `parts` is 2 in code that handles such, and 1 for real ones. */

#include "../loops.h"

#include <float.h>
#include <math.h>

#define INLINE __attribute__ ((always_inline)) static inline

#if SIMD_PRECISION == 32
typedef float Real;
typedef int32_t Int;
typedef uint32_t Word;
#define BY_PRECISION(single, twice) single
#else
typedef double Real;
typedef int64_t Int;
typedef uint64_t Word;
#define BY_PRECISION(single, twice) twice
#endif

typedef Real Vector __attribute__ ((vector_size (SIMD_WIDTH)));
typedef Real UnalignedVector
    __attribute__ ((vector_size (SIMD_WIDTH), aligned (sizeof (Real)), may_alias));
/* Also what a comparison gives: all ones in each lane where it holds. */
typedef Int Ints __attribute__ ((vector_size (SIMD_WIDTH)));
typedef Word Words __attribute__ ((vector_size (SIMD_WIDTH)));

#define LANES (8 * SIMD_WIDTH / SIMD_PRECISION)

/* EACH_LANE (f, arguments…) is the list f (0, arguments…), f (1, arguments…), … */
#define EACH_2(f, i, ...) f ((i), __VA_ARGS__), f (((i) + 1), __VA_ARGS__)
#define EACH_4(f, i, ...) EACH_2 (f, i, __VA_ARGS__), EACH_2 (f, (i) + 2, __VA_ARGS__)
#define EACH_8(f, i, ...) EACH_4 (f, i, __VA_ARGS__), EACH_4 (f, (i) + 4, __VA_ARGS__)
#define EACH_16(f, i, ...) EACH_8 (f, i, __VA_ARGS__), EACH_8 (f, (i) + 8, __VA_ARGS__)

#if LANES == 2
#define EACH_LANE(f, ...) EACH_2 (f, 0, __VA_ARGS__)
#elif LANES == 4
#define EACH_LANE(f, ...) EACH_4 (f, 0, __VA_ARGS__)
#elif LANES == 8
#define EACH_LANE(f, ...) EACH_8 (f, 0, __VA_ARGS__)
#else
#define EACH_LANE(f, ...) EACH_16 (f, 0, __VA_ARGS__)
#endif

/* Lane i of the result is lane f (i, arguments…) of @a followed by @b. */
#ifdef __clang__
#define SHUFFLE(a, b, f, ...) __builtin_shufflevector (a, b, EACH_LANE (f, __VA_ARGS__))
#else
#define SHUFFLE(a, b, f, ...) __builtin_shuffle (a, b, (Ints){ EACH_LANE (f, __VA_ARGS__) })
#endif

#define LANE_XOR(i, bits) (i ^ (bits))
#define LANE_VALUE(i, value) (value)
#define LANE_PART(i, re, im) (i % 2 == 0 ? (re) : (im))
#define LANE_NUMBERS ((Ints){ EACH_LANE (LANE_XOR, 0) })

/* Applies a function of the C library to one lane after another. */
#define LANE_CALL_1(i, function, a) BY_PRECISION (function##f, function) ((a)[i])
#define LANE_CALL_2(i, function, a, b) BY_PRECISION (function##f, function) ((a)[i], (b)[i])
#define BY_LANE_1(function, a) ((Vector){ EACH_LANE (LANE_CALL_1, function, a) })
#define BY_LANE_2(function, a, b) ((Vector){ EACH_LANE (LANE_CALL_2, function, a, b) })

INLINE size_t
least (size_t a, size_t b)
{
  return a < b ? a : b;
}

INLINE Vector
splat (Real value)
{
  return (Vector){ EACH_LANE (LANE_VALUE, value) };
}

INLINE Vector
splat_complex (Real re, Real im)
{
  return (Vector){ EACH_LANE (LANE_PART, re, im) };
}

INLINE Vector
load (const Real *from)
{
  return *(const UnalignedVector *) from;
}

INLINE void
store (Real *to, Vector v)
{
  *(UnalignedVector *) to = v;
}

/* @v where @mask holds, and 0 elsewhere. */
INLINE Vector
keep (Ints mask, Vector v)
{
  return (Vector) (mask & (Ints) v);
}

INLINE Vector
choose (Ints mask, Vector yes, Vector no)
{
  return (Vector) ((mask & (Ints) yes) | (~mask & (Ints) no));
}

INLINE Ints
first_lanes (size_t count)
{
  return LANE_NUMBERS < (Int) count;
}

INLINE Ints
is_nan (Vector v)
{
  return v != v; /* NOLINT(misc-redundant-expression) */
}

INLINE Ints
is_finite (Vector v)
{
  return v * 0 == 0;
}
