/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The values at which the vector code leaves its fast paths. */

#include "support.h"

#include <float.h>
#include <math.h>

#define FLOAT32 COHERIQ_KERNELS_DTYPE_FLOAT32
#define FLOAT64 COHERIQ_KERNELS_DTYPE_FLOAT64

static CoheriqKernelsDomain *reference;

static double
epsilon (Dtype dtype)
{
  return dtype == FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
}

static double
get (Dtype dtype, const CoheriqKernelsMapping *mapping, gsize i)
{
  return dtype == FLOAT32 ? ((float *) mapping->data)[i] : ((double *) mapping->data)[i];
}

static Array *
new_array (Dtype dtype, gsize n_rows, gsize n_columns, const double *values)
{
  Array *x = coheriq_kernels_array_new (dtype, n_columns > 1 ? 2 : 1, n_rows, n_columns, NULL);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  MUST (coheriq_kernels_array_map_all (x, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, CHECKED));
  for (gsize i = 0; i < n_rows * n_columns; i++)
    if (dtype == FLOAT32)
      ((float *) mapping.data)[i] = (float) values[i];
    else
      ((double *) mapping.data)[i] = values[i];

  return x;
}

/* From below the subnormal numbers to infinity. The error is relative even near 1. */
static void
test_log (gconstpointer data)
{
  Dtype dtype = GPOINTER_TO_UINT (data);
  int span = dtype == FLOAT32 ? 152 : 1077;
  gsize n = 200000;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree double *values = g_new (double, n);
  g_autoptr (Array) x = NULL;
  g_autoptr (Array) y = NULL;
  g_auto (CoheriqKernelsMapping) in = { 0 };
  g_auto (CoheriqKernelsMapping) out = { 0 };

  for (gsize i = 0; i < n; i++)
    {
      double fraction = g_rand_double_range (random, 0.5, 2);

      values[i] = i < n / 2 ? ldexp (fraction, g_rand_int_range (random, -span, span))
                            : 1 + ldexp (fraction - 1, -(int) (i % 2 * i % 40));
    }

  x = new_array (dtype, n, 1, values);
  MUST ((y = coheriq_kernels_log (x, 0, NULL, CHECKED)) != NULL);
  MUST (coheriq_kernels_array_map_all (x, COHERIQ_KERNELS_ACCESS_READ, &in, CHECKED));
  MUST (coheriq_kernels_array_map_all (y, COHERIQ_KERNELS_ACCESS_READ, &out, CHECKED));

  for (gsize i = 0; i < n; i++)
    {
      long double exact = logl (get (dtype, &in, i));

      if (isinf (exact))
        g_assert_cmpfloat (get (dtype, &out, i), ==, exact);
      else
        g_assert_cmpfloat (fabsl (get (dtype, &out, i) - exact), <=,
                           2 * epsilon (dtype) * fabsl (exact));
    }
}

static void
compare_potential (Dtype dtype, gsize n, double scale, int n_sites)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autofree double *values = g_new (double, 4 * n);
  g_autoptr (Array) points = NULL;
  g_autoptr (Array) charges = NULL;

  for (gsize i = 0; i < 4 * n; i++)
    values[i] = i < 3 * n ? scale * g_rand_int_range (random, 0, n_sites) : g_rand_double (random);
  points = new_array (dtype, n, 3, values);
  charges = new_array (dtype, n, 1, values + 3 * n);

  for (int is_weighted = 0; is_weighted < 2; is_weighted++)
    {
      Array *weights = is_weighted ? charges : NULL;
      double expected = 0;
      double got = 0;

      MUST (coheriq_kernels_domain_potential (reference, points, weights, &expected, CHECKED));
      MUST (coheriq_kernels_potential (points, weights, &got, CHECKED));
      g_assert_cmpfloat (fabs (got - expected), <=, 48 * epsilon (dtype) * expected);
    }
}

static void
test_potential (gconstpointer data)
{
  Dtype dtype = GPOINTER_TO_UINT (data);
  /* In double precision, some or all of these distances are out of the estimate's range. */
  static const double scales[] = { 1e-100, 1e-22, 1e16, 1e100 };

  for (gsize n = 2; n < 140; n++)
    compare_potential (dtype, n, 1, 1000);

  compare_potential (dtype, 1100, 1, 2);
  compare_potential (dtype, 1100, 1, 20);
  for (gsize i = 0; i < G_N_ELEMENTS (scales); i++)
    compare_potential (dtype, 300, dtype == FLOAT64 ? scales[i] : 1e-15 * pow (1e10, (double) i),
                       2000);
}

