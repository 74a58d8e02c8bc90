/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The primitive operations that the engine has, on numbers a, b and c of type T. A row is all that
 * one needs: linker.c finds it by name, and hands on an expression that uses any other. */

#ifndef OPERATIONS
#define OPERATIONS(X, LONG)                                         \
  X (add, a + b)                                                    \
  X (subtract, a - b)                                               \
  X (multiply, a * b)                                               \
  X (divide, division (a, b))                                       \
  X (negative, negation (a))                                        \
  LONG (power, exponentiation (a, b))                               \
  X (fmod, truncated_remainder (a, b))                              \
  X (less, T (a < b))                                               \
  X (less_equal, T (a <= b))                                        \
  X (equal, T (a == b))                                             \
  X (not_equal, T (!(a == b)))                                      \
  X (where, a == 0 ? c : b)                                         \
  X (abs, with_sign (a, T (1)))                                     \
  X (copysign, with_sign (a, b))                                    \
  X (floor, with_sign (floor (a), a))                               \
  X (ceil, with_sign (ceil (a), a))                                 \
  X (trunc, toward_zero (a))                                        \
  X (rint, nearest_whole (a))                                       \
  X (minimum, least (a, b))                                         \
  X (maximum, greatest (a, b))                                      \
  X (sqrt, square_root (a))                                         \
  X (hypot, hypotenuse (a, b))                                      \
  X (exp, exponential (a, T (0)))                                   \
  X (expm1, exponential_less_one (a))                               \
  X (log, logarithm (a, LN_2, T (1)))                               \
  X (log2, logarithm (a, T2 (1, 0), LOG2_E))                        \
  X (log10, logarithm (a, LOG10_2, LOG10_E))                        \
  X (log1p, logarithm_of_one_plus (a))                              \
  X (sin, sine_and_cosine (a).x)                                    \
  X (cos, sine_and_cosine (a).y)                                    \
  X (tan, tangent (a))                                              \
  LONG (arcsin, angle_of (a, square_root ((1 - a) * (1 + a))))      \
  LONG (arccos, angle_of (square_root ((1 - a) * (1 + a)), a))      \
  LONG (arctan, angle_of (a, T (1)))                                \
  LONG (arctan2, angle_of (a, b))                                   \
  X (tanh, hyperbolic_tangent (a))                                  \
  X (erf, error_function (a))

/* `precise` stops a driver from fusing or reordering operations, so each is rounded as written. */
#define DEFINE_OPERATION(name, value)                                        \
  precise T one_##name (const T a, const T b, const T c)                     \
  {                                                                          \
    return value;                                                            \
  }                                                                          \
                                                                             \
  T4 NAMED (name) (const uint unused, const T4 a, const T4 b, const T4 c)    \
  {                                                                          \
    return T4 (one_##name (a.x, b.x, c.x), one_##name (a.y, b.y, c.y),       \
               one_##name (a.z, b.z, c.z), one_##name (a.w, b.w, c.w));      \
  }

/* In double precision, four copies of these keep more constants than AMD has scalar registers for.
 * So they take one number at a time. */
#define DEFINE_LOOP(name, value)                                             \
  precise T4 NAMED (name) (const uint unused, const T4 x, const T4 y, const T4 z) \
  {                                                                          \
    T4 first = x, second = y, third = z;                                     \
                                                                             \
    [[dont_unroll]] for (uint i = 0; i < 4; i++)                             \
      {                                                                      \
        T a = first.x, b = second.x, c = third.x;                            \
                                                                             \
        first = T4 (first.yzw, value);                                       \
        second = second.yzwx;                                                \
        third = third.yzwx;                                                  \
      }                                                                      \
    return first;                                                            \
  }

#define NAME_OPERATION(name, value) NAMED (name) (0, T4 (0), T4 (0), T4 (0));
#endif

#if WIDE
OPERATIONS (DEFINE_OPERATION, DEFINE_LOOP)
#else
OPERATIONS (DEFINE_OPERATION, DEFINE_OPERATION)
#endif

void
NAMED (name_operations) ()
{
  OPERATIONS (NAME_OPERATION, NAME_OPERATION)
}
