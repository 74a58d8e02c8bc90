/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "suite.h"
#include "total.h"

static gboolean
call_sum (Array **in, double *re, double *im, GError **error)
{
  return coheriq_kernels_sum (in[0], re, im, error);
}

static gboolean
call_dot (Array **in, double *re, double *im, GError **error)
{
  return coheriq_kernels_dot (in[0], in[1] != NULL ? in[1] : in[0], re, im, error);
}

static gboolean
call_max (Array **in, double *re, double *im, GError **error)
{
  *im = 0;
  return coheriq_kernels_max (in[0], re, error);
}

static void
check_sum (const Data *x)
{
  Total total = { 0 };

  for (gsize i = 0; i < x->n; i++)
    total_add (&total, at (x, i));

  try_scalar (&(Trial){ { x } }, call_sum, total_answer (&total, 32 * epsilon (x->dtype)));
}

/* Without @y, this takes the product of an array with itself. */
static void
try_dot (const Data *x, const Data *y)
{
  Total total = { 0 };

  for (gsize i = 0; i < x->n; i++)
    total_add (&total, times (x->dtype, at (x, i), at (y != NULL ? y : x, i)));

  try_scalar (&(Trial){ { x, y }, .mixes = is_complex (x->dtype) }, call_dot,
              total_answer (&total, 32 * epsilon (x->dtype)));
}

static void
check_dot (const Data *x)
{
  g_autoptr (Data) y = data_new_random (x->dtype, x->shape);

  if (y->n > 100)
    data_set (y, 0, 0, 0);

  try_dot (x, y);
  if (x->n < 200)
    try_dot (x, NULL);
}

/* Equal terms round the same way each time, so a plain running sum drifts. */
static void
test_equal_terms (Dtype t)
{
  g_autoptr (Data) x = data_new_uniform (t, (Shape) VECTOR (200003), 0.1, 0.1);

  if (g_str_has_prefix (g_test_get_path (), "/reduction/sum/"))
    check_sum (x);
  else
    try_dot (x, NULL);
}

static void
check_max (const Data *x)
{
  long double largest = -INFINITY;

  if (x->n == 0)
    return;

  for (gsize i = 0; i < x->n && !isnan (largest); i++)
    if (!(at (x, i).re <= largest))
      largest = at (x, i).re;

  try_scalar (&(Trial){ { x } }, call_max, (Answer){ { largest, 0 }, 0 });
}

/* All elements are negative, so that padding with zeros shows. */
static void
test_max_anywhere (Dtype t)
{
  static const gsize places[][2] = {
    { 1, 0 },      { 37, 0 },         { 37, 17 },         { 37, 36 },
    { 140009, 0 }, { 140009, 70005 }, { 140009, 140008 },
  };
  g_autoptr (Data) lowest = data_new (t, (Shape) VECTOR (5));

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autoptr (Data) x = data_new_uniform (t, (Shape) VECTOR (places[i][0]), -9, -2);

      data_set (x, places[i][1], -1.1, 0);
      check_max (x);
      data_set (x, places[i][1], NAN, 0);
      check_max (x);
    }

  for (gsize i = 0; i < lowest->n; i++)
    data_set (lowest, i, -INFINITY, 0);
  check_max (lowest);
}

void
add_reduction_tests (void)
{
  add_any_shape ("/reduction/sum", TYPES_ALL, check_sum);
  add_typed ("/reduction/sum", TYPES_ALL, "equal-terms", test_equal_terms);
  add_any_shape ("/reduction/dot", TYPES_ALL, check_dot);
  add_typed ("/reduction/dot", TYPES_ALL, "equal-terms", test_equal_terms);
  add_any_shape ("/reduction/max", TYPES_REAL, check_max);
  add_typed ("/reduction/max", TYPES_REAL, "anywhere", test_max_anywhere);
}
