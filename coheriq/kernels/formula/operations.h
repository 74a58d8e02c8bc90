/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The one table of the operations that a formula can use. docs/operations.md says how to add one.
 *
 * A row names its arguments a, b and c, and is of one of three kinds:
 *
 *   PRIMITIVE (name, arity, flags, bound, cost, scalar, complex)   engines implement it
 *   DERIVED (name, arity, flags, bound, real, complex)             it is a formula of others
 *   BUILT_IN (name, arity)                                         the compiler knows it
 *
 * `bound` is the largest error for real arguments, in ε times the result. `cost` is a rough time,
 * in additions. `scalar` is the reference, as type-generic C. `real` and `complex` are formulas,
 * whose literals have the precision of the arguments; engines thus never see a complex value. With
 * no `complex`, the operation takes real arguments only. */

#pragma once

#include "coheriq/kernels/coheriq-kernels-expression.h"

typedef enum
{
  /* It gives a truth value. */
  OPERATION_IS_TEST = 1 << 0,
  /* It gives a truth value if it takes nothing else. */
  OPERATION_KEEPS_TRUTH = 1 << 1,
  /* It takes only truth values. */
  OPERATION_NEEDS_TRUTH = 1 << 2,
  OPERATION_IS_BITWISE = OPERATION_IS_TEST | OPERATION_NEEDS_TRUTH,
} OperationFlags;

