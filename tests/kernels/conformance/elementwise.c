/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "suite.h"

static Array *
call_axpb (const Trial *trial, Array **in, Array *out, GError **error)
{
  return coheriq_kernels_axpb (trial->a, in[0], trial->b, out, error);
}

static Array *
call_axpy (const Trial *trial, Array **in, Array *out, GError **error)
{
  return coheriq_kernels_axpy (trial->a, in[0], out, error) ? g_object_ref (out) : NULL;
}

static Array *
call_multiply (const Trial *trial, Array **in, Array *out, GError **error)
{
  return coheriq_kernels_multiply (in[0], in[1] != NULL ? in[1] : in[0], out, error);
}

static Array *
call_multiply_swapped (const Trial *trial, Array **in, Array *out, GError **error)
{
  return coheriq_kernels_multiply (in[1], in[0], out, error);
}

static Array *
call_abs2 (const Trial *trial, Array **in, Array *out, GError **error)
{
  return coheriq_kernels_abs2 (in[0], out, error);
}

static Array *
call_log (const Trial *trial, Array **in, Array *out, GError **error)
{
  return coheriq_kernels_log (in[0], trial->a, out, error);
}

/* Adds @addend to a·x, or else the trial's b. */
static void
try_linear (const Trial *trial, ArrayKernel kernel, const Data *addend)
{
  const Data *x = trial->in[0];
  g_autofree Answer *answers = g_new (Answer, x->n);
  Dtype t = x->dtype;

  for (gsize i = 0; i < x->n; i++)
    {
      Value ax = scaled (t, rounded (t, trial->a), at (x, i));
      Value b = addend != NULL ? at (addend, i) : (Value){ rounded (t, trial->b), 0 };

      answers[i] = (Answer){ plus (ax, b), 2 * epsilon (t) * (magnitude (ax) + magnitude (b)) };
    }

  try_array (trial, kernel, t, x->shape, answers);
}

static void
check_axpb (const Data *x)
{
  try_linear (&(Trial){ { x }, .a = -1.7, .b = 0.3, .in_place = 1 }, call_axpb, NULL);

  /* A coefficient of 0 is no reason to skip a term. */
  if (x->n < 200)
    try_linear (&(Trial){ { x }, .a = 0, .b = 2, .in_place = 1 }, call_axpb, NULL);
}

static void
check_axpy (const Data *x)
{
  g_autoptr (Data) y = data_new_random (x->dtype, x->shape);
  Trial trial = { { x, y }, .a = 0.7, .in_place = 2, .is_always_in_place = TRUE };

  try_linear (&trial, call_axpy, y);
  if (x->n >= 200)
    return;

  trial.a = 0;
  try_linear (&trial, call_axpy, y);
  try_linear (&(Trial){ { x }, .a = -3.1, .in_place = 1, .is_always_in_place = TRUE }, call_axpy,
              x);
}

/* Without @y, this multiplies an array by itself. */
static void
try_multiply (const Data *x, const Data *y, ArrayKernel kernel)
{
  const Data *factor = y != NULL ? y : x;
  g_autofree Answer *answers = g_new (Answer, x->n);
  Dtype t = x->dtype;
  Trial trial = { { x, y }, .in_place = 1, .mixes = is_complex (t) };

  if (y != NULL && y->dtype == t && y->n < 200 && y->shape.n_dims == x->shape.n_dims &&
      y->shape.n_rows == x->shape.n_rows)
    trial.in_place |= 2;

  for (gsize i = 0; i < x->n; i++)
    {
      Value product = times (t, at (x, i), at (factor, i % factor->n));

      answers[i] = (Answer){ product, 2 * epsilon (t) * magnitude (product) };
    }

  try_array (&trial, kernel, t, x->shape, answers);
}

static void
check_multiply (const Data *x)
{
  g_autoptr (Data) y = data_new_random (x->dtype, x->shape);

  if (y->n > 1)
    data_set (y, 0, 0, 0);

  try_multiply (x, y, call_multiply);
  if (x->n < 200)
    try_multiply (x, NULL, call_multiply);
}

