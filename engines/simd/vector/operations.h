/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The primitive operations of an expression, each a loop over a tile that is in the first cache.
 * Arithmetic is rounded once. The other functions, most of them the C library's, are within 4 units
 * in the last place. docs/operations.md says how to add one. */

#include "tanh.h"

/* clang-format off */
#define OPERATIONS(ARITHMETIC, LIBRARY)                                         \
  ARITHMETIC (add, 2, a + b)                                                    \
  ARITHMETIC (subtract, 2, a - b)                                               \
  ARITHMETIC (multiply, 2, a * b)                                               \
  ARITHMETIC (divide, 2, a / b)                                                 \
  ARITHMETIC (negative, 1, -a)                                                  \
  ARITHMETIC (fmod, 2, BY_LANE_2 (fmod, a, b))                                  \
  ARITHMETIC (less, 2, keep (a < b, splat (1)))                                 \
  ARITHMETIC (less_equal, 2, keep (a <= b, splat (1)))                          \
  ARITHMETIC (equal, 2, keep (a == b, splat (1)))                               \
  ARITHMETIC (not_equal, 2, keep (a != b, splat (1)))                           \
  ARITHMETIC (where, 3, choose (a != 0, b, c))                                  \
  ARITHMETIC (abs, 1, keep (~SIGN_BITS, a))                                     \
  ARITHMETIC (copysign, 2, choose (SIGN_BITS, b, a))                            \
  ARITHMETIC (floor, 1, ROUND (a, NEG_INF, floor))                              \
  ARITHMETIC (ceil, 1, ROUND (a, POS_INF, ceil))                                \
  ARITHMETIC (trunc, 1, ROUND (a, ZERO, trunc))                                 \
  ARITHMETIC (rint, 1, ROUND (a, NEAREST_INT, rint))                            \
  ARITHMETIC (minimum, 2, minimum (a, b))                                       \
  ARITHMETIC (maximum, 2, maximum (a, b))                                       \
  ARITHMETIC (sqrt, 1, square_root (a))                                         \
  ARITHMETIC (tanh, 1, choose (SIGN_BITS, a, magnitude_of_tanh (keep (~SIGN_BITS, a)))) \
  LIBRARY (power, 2, pow)                                                       \
  LIBRARY (hypot, 2, hypot)                                                     \
  LIBRARY (exp, 1, exp)                                                         \
  LIBRARY (expm1, 1, expm1)                                                     \
  LIBRARY (log, 1, log)                                                         \
  LIBRARY (log2, 1, log2)                                                       \
  LIBRARY (log10, 1, log10)                                                     \
  LIBRARY (log1p, 1, log1p)                                                     \
  LIBRARY (sin, 1, sin)                                                         \
  LIBRARY (cos, 1, cos)                                                         \
  LIBRARY (tan, 1, tan)                                                         \
  LIBRARY (arcsin, 1, asin)                                                     \
  LIBRARY (arccos, 1, acos)                                                     \
  LIBRARY (arctan, 1, atan)                                                     \
  LIBRARY (arctan2, 2, atan2)                                                   \
  LIBRARY (erf, 1, erf)

/* The cheapest operations cost less than storing their results, so each is also joined to those
 * that may follow it. Both round as they would apart. */