/* Points in a line, 2^@exponent apart, whose weights make the total the same at any spacing. */
static void
assert_line_of_points (Dtype dtype, gsize n, int exponent)
{
  g_autofree double *values = g_new0 (double, 4 * n);
  g_autoptr (Array) points = NULL;
  g_autoptr (Array) weights = NULL;
  double expected = 0;
  double got = 0;

  for (gsize i = 0; i < n; i++)
    {
      values[3 * i + 1] = ldexp (1.2345677614212036 * (double) (i + 1), exponent);
      values[3 * n + i] = ldexp (1, exponent / 2);
    }
  if (dtype == FLOAT32)
    for (gsize i = 0; i < 3 * n; i++)
      values[i] = (float) values[i];

  for (gsize i = 0; i < n; i++)
    {
      long double row = 0;

      for (gsize j = 0; j < i; j++)
        row += ldexp (1, exponent) / (values[3 * i + 1] - values[3 * j + 1]);
      expected += (double) row;
    }

  points = new_array (dtype, n, 3, values);
  weights = new_array (dtype, n, 1, values + 3 * n);

  MUST (coheriq_kernels_potential (points, weights, &got, CHECKED));
  g_assert_cmpfloat (fabs (got - expected), <=, 48 * epsilon (dtype) * expected);
  MUST (coheriq_kernels_domain_potential (reference, points, weights, &got, CHECKED));
  g_assert_cmpfloat (fabs (got - expected), <=, 48 * epsilon (dtype) * expected);
}

/* The squared distances overflow, underflow or lose digits, for all pairs or for some. */
static void
test_potential_far_and_near (gconstpointer data)
{
  Dtype dtype = GPOINTER_TO_UINT (data);
  int edge = dtype == FLOAT32 ? 64 : 512;
  static const gsize counts[] = { 2, 70, 260 };

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    for (int sign = -1; sign <= 1; sign += 2)
      {
        for (int exponent = edge - 8; exponent <= edge + 16; exponent += 2)
          assert_line_of_points (dtype, counts[i], sign * exponent);
        assert_line_of_points (dtype, counts[i], sign * (2 * edge - 16));
      }
}

static void
test_ball_hits (void)
{
  /* A batch lies across the carry into the counter's high word, or ends at the last point. */
  static const guint64 starts[] = { 0, (G_GUINT64_CONSTANT (1) << 34) - 37, G_MAXINT64 - 139 };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    for (guint64 offset = 0; offset < 5; offset++)
      for (guint64 n = 1; n <= 135; n++)
        {
          guint64 first = starts[i] + offset;
          guint64 seed = G_MAXUINT64 - n;
          guint dims = 1 + n % 5;
          guint64 expected = 0;
          guint64 got = 0;

          MUST (coheriq_kernels_domain_ball_hits (reference, first, n, dims, seed, &expected,
                                                  CHECKED));
          MUST (coheriq_kernels_ball_hits (first, n, dims, seed, &got, CHECKED));
          g_assert_cmpuint (got, ==, expected);
        }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_assert_nonnull (get_entry ("simd"));
  reference = get_entry ("reference");

  g_test_add_data_func ("/ranges/log/float32", GUINT_TO_POINTER (FLOAT32), test_log);
  g_test_add_data_func ("/ranges/log/float64", GUINT_TO_POINTER (FLOAT64), test_log);
  g_test_add_data_func ("/ranges/potential/float32", GUINT_TO_POINTER (FLOAT32), test_potential);
  g_test_add_data_func ("/ranges/potential/float64", GUINT_TO_POINTER (FLOAT64), test_potential);
  g_test_add_data_func ("/ranges/far-and-near/float32", GUINT_TO_POINTER (FLOAT32),
                        test_potential_far_and_near);
  g_test_add_data_func ("/ranges/far-and-near/float64", GUINT_TO_POINTER (FLOAT64),
                        test_potential_far_and_near);
  g_test_add_func ("/ranges/ball_hits", test_ball_hits);

  return g_test_run ();
}