static void
try_broadcasts (Dtype t, Dtype row_type)
{
  static const Shape shapes[] = { MATRIX (0, 3), MATRIX (1, 5),  MATRIX (9, 1),
                                  MATRIX (3, 3), MATRIX (7, 33), MATRIX (523, 257) };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autoptr (Data) x = data_new_random (t, shapes[i]);
      g_autoptr (Data) vector = data_new_random (row_type, (Shape) VECTOR (x->shape.n_columns));
      g_autoptr (Data) row = data_new_random (row_type, (Shape) MATRIX (1, x->shape.n_columns));

      try_multiply (x, vector, call_multiply);
      if (x->n < 1000)
        try_multiply (x, row, call_multiply_swapped);
    }
}

static void
test_multiply_broadcast (Dtype t)
{
  try_broadcasts (t, t);
}

static void
test_multiply_by_real (Dtype t)
{
  static const Shape shapes[] = { VECTOR (1), VECTOR (67), MATRIX (5, 19), VECTOR (70001) };
  Dtype real = coheriq_kernels_dtype_get_real (t);

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autoptr (Data) x = data_new_random (t, shapes[i]);
      g_autoptr (Data) y = data_new_random (real, shapes[i]);

      try_multiply (x, y, i % 2 == 0 ? call_multiply_swapped : call_multiply);
    }

  try_broadcasts (t, real);
}

static void
check_abs2 (const Data *x)
{
  g_autofree Answer *answers = g_new (Answer, x->n);
  Dtype t = x->dtype;

  for (gsize i = 0; i < x->n; i++)
    answers[i] = (Answer){ { power (at (x, i)), 0 }, 2 * epsilon (t) * (double) power (at (x, i)) };

  try_array (&(Trial){ { x }, .in_place = !is_complex (t) }, call_abs2,
             coheriq_kernels_dtype_get_real (t), x->shape, answers);
}

static void
try_log (const Data *x, double lowest)
{
  g_autofree Answer *answers = g_new (Answer, x->n);
  Dtype t = x->dtype;

  for (gsize i = 0; i < x->n; i++)
    {
      long double argument =
          at (x, i).re < rounded (t, lowest) ? rounded (t, lowest) : at (x, i).re;
      long double result = logl (argument);

      answers[i] = (Answer){ { result, 0 }, 4 * epsilon (t) * fmax (1, fabs ((double) result)) };
    }

  try_array (&(Trial){ { x }, .a = lowest, .in_place = 1 }, call_log, t, x->shape, answers);
}

static void
check_log (const Data *x)
{
  try_log (x, 1e-3);

  if (x->n < 200)
    {
      try_log (x, 0);
      try_log (x, -INFINITY);
    }
}

/* Every exponent of a normal number, and the neighbourhood of 1. */
static void
test_log_range (Dtype t)
{
  g_autoptr (Data) x = data_new_uniform (t, (Shape) VECTOR (4093), 1, 1.999);
  g_autoptr (Data) near_one = data_new_uniform (t, (Shape) VECTOR (1021), 0.999, 1.001);
  int largest = is_single (t) ? 127 : 1023;

  for (int i = 0; i < (int) x->n; i++)
    data_set (x, i, ldexp ((double) at (x, i).re, largest - i % (2 * largest)), 0);
  data_set (near_one, 0, 1, 0);
  data_set (near_one, 1, -0.0, 0);

  try_log (x, 0);
  try_log (near_one, -1);
}

void
add_elementwise_tests (void)
{
  add_any_shape ("/elementwise-map/axpb", TYPES_ALL, check_axpb);
  add_any_shape ("/elementwise-map/axpy", TYPES_ALL, check_axpy);
  add_any_shape ("/elementwise-map/multiply", TYPES_ALL, check_multiply);
  add_typed ("/elementwise-map/multiply", TYPES_ALL, "broadcast", test_multiply_broadcast);
  add_typed ("/elementwise-map/multiply", TYPES_COMPLEX, "by-real", test_multiply_by_real);
  add_any_shape ("/elementwise-map/abs2", TYPES_ALL, check_abs2);
  add_any_shape ("/elementwise-map/log", TYPES_REAL, check_log);
  add_typed ("/elementwise-map/log", TYPES_REAL, "range", test_log_range);
}
