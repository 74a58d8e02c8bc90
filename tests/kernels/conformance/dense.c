/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "suite.h"

typedef struct
{
  gsize m;
  gsize k;
  /* The columns of the second factor, or IS_VECTOR. */
  gssize n;
} Sizes;

#define IS_VECTOR (-1)

static Array *
call_product (const Trial *trial, Array **in, Array *out, GError **error)
{
  Array *b = in[1] != NULL ? in[1] : in[0];

  if (coheriq_kernels_array_get_n_dims (b) == 1)
    return coheriq_kernels_gemv (in[0], b, out, error);
  return coheriq_kernels_gemm (in[0], b, out, error);
}

static double *
list_magnitudes (const Data *x)
{
  double *magnitudes = g_new0 (double, x->n + 1);

  for (gsize i = 0; i < x->n; i++)
    magnitudes[i] = magnitude (at (x, i));
  return magnitudes;
}

/* If @a is @b, the kernel gets one array twice. */
static void
try_product (const Data *a, const Data *b)
{
  Shape shape = { a->shape.n_rows, b->shape.n_columns, b->shape.n_dims };
  g_autofree Answer *answers = g_new (Answer, shape.n_rows * shape.n_columns);
  g_autofree double *left = list_magnitudes (a);
  g_autofree double *right = list_magnitudes (b);
  gsize k = a->shape.n_columns;
  gsize n = shape.n_columns;
  Dtype t = a->dtype;

  for (gsize i = 0; i < shape.n_rows; i++)
    for (gsize j = 0; j < n; j++)
      {
        Value sum = { 0 };
        double terms = 0;

        for (gsize l = 0; l < k; l++)
          {
            sum = plus (sum, times (t, at (a, i * k + l), at (b, l * n + j)));
            terms += left[i * k + l] * right[l * n + j];
          }

        answers[i * n + j] = (Answer){ sum, (double) (k + 4) * epsilon (t) * terms };
      }

  try_array (&(Trial){ { a, a != b ? b : NULL }, .mixes = TRUE }, call_product, t, shape, answers);
}

static Data *
new_second_factor (Dtype t, Sizes sizes)
{
  return data_new_random (t, sizes.n == IS_VECTOR ? (Shape) VECTOR (sizes.k)
                                                  : (Shape) MATRIX (sizes.k, sizes.n));
}

static void
try_sizes (Dtype t, const Sizes *sizes, gsize n_sizes)
{
  for (gsize i = 0; i < n_sizes; i++)
    {
      g_autoptr (Data) a = data_new_random (t, (Shape) MATRIX (sizes[i].m, sizes[i].k));
      g_autoptr (Data) b = new_second_factor (t, sizes[i]);

      try_product (a, b);
    }
}

/* An odd value in either factor meets a zero in the other, which must not be skipped. */
static void
try_non_finite (Dtype t, Sizes sizes)
{
  static const double values[] = { NAN, INFINITY };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (values); i++)
    {
      g_autoptr (Data) a = data_new_random (t, (Shape) MATRIX (sizes.m, sizes.k));
      g_autoptr (Data) b = new_second_factor (t, sizes);

      data_set (a, 2 * sizes.k, i % 2 == 0 ? values[i / 2] : 0, 0);
      data_set (b, 0, i % 2 == 0 ? 0 : values[i / 2], 0);
      try_product (a, b);
    }
}

static void
test_gemv_small (Dtype t)
{
  static const gsize extents[] = { 0, 1, 2, 7, 16, 67 };

  for (gsize i = 0; i < G_N_ELEMENTS (extents); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (extents); j++)
      try_sizes (t, &(Sizes){ extents[i], extents[j], IS_VECTOR }, 1);
}

static void
test_gemv_large (Dtype t)
{
  static const Sizes sizes[] = {
    { 521, 523, IS_VECTOR },
    { 256, 256, IS_VECTOR },
    { 2, 40009, IS_VECTOR },
    { 30011, 3, IS_VECTOR },
  };

  try_sizes (t, sizes, G_N_ELEMENTS (sizes));
}

static void
test_gemv_non_finite (Dtype t)
{
  try_non_finite (t, (Sizes){ 19, 21, IS_VECTOR });
}

static void
test_gemm_small (Dtype t)
{
  static const Sizes sizes[] = {
    { 0, 3, 2 },    { 3, 0, 2 },    { 3, 2, 0 },   { 1, 1, 1 }, { 1, 17, 1 },
    { 5, 1, 7 },    { 1, 5, 9 },    { 9, 5, 1 },   { 2, 3, 5 }, { 4, 4, 4 },
    { 16, 16, 16 }, { 17, 31, 13 }, { 33, 7, 67 },
  };
  g_autoptr (Data) square = data_new_random (t, (Shape) MATRIX (11, 11));

  try_sizes (t, sizes, G_N_ELEMENTS (sizes));
  try_product (square, square);
}

static void
test_gemm_large (Dtype t)
{
  static const Sizes sizes[] = {
    { 137, 131, 139 }, { 128, 64, 128 }, { 3, 4099, 5 }, { 2053, 9, 7 }, { 5, 67, 2053 }
  };

  try_sizes (t, sizes, G_N_ELEMENTS (sizes));
}

static void
test_gemm_non_finite (Dtype t)
{
  try_non_finite (t, (Sizes){ 19, 21, 13 });
}

void
add_dense_tests (void)
{
  add_typed ("/dense-linear/gemv", TYPES_ALL, "small", test_gemv_small);
  add_typed ("/dense-linear/gemv", TYPES_ALL, "large", test_gemv_large);
  add_typed ("/dense-linear/gemv", TYPES_ALL, "non-finite", test_gemv_non_finite);
  add_typed ("/dense-linear/gemm", TYPES_ALL, "small", test_gemm_small);
  add_typed ("/dense-linear/gemm", TYPES_ALL, "large", test_gemm_large);
  add_typed ("/dense-linear/gemm", TYPES_ALL, "non-finite", test_gemm_non_finite);
}