#define FOLLOWERS(X, name, first)                                               \
  X (name##_add, 3, (first) + c)                                                \
  X (name##_subtract, 3, (first) - c)                                           \
  X (name##_subtract_from, 3, c - (first))                                      \
  X (name##_multiply, 3, (first) * c)                                           \
  X (name##_square, 2, (first) * (first))
#define PAIRS(X)                                                                \
  FOLLOWERS (X, add, a + b) FOLLOWERS (X, subtract, a - b) FOLLOWERS (X, multiply, a * b)
/* clang-format on */

#define SIGN_BITS ((Ints) splat (-(Real) 0))

/* NOLINTBEGIN(bugprone-macro-parentheses): the rows are code. */

/* Sets `a`, `b` and `c` to @count values from number `i` on, and stores what @formula makes. */
#define APPLY(arity, formula, count)                                    \
  {                                                                     \
    Vector a = load_first (first + (i & first_mask), count);            \
    __attribute__ ((unused)) Vector b =                                 \
        arity > 1 ? load_first (second + (i & second_mask), count) : a; \
    __attribute__ ((unused)) Vector c =                                 \
        arity > 2 ? load_first (third + (i & third_mask), count) : a;   \
                                                                        \
    store_some ((Real *) out + i, formula, count);                      \
  }

#define DEFINE_LOOP(name, arity, formula)                                                      \
  static void operation_##name (void *out, const SimdValues *x, const SimdValues *y,           \
                                const SimdValues *z, size_t n)                                 \
  {                                                                                            \
    const Real *first = x->data;                                                               \
    const Real *second = y->data;                                                              \
    const Real *third = z->data;                                                               \
    size_t first_mask = x->mask;                                                               \
    size_t second_mask = y->mask;                                                              \
    size_t third_mask = z->mask;                                                               \
    size_t i = 0;                                                                              \
                                                                                               \
    _Pragma ("GCC unroll 2") for (; i + LANES <= n; i += LANES) APPLY (arity, formula, LANES); \
    if (i < n)                                                                                 \
      APPLY (arity, formula, n % LANES);                                                       \
  }

#if defined(SIMD_HAVE_MVEC) && X86_WIDTH
/* libmvec names a function by its instruction set, its lanes and its arguments. */
#if X86_WIDTH == 64
#define MVEC_PREFIX BY_PRECISION ("_ZGVeN16", "_ZGVeN8")
#elif X86_WIDTH == 32
#define MVEC_PREFIX BY_PRECISION ("_ZGVdN8", "_ZGVdN4")
#else
#define MVEC_PREFIX BY_PRECISION ("_ZGVbN4", "_ZGVbN2")
#endif
#define MVEC_1(function) (Vector a) __asm__(MVEC_PREFIX "v_" #function BY_PRECISION ("f", ""))
#define MVEC_2(function) \
  (Vector a, Vector b) __asm__(MVEC_PREFIX "vv_" #function BY_PRECISION ("f", ""))
#define ARGUMENTS_1 (a)
#define ARGUMENTS_2 (a, b)
#define DEFINE_LIBRARY_LOOP(name, arity, function) \
  Vector mvec_##function MVEC_##arity (function);  \
  DEFINE_LOOP (name, arity, mvec_##function ARGUMENTS_##arity)
#else
#define SCALAR_1(function) BY_LANE_1 (function, a)
#define SCALAR_2(function) BY_LANE_2 (function, a, b)
#define DEFINE_LIBRARY_LOOP(name, arity, function) \
  DEFINE_LOOP (name, arity, SCALAR_##arity (function))
#endif

/* NOLINTEND(bugprone-macro-parentheses) */

OPERATIONS (DEFINE_LOOP, DEFINE_LIBRARY_LOOP)
PAIRS (DEFINE_LOOP)

/* Its argument has the other precision. */
static void
operation_cast (void *out, const SimdValues *x, const SimdValues *y, const SimdValues *z, size_t n)
{
  const BY_PRECISION (double, float) *from = x->data;
  Real *to = out;

  if (x->mask == 0)
    for (size_t i = 0; i < n; i++)
      to[i] = (Real) from[0];
  else
    for (size_t i = 0; i < n; i++)
      to[i] = (Real) from[i];
}

#define LIST_LOOP(name, ...) { #name, operation_##name },
/* The mark keeps a pair apart from an operation of the same name, as `less_equal` could be. */
#define LIST_PAIR(name, ...) { "pair:" #name, operation_##name },
static const SimdOperation operations[] = {
  OPERATIONS (LIST_LOOP, LIST_LOOP) PAIRS (LIST_PAIR) LIST_LOOP (cast, 1){ NULL },
};