/* clang-format off */
#define OPERATIONS(PRIMITIVE, DERIVED, BUILT_IN)                                                   \
  PRIMITIVE (add, 2, 0, 0.5, 1, a + b, "complex(real(a) + real(b), imag(a) + imag(b))")            \
  PRIMITIVE (subtract, 2, 0, 0.5, 1, a - b, "complex(real(a) - real(b), imag(a) - imag(b))")       \
  PRIMITIVE (multiply, 2, OPERATION_KEEPS_TRUTH, 0.5, 1, a * b,                                    \
             "complex(real(a)*real(b) - imag(a)*imag(b), real(a)*imag(b) + imag(a)*real(b))")      \
  PRIMITIVE (divide, 2, 0, 0.5, 4, a / b,                                                          \
             "s = maximum(abs(real(b)), abs(imag(b))); u = b / s;"                                 \
             "a * conj(u) / (real(u)*real(u) + imag(u)*imag(u)) / s")                              \
  PRIMITIVE (negative, 1, 0, 0, 1, -a, "complex(-real(a), -imag(a))")                              \
  DERIVED (positive, 1, 0, 0, "a", "a")                                                            \
  DERIVED (square, 1, 0, 0.5, "a * a", "a * a")                                                    \
  DERIVED (reciprocal, 1, 0, 0.5, "1 / a", "1 / a")                                                \
  PRIMITIVE (power, 2, 0, 4, 60, pow (a, b),                                                       \
             "where(b == 0, 1, where((a == 0) & (real(b) > 0), 0, exp(b * log(a))))")              \
  PRIMITIVE (fmod, 2, 0, 0, 60, fmod (a, b), NULL)                                                 \
  DERIVED (remainder, 2, 0, 0.5,                                                                   \
           "m = fmod(a, b); where(m == 0, copysign(0, b), where((m < 0) ^ (b < 0), m + b, m))",    \
           NULL)                                                                                   \
  DERIVED (floor_divide, 2, 0, 2,                                                                  \
           "m = fmod(a, b); q = rint((a - m) / b) - ((m != 0) & ((m < 0) ^ (b < 0)));"             \
           "where(b == 0, a / b, q)", NULL)                                                        \
                                                                                                   \
  PRIMITIVE (less, 2, OPERATION_IS_TEST, 0, 1, a < b, NULL)                                        \
  PRIMITIVE (less_equal, 2, OPERATION_IS_TEST, 0, 1, a <= b, NULL)                                 \
  DERIVED (greater, 2, OPERATION_IS_TEST, 0, "b < a", NULL)                                        \
  DERIVED (greater_equal, 2, OPERATION_IS_TEST, 0, "b <= a", NULL)                                 \
  PRIMITIVE (equal, 2, OPERATION_IS_TEST, 0, 1, a == b,                                            \
             "(real(a) == real(b)) & (imag(a) == imag(b))")                                        \
  PRIMITIVE (not_equal, 2, OPERATION_IS_TEST, 0, 1, a != b,                                        \
             "(real(a) != real(b)) | (imag(a) != imag(b))")                                        \
  DERIVED (isnan, 1, OPERATION_IS_TEST, 0, "a != a", "a != a")                                     \
  DERIVED (isinf, 1, OPERATION_IS_TEST, 0, "abs(a) == inf", "isinf(real(a)) | isinf(imag(a))")     \
  DERIVED (isfinite, 1, OPERATION_IS_TEST, 0, "abs(a) < inf",                                      \
           "isfinite(real(a)) & isfinite(imag(a))")                                                \
  DERIVED (bitwise_and, 2, OPERATION_IS_BITWISE, 0, "a * b", NULL)                                 \
  DERIVED (bitwise_or, 2, OPERATION_IS_BITWISE, 0, "maximum(a, b)", NULL)                          \
  DERIVED (bitwise_xor, 2, OPERATION_IS_BITWISE, 0, "a != b", NULL)                                \
  DERIVED (invert, 1, OPERATION_IS_BITWISE, 0, "a == 0", NULL)                                     \
  DERIVED (logical_and, 2, OPERATION_IS_TEST, 0, "(a != 0) & (b != 0)", "(a != 0) & (b != 0)")     \
  DERIVED (logical_or, 2, OPERATION_IS_TEST, 0, "(a != 0) | (b != 0)", "(a != 0) | (b != 0)")      \
  DERIVED (logical_xor, 2, OPERATION_IS_TEST, 0, "(a != 0) ^ (b != 0)", "(a != 0) ^ (b != 0)")     \
  DERIVED (logical_not, 1, OPERATION_IS_TEST, 0, "a == 0", "a == 0")                               \
  PRIMITIVE (where, 3, OPERATION_KEEPS_TRUTH, 0, 1, a != 0 ? b : c,                                \
             "complex(where(a, real(b), real(c)), where(a, imag(b), imag(c)))")                    \
                                                                                                   \
  PRIMITIVE (abs, 1, OPERATION_KEEPS_TRUTH, 0, 1, fabs (a), "hypot(real(a), imag(a))")             \
  PRIMITIVE (copysign, 2, 0, 0, 1, copysign (a, b), NULL)                                          \
  DERIVED (sign, 1, 0, 0, "where(a > 0, 1, where(a < 0, -1, abs(a)))",                             \
           "where(a == 0, 0, a / abs(a))")                                                         \
  PRIMITIVE (floor, 1, 0, 0, 1, floor (a), NULL)                                                   \
  PRIMITIVE (ceil, 1, 0, 0, 1, ceil (a), NULL)                                                     \
  PRIMITIVE (trunc, 1, 0, 0, 1, trunc (a), NULL)                                                   \
  PRIMITIVE (rint, 1, 0, 0, 1, rint (a), "complex(rint(real(a)), rint(imag(a)))")                  \
  PRIMITIVE (minimum, 2, OPERATION_KEEPS_TRUTH, 0, 2, a < b || isnan (a) ? a : b, NULL)            \
  PRIMITIVE (maximum, 2, OPERATION_KEEPS_TRUTH, 0, 2, a > b || isnan (a) ? a : b, NULL)            \
  DERIVED (clip, 3, 0, 0, "minimum(maximum(a, b), c)", NULL)                                       \
                                                                                                   \
  PRIMITIVE (sqrt, 1, 0, 0.5, 5, sqrt (a),                                                         \
             "t = sqrt(0.5*abs(a) + 0.5*abs(real(a))); u = where(t == 0, 0, abs(imag(a)) / (2*t));"\
             "p = real(a) >= 0; complex(where(p, t, u), copysign(where(p, u, t), imag(a)))")       \
  PRIMITIVE (hypot, 2, 0, 4, 15, hypot (a, b), NULL)                                               \
  PRIMITIVE (exp, 1, 0, 4, 15, exp (a), "exp(real(a)) * complex(cos(imag(a)), sin(imag(a)))")      \
  PRIMITIVE (expm1, 1, 0, 4, 20, expm1 (a),                                                        \
             "x = real(a); y = imag(a);"                                                           \
             "complex(expm1(x)*cos(y) - 2*square(sin(0.5*y)), exp(x)*sin(y))")                     \
  PRIMITIVE (log, 1, 0, 4, 20, log (a), "complex(log(abs(a)), angle(a))")                          \
  PRIMITIVE (log2, 1, 0, 4, 20, log2 (a), "log(a) * 1.4426950408889634")                           \
  PRIMITIVE (log10, 1, 0, 4, 20, log10 (a), "log(a) * 0.4342944819032518")                         \
  PRIMITIVE (log1p, 1, 0, 4, 25, log1p (a), "log(1 + a)")                                          \
  PRIMITIVE (sin, 1, 0, 4, 20, sin (a),                                                            \
             "complex(sin(real(a)) * cosh(imag(a)), cos(real(a)) * sinh(imag(a)))")                \
  PRIMITIVE (cos, 1, 0, 4, 20, cos (a),                                                            \
             "complex(cos(real(a)) * cosh(imag(a)), -sin(real(a)) * sinh(imag(a)))")               \
  PRIMITIVE (tan, 1, 0, 4, 30, tan (a), "-1j * tanh(1j * a)")                                      \
  PRIMITIVE (arcsin, 1, 0, 4, 30, asin (a), NULL)                                                  \
  PRIMITIVE (arccos, 1, 0, 4, 30, acos (a), NULL)                                                  \
  PRIMITIVE (arctan, 1, 0, 4, 30, atan (a), NULL)                                                  \
  PRIMITIVE (arctan2, 2, 0, 4, 40, atan2 (a, b), NULL)                                             \
  DERIVED (sinh, 1, 0, 16,                                                                         \
           "t = expm1(abs(a)); h = exp(0.5*abs(a));"                                               \
           "copysign(where(abs(a) < 40, 0.5*(t + t/(t + 1)), 0.5*h*h), a)", "-1j * sin(1j * a)")   \
  DERIVED (cosh, 1, 0, 16, "h = exp(0.5*abs(a)); 0.5*h*h + 0.5/h/h", "cos(1j * a)")                \
  PRIMITIVE (tanh, 1, 0, 4, 25, tanh (a),                                                          \
             "t = tanh(real(a)); u = tan(imag(a)); complex(t, u) / complex(1, t*u)")               \
  PRIMITIVE (erf, 1, 0, 4, 30, erf (a), NULL)                                                      \
                                                                                                   \
  BUILT_IN (real, 1)                                                                               \
  BUILT_IN (imag, 1)                                                                               \
  BUILT_IN (complex, 2)                                                                            \
  DERIVED (conj, 1, 0, 0, "a", "complex(real(a), -imag(a))")                                       \
  DERIVED (angle, 1, 0, 4, "arctan2(0, a)", "arctan2(imag(a), real(a))")                           \
  BUILT_IN (float32, 1)                                                                            \
  BUILT_IN (float64, 1)                                                                            \
  BUILT_IN (complex64, 1)                                                                          \
  BUILT_IN (complex128, 1)                                                                         \
  /* From one precision to the other. A formula writes it as one of the four above. */             \
  PRIMITIVE (cast, 1, 0, 0.5, 1, a, NULL)

#define OPERATION_ID(name, ...) OPERATION_##name,
typedef enum
{
  OPERATIONS (OPERATION_ID, OPERATION_ID, OPERATION_ID)
  N_OPERATIONS
} OperationId;
#undef OPERATION_ID
/* clang-format on */

typedef struct
{
  const char *name;
  guint arity;
  OperationFlags flags;
  double bound;
  guint cost;
  /* A primitive's reference for @n elements, in double precision. It reads `arity` arguments. */
  void (*apply) (double *out, const double *const *arguments, gsize n);
  const char *real_formula;
  const char *complex_formula;
} Operation;

extern const Operation operations[N_OPERATIONS];

/* A node keeps its operation's row in its padding, which spares the reference a search. */
#define NODE_OPERATION_ID(node) ((node)->padding[0])

gboolean operation_find (const char *name, OperationId *id);

GVariant *operations_describe (void);
