/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* `map` and `reduce`, through formulas. A form's text is the formula, of the arrays x, y and z and
 * the numbers a and b. A reduction's option is its axis. */

#include "config.h"

#include "judge.h"

#define BLOCK 4096
#define ALL_AXES (-2)

gboolean
pose_formula (Problem *p)
{
  const char *arrays[] = { "x", "y", "z", NULL };
  guint n_arrays = (p->form->flags & FORM_TWICE) != 0 ? 2 : 1;

  while (n_arrays < MAX_INPUTS && p->in[n_arrays].bytes != NULL)
    n_arrays++;

  arrays[n_arrays] = NULL;
  p->formula =
      coheriq_kernels_formula_new (p->form->text, arrays, (const char *[]){ "a", "b", NULL }, NULL);
  g_assert (p->formula != NULL);
  return TRUE;
}

/* The last of a formula's results is the one that is judged. */
gboolean
call_formula (const Problem *p, Arguments *args, GError **error)
{
  guint n_results = coheriq_kernels_formula_get_n_results (p->formula);
  Array *outs[COHERIQ_KERNELS_MAX_OUTPUTS] = { 0 };
  g_autoptr (GPtrArray) results = NULL;
  gsize n_arrays = 0;

  while (n_arrays < MAX_INPUTS && args->in[n_arrays] != NULL)
    n_arrays++;

  outs[n_results - 1] = args->out;
  results = coheriq_kernels_formula_evaluate (p->formula, args->in, n_arrays,
                                              (const double[]){ p->form->a, p->form->b }, 2, outs,
                                              n_results, error);

  return results != NULL && take_result (args, g_object_ref (results->pdata[n_results - 1]));
}

static gboolean
pose_two (Problem *p)
{
  return pose_second (p) && pose_formula (p);
}

/* The element of the second input that is broadcast to element @i of the first. */
INLINE Value
get_partner (const Problem *p, gsize i)
{
  const Data *y = second_input (p);

  g_assert (y->n > 0);
  if ((p->form->flags & FORM_COLUMN) != 0)
    return at (y, i / (p->in[0].n / y->n));

  return at (y, i < y->n ? i : i % y->n);
}

typedef Answer (*ElementFunc) (const Problem *p, Dtype t, Value x, Value y);

INLINE void
solve_map (const Problem *p, Judge *judge, ElementFunc answer)
{
  for (gsize start = 0; start < p->out.n; start += BLOCK)
    {
      gsize end = MIN (start + BLOCK, p->out.n);

      if (!judge_repeats (judge, p, start, end - start))
        for (gsize i = start; i < end; i++)
          expect (judge, i, answer (p, p->dtype, at (&p->in[0], i), get_partner (p, i)));
    }
}

static inline Answer
answer_arithmetic (const Problem *p, Dtype t, Value x, Value y)
{
  Value product = times (t, scaled (t, p->a, x), y);

  return (Answer){ store (plus (product, (Value){ p->b })),
                   4 * epsilon (t) * (magnitude (t, product) + fabs (p->b)) };
}

static void
solve_arithmetic (const Problem *p, Judge *judge)
{
  solve_map (p, judge, answer_arithmetic);
}

static inline Answer
answer_fused (const Problem *p, Dtype t, Value x, Value y)
{
  long double linear = p->a * x.re;
  long double growth = is_single (t) ? exp ((double) y.re) : expl (y.re);

  return (Answer){ store ((Value){ linear + growth }),
                   epsilon (t) * (double) (fabsl (linear) + 5 * growth) };
}

static void
solve_fused (const Problem *p, Judge *judge)
{
  solve_map (p, judge, answer_fused);
}

/* To the other precision. */
static gboolean
pose_cast (Problem *p)
{
  static const Dtype others[] = {
    [FLOAT32] = FLOAT64, [FLOAT64] = FLOAT32, [COMPLEX64] = COMPLEX128, [COMPLEX128] = COMPLEX64
  };

  p->out = data_describe (others[p->dtype], p->sample.shape);
  return g_str_has_prefix (p->form->text, coheriq_kernels_dtype_get_name (p->out.dtype)) &&
         pose_formula (p);
}

static void
solve_cast (const Problem *p, Judge *judge)
{
  for (gsize i = 0; i < p->out.n; i++)
    {
      Stored x = stored_at (&p->in[0], i);

      expect (judge, i, (Answer){ { (float) x.re, (float) x.im } });
    }
}

static Axis
get_reduced_axis (const Problem *p)
{
  return p->form->option == ALL_AXES ? (Axis){ 1, p->in[0].n, 1 }
                                     : shape_get_axis (p->sample.shape, p->form->option);
}

/* The formulas keep the reduced dimensions, since a problem's arrays have at least one. */
static gboolean
pose_reduced (Problem *p)
{
  gsize lengths[3];
  int rank = (int) shape_get_lengths (p->sample.shape, lengths);

  if (p->form->option >= rank - 1)
    return FALSE;

  p->out = data_describe (p->dtype, p->form->option == ALL_AXES
                                        ? shape_from_lengths ((const gsize[]){ 1, 1, 1 }, rank)
                                        : shape_with_length (p->sample.shape, p->form->option, 1));
  return pose_formula (p);
}

static gboolean
pose_sum (Problem *p)
{
  /* For a vector, the last axis is all of them. */
  return (p->form->option != -1 || p->sample.shape.n_dims > 1) && pose_second (p) &&
         pose_reduced (p);
}

