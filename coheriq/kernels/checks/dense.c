/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Products. A sample of `gemm` has one argument: the number of columns in the second factor.
 * A sample of `product` is the same, and its factors are then transposed as the form says. */

#include "config.h"

#include "judge.h"

static gboolean
pose_gemv (Problem *p)
{
  problem_add_input (p, 1, p->dtype, (Shape) VECTOR (p->sample.shape.n_columns));
  p->out = data_describe (p->dtype, (Shape) VECTOR (p->sample.shape.n_rows));
  return TRUE;
}

static gboolean
pose_gemm (Problem *p)
{
  gsize m = p->sample.shape.n_rows;
  gsize k = p->sample.shape.n_columns;
  gsize n = p->sample.args[0];

  p->out = data_describe (p->dtype, (Shape) MATRIX (m, n));
  if ((p->form->flags & FORM_TWICE) != 0)
    return m == k && k == n;

  problem_add_input (p, 1, p->dtype, (Shape) MATRIX (k, n));
  return TRUE;
}

static gboolean
pose_product (Problem *p)
{
  if (!((p->form->flags & FORM_ROW) != 0 ? pose_gemv (p) : pose_gemm (p)))
    return FALSE;

  if ((p->form->flags & FORM_TRANSPOSE_A) != 0)
    data_transpose (&p->in[0]);
  if ((p->form->flags & FORM_TRANSPOSE_B) != 0 && (p->form->flags & FORM_TWICE) == 0)
    data_transpose (&p->in[1]);

  return TRUE;
}

static void
solve_product (const Problem *p, Judge *judge)
{
  const Data *b = second_input (p);
  gboolean turns_a = (p->form->flags & FORM_TRANSPOSE_A) != 0;
  gboolean turns_b = (p->form->flags & FORM_TRANSPOSE_B) != 0;
  gsize m = p->sample.shape.n_rows;
  gsize k = p->sample.shape.n_columns;
  gsize n = p->out.shape.n_columns;
  gsize period = p->sample.values == VALUES_PERIODIC ? MIN (m, ROW_PERIOD) : m;
  g_autofree double *left = g_new0 (double, period *k + 1);
  g_autofree double *right = g_new0 (double, k + 1);
  Dtype t = p->dtype;
  guint64 seed = 0;
  g_auto (Data) column = data_new (t, (Shape) VECTOR (k), VALUES_ZERO, &seed);
  g_auto (Data) a = data_new (t, (Shape) MATRIX (period, k), VALUES_ZERO, &seed);

  for (gsize i = 0; i < a.n; i++)
    {
      Stored x = stored_at (&p->in[0], turns_a ? i % k * m + i / k : i);

      data_set (&a, i, x.re, x.im);
      left[i] = magnitude (t, at (&a, i));
    }

  for (gsize j = 0; j < n; j++)
    {
      for (gsize l = 0; l < k; l++)
        {
          Stored x = stored_at (b, turns_b ? j * k + l : l * n + j);

          data_set (&column, l, x.re, x.im);
          right[l] = magnitude (t, at (&column, l));
        }

      for (gsize i = 0; i < period; i++)
        {
          Value sum = { 0 };
          Answer answer;
          double terms = 0;

          for (gsize l = 0; l < k; l++)
            {
              sum = plus (sum, times (t, at (&a, i * k + l), at (&column, l)));
              terms += left[i * k + l] * right[l];
            }

          answer = (Answer){ store (sum), (double) (k + 4) * epsilon (t) * terms };
          for (gsize row = i; row < m; row += period)
            expect (judge, row * n + j, answer);
        }
    }
}

/* clang-format off */
DEFINE_CALL (gemv, args->in[0], args->in[1])
DEFINE_CALL (gemm, args->in[0], args->in[1])
DEFINE_CALL (product, args->in[0], (p->form->flags & FORM_TRANSPOSE_A) != 0,
             args->in[1], (p->form->flags & FORM_TRANSPOSE_B) != 0)

/* An engine may split a long inner length, where the bound is too wide to show a lost part unless
 * the terms are few. */
static const Sample gemv_large[] = {
  { MATRIX (521, 523), .values = VALUES_PERIODIC },
  { MATRIX (2, 40009), .values = VALUES_SPARSE },
  { MATRIX (256, 256), .level = LEVEL_THOROUGH },
  { MATRIX (2, 40009), .level = LEVEL_THOROUGH },
  { MATRIX (30011, 3), .level = LEVEL_THOROUGH },
  { { 0 } },
};

