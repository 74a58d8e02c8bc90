/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "judge.h"

#define BLOCK 4096

typedef Answer (*ElementFunc) (const Problem *p, Dtype t, Value x, Value y);

/* The second input is repeated to the length of the first. */
INLINE void
solve_elements (const Problem *p, Judge *judge, ElementFunc answer)
{
  const Data *x = &p->in[0];
  const Data *y = second_input (p)->n > 0 ? second_input (p) : x;

  for (gsize start = 0; start < x->n; start += BLOCK)
    {
      gsize end = MIN (start + BLOCK, x->n);

      if (!judge_repeats (judge, p, start, end - start))
        for (gsize i = start, j = i % y->n; i < end; i++, j = j + 1 < y->n ? j + 1 : 0)
          expect (judge, i, answer (p, p->dtype, at (x, i), at (y, j)));
    }
}

/* clang-format off */
#define DEFINE_SOLVE(name) \
  static void solve_##name (const Problem *p, Judge *judge) { solve_elements (p, judge, answer_##name); }
/* clang-format on */

static inline Answer
answer_axpy (const Problem *p, Dtype t, Value x, Value y)
{
  Value ax = scaled (t, p->a, x);

  return (Answer){ store (plus (ax, y)), 2 * epsilon (t) * (magnitude (t, ax) + magnitude (t, y)) };
}

static inline Answer
answer_axpb (const Problem *p, Dtype t, Value x, Value y)
{
  return answer_axpy (p, t, x, (Value){ p->b, 0 });
}

static inline Answer
answer_multiply (const Problem *p, Dtype t, Value x, Value y)
{
  Value product = times (t, x, y);

  return (Answer){ store (product), 2 * epsilon (t) * magnitude (t, product) };
}

static inline Answer
answer_abs2 (const Problem *p, Dtype t, Value x, Value y)
{
  return (Answer){ store ((Value){ power (x) }), 2 * epsilon (t) * (double) power (x) };
}

static inline Answer
answer_log (const Problem *p, Dtype t, Value x, Value y)
{
  double argument = x.re < p->a ? p->a : (double) x.re;
  long double result = is_single (t) ? log (argument) : logl (argument);

  return (Answer){ store ((Value){ result }), 4 * epsilon (t) * MAX (1, fabs ((double) result)) };
}

static gboolean
pose_abs2 (Problem *p)
{
  p->out = data_describe (coheriq_kernels_dtype_get_real (p->dtype), p->sample.shape);
  return TRUE;
}

#define IS_SWAPPED ((p->form->flags & FORM_SWAPPED) != 0)

/* clang-format off */
DEFINE_CALL (axpb, p->form->a, args->in[0], p->form->b)
DEFINE_SCALAR_CALL (axpy, p->form->a, args->in[0], args->out)
DEFINE_CALL (multiply, args->in[IS_SWAPPED], args->in[!IS_SWAPPED])
DEFINE_CALL (abs2, args->in[0])
DEFINE_CALL (log, args->in[0], p->form->a)

DEFINE_SOLVE (axpb)
DEFINE_SOLVE (axpy)
DEFINE_SOLVE (multiply)
DEFINE_SOLVE (abs2)
DEFINE_SOLVE (log)

static const Sample broadcasts[] = {
  { MATRIX (0, 3) }, { MATRIX (1, 5) }, { MATRIX (9, 1) }, { MATRIX (3, 3) }, { MATRIX (7, 33) },
  { MATRIX (3, 1025) }, { VECTOR (1) }, { VECTOR (67) },
  { MATRIX (523, 257), .level = LEVEL_THOROUGH }, { { 0 } },
};

static const Special exact_logarithms[] = { { 0, { { 0, 1 }, { 1, -1 } } }, { 0 } };

/* Engines take short cuts for coefficients of 0 and ±1, and 0 is no reason to skip a term. */
const Kernel elementwise_kernels[] = {
  { "elementwise-map", "axpb", TYPES_ALL, KERNEL_IN_PLACE,
    FORMS ({ "axpb (-1.7, x, 0.3)", 0, -1.7, 0.3 },
      { "axpb (0, x, 2)", FORM_RARE, 0, 2 },
      { "axpb (1, x, 0)", FORM_RARE, 1, 0 },
      { "axpb (1, x, -0.3)", FORM_RARE, 1, -0.3 },
      { "axpb (2.3, x, 0)", FORM_RARE, 2.3, 0 }),
    NULL, call_axpb, solve_axpb, ANY_SHAPE, { { "long", long_vector } } },
  { "elementwise-map", "axpy", TYPES_ALL, KERNEL_UPDATES,
    FORMS ({ "axpy (0.7, x, y)", 0, 0.7 },
      { "axpy (0, x, y)", FORM_RARE, 0 },
      { "axpy (1, x, y)", FORM_RARE, 1 },
      { "axpy (-1, x, y)", FORM_RARE, -1 },
      { "axpy (-3.1, x, x)", FORM_RARE | FORM_TWICE, -3.1 }),
    pose_second, call_axpy, solve_axpy, ANY_SHAPE },
  { "elementwise-map", "multiply", TYPES_ALL, KERNEL_IN_PLACE | KERNEL_MIXES_COMPLEX,
    FORMS ({ "multiply (x, y)" }, { "multiply (x, x)", FORM_RARE | FORM_TWICE }),
    pose_second, call_multiply, solve_multiply, ANY_SHAPE },
  { "elementwise-map", "multiply", TYPES_ALL, KERNEL_IN_PLACE,
    FORMS ({ "multiply (x, row)", FORM_ROW },
      { "multiply (row, x)", FORM_RARE | FORM_SWAPPED | FORM_ROW_MATRIX }),
    pose_second, call_multiply, solve_multiply, .more_cases = { { "broadcast", broadcasts } } },
  { "elementwise-map", "multiply", TYPES_COMPLEX, KERNEL_IN_PLACE,
    FORMS ({ "multiply (x, real)", FORM_REAL },
      { "multiply (real, x)", FORM_REAL | FORM_RARE | FORM_SWAPPED },
      { "multiply (x, real row)", FORM_REAL | FORM_ROW },
      { "multiply (real row, x)", FORM_REAL | FORM_RARE | FORM_SWAPPED | FORM_ROW_MATRIX }),
    pose_second, call_multiply, solve_multiply, .more_cases = { { "by-real", broadcasts } } },
  { "elementwise-map", "abs2", TYPES_ALL, KERNEL_IN_PLACE, FORMS ({ "abs2 (x)" }),
    pose_abs2, call_abs2, solve_abs2, ANY_SHAPE },
  { "elementwise-map", "log", TYPES_REAL, KERNEL_IN_PLACE,
    FORMS ({ "log (x, 0.001)", 0, 1e-3 },
      { "log (x, 0)", FORM_RARE, 0 },
      { "log (x, -∞)", FORM_RARE, -INFINITY }),
    NULL, call_log, solve_log, ANY_SHAPE },
  { "elementwise-map", "log", TYPES_REAL, KERNEL_IN_PLACE, FORMS ({ "log (x, -1)", 0, -1 }),
    NULL, call_log, solve_log,
    .more_cases = { { "range", SAMPLES (
        { VECTOR (4093), .values = VALUES_EXPONENTS },
        { VECTOR (1021), .values = VALUES_NEAR_ONE, .specials = exact_logarithms }) } } },
  { 0 },
};
/* clang-format on */