static void
solve_sum (const Problem *p, Judge *judge)
{
  Axis axis = get_reduced_axis (p);
  g_autofree Total *totals = g_new0 (Total, p->out.n + 1);
  gsize place = 0;

  for (gsize i = 0; i < axis.n_outer; i++)
    for (gsize k = 0; k < axis.length; k++)
      for (gsize j = 0; j < axis.n_inner; j++, place++)
        total_add (&totals[i * axis.n_inner + j], p->dtype,
                   store (times (p->dtype, at (&p->in[0], place), get_partner (p, place))));

  for (gsize i = 0; i < p->out.n; i++)
    expect (judge, i, total_answer (&totals[i], p->dtype, 32));
}

static gboolean
pose_extreme (Problem *p)
{
  return p->in[0].n > 0 && pose_reduced (p);
}

/* The form's first coefficient is 1 for the largest, and −1 for the smallest. */
static void
solve_extreme (const Problem *p, Judge *judge)
{
  Axis axis = get_reduced_axis (p);

  for (gsize i = 0; i < axis.n_outer; i++)
    for (gsize j = 0; j < axis.n_inner; j++)
      {
        double best = -INFINITY;

        for (gsize k = 0; k < axis.length && !isnan (best); k++)
          {
            double x = p->a * stored_at (&p->in[0], (i * axis.length + k) * axis.n_inner + j).re;

            best = x <= best ? best : x;
          }

        expect (judge, i * axis.n_inner + j, (Answer){ { p->a * best } });
      }
}

/* clang-format off */
#define ARITHMETIC "a * x * y + b"

static const Sample cubes[] = {
  { CUBE (1, 1, 1) }, { CUBE (2, 3, 5) }, { CUBE (3, 37, 1) }, { CUBE (5, 7, 67) }, { { 0 } },
};

static const Sample thin[] = {
  { MATRIX (3, 1031) },
  { MATRIX (20011, 3), .values = VALUES_EQUAL, .types = TYPES_FLOAT32 },
  { MATRIX (3, 20011), .level = LEVEL_THOROUGH },
  { MATRIX (70001, 2), .level = LEVEL_THOROUGH, .values = VALUES_EQUAL },
  { { 0 } },
};

const Kernel expression_kernels[] = {
  { "expression", "map", TYPES_REAL, KERNEL_IN_PLACE, FORMS ({ "a * x + exp(y)", 0, -1.7 }),
    pose_two, call_formula, solve_fused,
    .more_cases = { { "fused", SAMPLES ({ VECTOR (4099) }) } } },
  { "expression", "map", TYPES_ALL, KERNEL_IN_PLACE | KERNEL_MIXES_COMPLEX,
    FORMS ({ ARITHMETIC, 0, -1.7, 0.3 },
      { ARITHMETIC, FORM_ROW, -1.7, 0.3 },
      { ARITHMETIC, FORM_RARE | FORM_COLUMN, -1.7, 0.3 },
      { ARITHMETIC, FORM_RARE | FORM_TWICE, 0, 0.3 },
      { "x + y, " ARITHMETIC, FORM_RARE, 1, 0 }),
    pose_two, call_formula, solve_arithmetic, ANY_SHAPE, { { "any-rank", cubes } } },
  { "expression", "map", TYPES_ALL, 0,
    FORMS ({ "float32(x)" }, { "float64(x)" }, { "complex64(x)" }, { "complex128(x)" }),
    pose_cast, call_formula, solve_cast,
    .more_cases = { { "cast", SAMPLES ({ VECTOR (1031) }) } } },
  { "reduction", "reduce", TYPES_ALL, KERNEL_MIXES_COMPLEX,
    FORMS ({ "sum(x * y, keepdims=True)", .option = ALL_AXES },
      { "sum(x * y, axis=0, keepdims=True)", .option = 0 },
      { "sum(x * y, axis=1, keepdims=True)", .option = 1 },
      { "sum(x * y, axis=-1, keepdims=True)", FORM_ROW, .option = -1 }),
    pose_sum, call_formula, solve_sum, ANY_SHAPE, { { "any-rank", cubes } } },
  { "reduction", "reduce", TYPES_ALL, 0,
    FORMS ({ "sum(x * y, keepdims=True)", FORM_TWICE, .option = ALL_AXES },
      { "sum(x * y, axis=0, keepdims=True)", FORM_TWICE, .option = 0 },
      { "sum(x * y, axis=-1, keepdims=True)", FORM_TWICE, .option = -1 }),
    pose_sum, call_formula, solve_sum, .more_cases = { { "thin", thin } } },
  { "reduction", "reduce", TYPES_REAL, 0,
    FORMS ({ "max(x, keepdims=True)", 0, 1, .option = ALL_AXES },
      { "min(x, keepdims=True)", 0, -1, .option = ALL_AXES },
      { "max(x, axis=0, keepdims=True)", 0, 1, .option = 0 },
      { "min(x, axis=-1, keepdims=True)", 0, -1, .option = -1 }),
    pose_extreme, call_formula, solve_extreme,
    .more_cases = { { "extremes", SAMPLES (
        { VECTOR (1) }, { MATRIX (9, 35), .values = VALUES_NEGATIVE }, { CUBE (5, 7, 67) },
        { MATRIX (9, 35), .specials = non_finite_specials },
        { MATRIX (263, 521), .level = LEVEL_THOROUGH, .values = VALUES_OFFSET }) } } },
  { 0 },
};
/* clang-format on */