static const Sample gemv_small[] = {
  { MATRIX (0, 0) }, { MATRIX (0, 7) }, { MATRIX (7, 0) }, { MATRIX (1, 1) }, { MATRIX (1, 2) },
  { MATRIX (2, 1) }, { MATRIX (1, 67) }, { MATRIX (67, 1) }, { MATRIX (2, 2) },
  { MATRIX (2, 16) }, { MATRIX (16, 2) }, { MATRIX (7, 7) }, { MATRIX (7, 16) },
  { MATRIX (16, 7) }, { MATRIX (16, 16) }, { MATRIX (7, 67) }, { MATRIX (67, 2) },
  { MATRIX (16, 67) }, { MATRIX (67, 16) }, { MATRIX (67, 67) },
  { { 0 } },
};

static const Case gemv_cases[] = {
  { "small", gemv_small },
  { "large", gemv_large },
  { "huge", SAMPLES (
      { MATRIX (1031, 2053), .level = LEVEL_HUGE, .values = VALUES_PERIODIC },
      { MATRIX (3, 300007), .level = LEVEL_HUGE, .values = VALUES_SPARSE },
      { MATRIX (300007, 3), .level = LEVEL_HUGE, .values = VALUES_PERIODIC }) },
  { 0 },
};

static const Case gemm_cases[] = {
  { "small", SAMPLES (
      { MATRIX (0, 3), { 2 } }, { MATRIX (3, 0), { 2 } }, { MATRIX (3, 2), { 0 } },
      { MATRIX (1, 1), { 1 } }, { MATRIX (1, 17), { 1 } }, { MATRIX (5, 1), { 7 } },
      { MATRIX (1, 5), { 9 } }, { MATRIX (9, 5), { 1 } }, { MATRIX (2, 3), { 5 } },
      { MATRIX (4, 4), { 4 } }, { MATRIX (11, 11), { 11 } }, { MATRIX (16, 16), { 16 } },
      { MATRIX (17, 31), { 13 } }, { MATRIX (33, 7), { 67 } }) },
  { "large", SAMPLES (
      { MATRIX (137, 131), { 139 }, .values = VALUES_PERIODIC },
      { MATRIX (3, 4099), { 5 }, .values = VALUES_SPARSE },
      { MATRIX (128, 64), { 128 }, LEVEL_THOROUGH },
      { MATRIX (2053, 9), { 7 }, LEVEL_THOROUGH },
      { MATRIX (5, 67), { 2053 }, LEVEL_THOROUGH }) },
  { "huge", SAMPLES (
      { MATRIX (263, 523), { 277 }, LEVEL_HUGE, VALUES_PERIODIC },
      { MATRIX (1031, 7), { 2053 }, LEVEL_HUGE, VALUES_PERIODIC },
      { MATRIX (17, 131101), { 3 }, LEVEL_HUGE, VALUES_SPARSE, .types = TYPES_FLOAT32 }) },
  { 0 },
};

const Kernel dense_kernels[] = {
  { "dense-linear", "gemv", TYPES_ALL, KERNEL_MIXES, FORMS ({ "gemv (a, x)" }),
    pose_gemv, call_gemv, solve_product, gemv_cases,
    SAMPLES ({ MATRIX (19, 21) }),
    SAMPLES ({ MATRIX (521, 523), .level = LEVEL_THOROUGH, .values = VALUES_PERIODIC }) },
  { "dense-linear", "gemm", TYPES_ALL, KERNEL_MIXES,
    FORMS ({ "gemm (a, b)" }, { "gemm (a, a)", FORM_RARE | FORM_TWICE }),
    pose_gemm, call_gemm, solve_product, gemm_cases,
    SAMPLES ({ MATRIX (19, 21), { 13 } }),
    SAMPLES ({ MATRIX (137, 131), { 139 }, LEVEL_THOROUGH, VALUES_PERIODIC }) },
  { "dense-linear", "product", TYPES_ALL, KERNEL_MIXES,
    FORMS ({ "product (a.T, b)", FORM_TRANSPOSE_A },
      { "product (a, b.T)", FORM_TRANSPOSE_B },
      { "product (a.T, b.T)", FORM_TRANSPOSE_A | FORM_TRANSPOSE_B },
      { "product (a.T, a)", FORM_RARE | FORM_TWICE | FORM_TRANSPOSE_A }),
    pose_product, call_product, solve_product, gemm_cases,
    SAMPLES ({ MATRIX (19, 21), { 13 } }),
    SAMPLES ({ MATRIX (137, 131), { 139 }, LEVEL_THOROUGH, VALUES_PERIODIC }) },
  { "dense-linear", "product", TYPES_ALL, KERNEL_MIXES,
    FORMS ({ "product (a.T, x)", FORM_TRANSPOSE_A | FORM_ROW }),
    pose_product, call_product, solve_product,
    .more_cases = { { "vector-small", gemv_small }, { "vector-large", gemv_large } } },
  { 0 },
};
/* clang-format on */
