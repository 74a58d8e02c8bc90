/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "suite.h"

static Array *
call_laplacian (const Trial *trial, Array **in, Array *out, GError **error)
{
  return coheriq_kernels_laplacian (in[0], trial->a, trial->b, out, error);
}

static Answer
solve (const Data *x, gsize row, gsize column, double a, double b)
{
  Dtype t = x->dtype;
  gsize width = x->shape.n_columns;
  gsize i = row * width + column;
  const gsize neighbours[] = {
    row > 0 ? i - width : i,
    row + 1 < x->shape.n_rows ? i + width : i,
    column > 0 ? i - 1 : i,
    column + 1 < width ? i + 1 : i,
  };
  guint n_neighbours = 2 * x->shape.n_dims;
  Value sum = scaled (t, -(long double) n_neighbours, at (x, i));
  double terms = magnitude (sum);

  for (guint k = 0; k < G_N_ELEMENTS (neighbours) && k < n_neighbours; k++)
    {
      sum = plus (sum, at (x, neighbours[k]));
      terms += magnitude (at (x, neighbours[k]));
    }

  return (Answer){ plus (scaled (t, a, sum), scaled (t, b, at (x, i))),
                   4 * epsilon (t) * (fabs (a) * terms + fabs (b) * magnitude (at (x, i))) };
}

static void
try_laplacian (const Data *x, double a, double b)
{
  g_autofree Answer *answers = g_new (Answer, x->n);
  Dtype t = x->dtype;

  for (gsize i = 0; i < x->shape.n_rows; i++)
    for (gsize j = 0; j < x->shape.n_columns; j++)
      answers[i * x->shape.n_columns + j] = solve (x, i, j, rounded (t, a), rounded (t, b));

  try_array (&(Trial){ { x }, .a = a, .b = b, .mixes = TRUE }, call_laplacian, t, x->shape,
             answers);
}

static void
check_laplacian (const Data *x)
{
  try_laplacian (x, 0.23, 1.1);

  if (x->n < 200)
    {
      try_laplacian (x, -1, 0);
      try_laplacian (x, 0, 1);
    }
}

static void
test_thin (Dtype t)
{
  g_autoptr (Data) wide = data_new_random (t, (Shape) MATRIX (3, 20011));
  g_autoptr (Data) tall = data_new_random (t, (Shape) MATRIX (30011, 2));

  check_laplacian (wide);
  check_laplacian (tall);
}

void
add_stencil_tests (void)
{
  add_any_shape ("/stencil/laplacian", TYPES_ALL, check_laplacian);
  add_typed ("/stencil/laplacian", TYPES_ALL, "thin", test_thin);
}
