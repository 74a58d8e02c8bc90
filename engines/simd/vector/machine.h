/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The few operations that the compiler's vector extensions cannot express. This is the only file
 * that names an instruction: each operation has its x86 form, and plain C for everything else. */

#include "types.h"

#if defined(SIMD_PORTABLE) || !defined(__SSE2__)
#define X86_WIDTH 0
#else
#define X86_WIDTH SIMD_WIDTH
#endif

#if X86_WIDTH == 64
#include <immintrin.h>
#define X86(name) BY_PRECISION (_mm512_##name##_ps, _mm512_##name##_pd)
#define FIRST_BITS(count) ((1U << (count)) - 1)
#elif X86_WIDTH == 32
#include <immintrin.h>
#define X86(name) BY_PRECISION (_mm256_##name##_ps, _mm256_##name##_pd)
#elif X86_WIDTH == 16
#include <emmintrin.h>
#define X86(name) BY_PRECISION (_mm_##name##_ps, _mm_##name##_pd)
#endif

/* a·b + c. The build forbids the compiler to fuse by itself, so an element's result does not
 * depend on which copy of a loop's body computed it. */
INLINE Vector
multiply_add (Vector a, Vector b, Vector c)
{
#if X86_WIDTH >= 32
  return X86 (fmadd) (a, b, c);
#else
  return a * b + c;
#endif
}

/* @b if either is NaN. */
INLINE Vector
larger (Vector a, Vector b)
{
#if X86_WIDTH
  return X86 (max) (a, b);
#else
  return choose (a > b, a, b);
#endif
}

INLINE Vector
square_root (Vector v)
{
#if X86_WIDTH
  return X86 (sqrt) (v);
#else
  for (int i = 0; i < LANES; i++)
    v[i] = BY_PRECISION (sqrtf, sqrt) (v[i]);
  return v;
#endif
}

/* To whole numbers, in a @mode of x86's that does as C's @function does. */
#if X86_WIDTH == 64
#define ROUND(v, mode, function) X86 (roundscale) (v, _MM_FROUND_TO_##mode | _MM_FROUND_NO_EXC)
#elif X86_WIDTH == 32
#define ROUND(v, mode, function) X86 (round) (v, _MM_FROUND_TO_##mode | _MM_FROUND_NO_EXC)
#else
#define ROUND(v, mode, function) BY_LANE_1 (function, v)
#endif

/* 1/√v within 1.5 · 2⁻¹². It may be infinite below FLT_MIN, and 0 above FLT_MAX. */
INLINE Vector
estimate_inverse_root (Vector v)
{
#if X86_WIDTH == 64
  return X86 (rsqrt14) (v);
#elif X86_WIDTH && SIMD_PRECISION == 32
  return X86 (rsqrt) (v);
#elif X86_WIDTH == 32
  return _mm256_cvtps_pd (_mm_rsqrt_ps (_mm256_cvtpd_ps (v)));
#elif X86_WIDTH == 16
  return _mm_cvtps_pd (_mm_rsqrt_ps (_mm_cvtpd_ps (v)));
#else
  return 1 / square_root (v);
#endif
}

/* Whether any lane is negative, as those are where a comparison holds. */
INLINE bool
any (Ints mask)
{
#if X86_WIDTH == 64
  return BY_PRECISION (_mm512_movepi32_mask, _mm512_movepi64_mask) ((__m512i) mask) != 0;
#elif X86_WIDTH
  return X86 (movemask) ((Vector) mask) != 0;
#else
  Int all = 0;

  for (int i = 0; i < LANES; i++)
    all |= mask[i];
  return all < 0;
#endif
}

/* Reads @count lanes, at most LANES, and touches no memory past them. The others are 0. */
INLINE Vector
load_first (const Real *from, size_t count)
{
  if (count == LANES)
    return load (from);

#if X86_WIDTH == 64
  return X86 (maskz_loadu) (FIRST_BITS (count), from);
#elif X86_WIDTH == 32
  return X86 (maskload) (from, (__m256i) first_lanes (count));
#else
#define LANE_OR_ZERO(i, from, count) (i < (count) ? (from)[i] : 0)
  return (Vector){ EACH_LANE (LANE_OR_ZERO, from, count) };
#endif
}

/* Writes @count lanes, fewer than LANES. */
INLINE void
store_first (Real *to, Vector v, size_t count)
{
#if X86_WIDTH == 64
  X86 (mask_storeu) (to, FIRST_BITS (count), v);
#elif X86_WIDTH == 32
  X86 (maskstore) (to, (__m256i) first_lanes (count), v);
#else
  for (size_t i = 0; i < LANES - 1; i++)
    if (i < count)
      to[i] = v[i];
#endif
}

/* Writes a vector to an aligned address without first fetching its cache line. Other threads see
 * it after finish_streaming (). */
INLINE void
store_streaming (Real *to, Vector v)
{
#if X86_WIDTH
  X86 (stream) (to, v);
#else
  *(Vector *) to = v;
#endif
}

INLINE void
finish_streaming (void)
{
#if X86_WIDTH
  _mm_sfence ();
#endif
}

#if SIMD_PRECISION == 64
/* The whole products of the lanes' low 32 bits. */
INLINE Words
multiply_low_halves (Words a, Words b)
{
#if X86_WIDTH == 64
  return (Words) _mm512_mul_epu32 ((__m512i) a, (__m512i) b);
#elif X86_WIDTH == 32
  return (Words) _mm256_mul_epu32 ((__m256i) a, (__m256i) b);
#elif X86_WIDTH == 16
  return (Words) _mm_mul_epu32 ((__m128i) a, (__m128i) b);
#else
  return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
}
#endif
