/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds each primitive operation to its row of the table, in a formula of its own, since an engine
 * that lacks one operation hands on the whole formula. A form's option is the row. */

#include "config.h"

#include "coheriq/kernels/formula/operations.h"
#include "judge.h"

#include <tgmath.h>

/* Every pair of these and their negatives is tried. */
static const double landmarks[] = { 0, 0.5, 1, 2, 2.5, 3, 1e-20, 100, 1e20, INFINITY, NAN };
#define N_LANDMARKS (2 * G_N_ELEMENTS (landmarks))

/* NOLINTBEGIN(bugprone-macro-parentheses): the rows are code. */
#define NOTHING(...)
#define DEFINE_EXACT(name, arity, flags, bound, cost, scalar, formula) \
  static long double exact_##name (long double a, long double b, long double c) { return scalar; }
#define EXACT(name, ...) [OPERATION_##name] = exact_##name,
#define ARGUMENTS_1 "(x)"
#define ARGUMENTS_2 "(x, y)"
#define ARGUMENTS_3 "(x, y, z)"
#define FORM(name, arity, flags, bound, ...) \
  { #name ARGUMENTS_##arity, 0, bound, arity, OPERATION_##name },
/* NOLINTEND(bugprone-macro-parentheses) */

OPERATIONS (DEFINE_EXACT, NOTHING, NOTHING)

static long double (*const exact[]) (long double,
                                     long double,
                                     long double) = { OPERATIONS (EXACT, NOTHING, NOTHING) };

/* The first coefficient is the bound, and the second the number of arguments. */
static const Form forms[] = { OPERATIONS (FORM, NOTHING, NOTHING){ 0 } };

static double
get_landmark (gsize i)
{
  return i % 2 == 0 ? landmarks[i % N_LANDMARKS / 2] : -landmarks[i % N_LANDMARKS / 2];
}

/* After the landmarks, a third of the numbers keep their size, and the rest are spread over a
 * narrow and a wide range of exponents. */
static gboolean
pose_operation (Problem *p)
{
  for (guint k = 1; k < (guint) p->form->b; k++)
    problem_add_input (p, k, p->dtype, p->sample.shape);

  for (guint k = 0; k < (guint) p->form->b; k++)
    for (gsize i = 0; i < p->out.n; i++)
      {
        int range = i % 3 == 0 ? 0 : i % 3 == 1 ? 7 : 40;
        int exponent = (int) (i / 3 * (2 * k + 1) % (2 * range + 1)) - range;

        data_set (&p->in[k], i,
                  i < N_LANDMARKS * N_LANDMARKS ? get_landmark (k == 0 ? i : i / N_LANDMARKS + k)
                                                : ldexp (stored_at (&p->in[k], i).re, exponent),
                  0);
      }

  return p->form->option != OPERATION_cast && pose_formula (p);
}

/* A device may flush a subnormal result to zero. */
static void
solve_operation (const Problem *p, Judge *judge)
{
  double smallest = is_single (p->dtype) ? FLT_MIN : DBL_MIN;
  double largest = is_single (p->dtype) ? FLT_MAX : DBL_MAX;

  for (gsize i = 0; i < p->out.n; i++)
    {
      long double x[MAX_INPUTS] = { 0 };
      long double result;

      for (guint k = 0; k < (guint) p->form->b; k++)
        x[k] = at (&p->in[k], i).re;

      result = exact[p->form->option](x[0], x[1], x[2]);
      if (fabs (result) > largest)
        result *= INFINITY;

      /* The answer was rounded too, to the few more digits of a long double. */
      expect (judge, i,
              (Answer){ store ((Value){ result }),
                        fmax (p->form->a * (epsilon (p->dtype) + 2 * (double) LDBL_EPSILON) *
                                  fabs ((double) result),
                              smallest) });
    }
}

/* clang-format off */
const Kernel operation_kernels[] = {
  { "expression", "map", TYPES_REAL, 0, forms, pose_operation, call_formula, solve_operation,
    .more_cases = { { "operations", SAMPLES (
        { VECTOR (1031), .types = TYPES_FLOAT32 },
        { VECTOR (10007), .level = LEVEL_THOROUGH }) } } },
  { 0 },
};
/* clang-format on */
