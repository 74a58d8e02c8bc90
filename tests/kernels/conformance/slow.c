/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Arrays larger than any cache, and several calling threads. */

#include "suite.h"

#define LONG_LENGTH ((gsize) 1 << 26)
#define N_THREADS 4

/* A multiple of 2⁻²⁴ below 1, so that a double holds any sum of 2²⁶ of them exactly. */
static float
long_element (gsize i)
{
  return (float) ((guint32) (i * 2654435761U) >> 8) * 0x1p-24F;
}

static float *
map_local (Array *array,
           CoheriqKernelsAccess access,
           CoheriqKernelsMapping *mapping,
           gsize *first,
           gsize *n)
{
  g_autoptr (GError) error = NULL;

  coheriq_kernels_array_get_local_rows (array, first, n);
  coheriq_kernels_array_map (array, access, *first, *n, mapping, &error);
  g_assert_no_error (error);
  return mapping->data;
}

static Array *
new_long_array (void)
{
  g_autoptr (GError) error = NULL;
  Array *x = coheriq_kernels_array_new_1d (FLOAT32, LONG_LENGTH, &error);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  float *elements;
  gsize first;
  gsize n;

  g_assert_no_error (error);
  elements = map_local (x, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, &first, &n);
  for (gsize i = 0; i < n; i++)
    elements[i] = long_element (first + i);

  return x;
}

static void
test_long_sums (void)
{
  g_autoptr (Array) x = new_long_array ();
  g_autoptr (GError) error = NULL;
  long double squares = 0;
  double sum = 0;
  double got;

  for (gsize i = 0; i < LONG_LENGTH; i++)
    {
      double element = long_element (i);

      sum += element;
      squares += element * element;
    }

  coheriq_kernels_sum (x, &got, NULL, &error);
  g_assert_no_error (error);
  g_assert_cmpfloat_with_epsilon (got, sum, 32 * epsilon (FLOAT32) * sum);

  coheriq_kernels_dot (x, x, &got, NULL, &error);
  g_assert_no_error (error);
  g_assert_cmpfloat_with_epsilon (got, squares, 32 * epsilon (FLOAT32) * squares);
}

static void
test_long_cumsum (void)
{
  g_autoptr (Array) x = new_long_array ();
  g_autoptr (GError) error = NULL;
  g_autoptr (Array) result = coheriq_kernels_cumsum (x, x, &error);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  const float *got;
  double sum = 0;
  gsize first;
  gsize n;

  g_assert_no_error (error);
  got = map_local (result, COHERIQ_KERNELS_ACCESS_READ, &mapping, &first, &n);

  for (gsize i = 0; i < first + n; i++)
    {
      sum += long_element (i);
      if (i >= first && !(fabs (got[i - first] - sum) <= 32 * epsilon (FLOAT32) * sum))
        g_error ("Element %zu is %.9g, not %.9g", i, got[i - first], sum);
    }
}

static void
test_long_axpb (void)
{
  g_autoptr (Array) x = new_long_array ();
  g_autoptr (GError) error = NULL;
  g_autoptr (Array) result = coheriq_kernels_axpb (3, x, 1, NULL, &error);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  const float *got;
  gsize first;
  gsize n;

  g_assert_no_error (error);
  got = map_local (result, COHERIQ_KERNELS_ACCESS_READ, &mapping, &first, &n);

  for (gsize i = 0; i < n; i++)
    {
      double wanted = 3.0 * long_element (first + i) + 1;

      if (!(fabs (got[i] - wanted) <= 2 * epsilon (FLOAT32) * wanted))
        g_error ("Element %zu is %.9g, not %.9g", first + i, got[i], wanted);
    }
}

static void
assert_sum (Array *x, double wanted, double tolerance)
{
  g_autoptr (GError) error = NULL;
  double got;

  coheriq_kernels_sum (x, &got, NULL, &error);
  g_assert_no_error (error);
  g_assert_cmpfloat_with_epsilon (got, wanted, tolerance * wanted);
}

/* @data is a square matrix of ones that all threads read. Each fills its own with a number that no
 * other thread has, and checks the sums of what kernels make of that. */
static gpointer
call_kernels (gpointer data)
{
  static int next_value = 1;
  Array *ones = data;
  double n = (double) coheriq_kernels_array_get_n_rows (ones);

  for (guint step = 0; step < 8; step++)
    {
      double value = g_atomic_int_add (&next_value, 1);
      g_autoptr (Array) x = coheriq_kernels_axpb (value, ones, 0, NULL, NULL);
      g_autoptr (Array) product = coheriq_kernels_gemm (x, ones, NULL, NULL);
      g_autoptr (Array) spectra = coheriq_kernels_rfft (x, NULL, NULL);
      g_autoptr (Array) sums = coheriq_kernels_cumsum (x, NULL, NULL);
      g_autoptr (Array) smooth = coheriq_kernels_laplacian (x, 1, 2, NULL, NULL);
      double epsilon32 = epsilon (FLOAT32);

      assert_sum (x, value * n * n, 34 * epsilon32);
      assert_sum (product, value * n * n * n, (n + 38) * epsilon32);
      assert_sum (spectra, value * n * n, (4 * (log2 (n) + 2) * sqrt (n) + 36) * epsilon32);
      assert_sum (sums, value * n * n * (n * n + 1) / 2, 66 * epsilon32);
      assert_sum (smooth, 2 * value * n * n, 54 * epsilon32);
    }

  return NULL;
}

static void
test_threads (void)
{
  g_autoptr (Data) data = data_new_uniform (FLOAT32, (Shape) MATRIX (512, 512), 1, 1);
  g_auto (Operand) ones = { 0 };
  GThread *threads[N_THREADS];

  operand_init (&ones, data, PLACE_ENGINE, FALSE);

  for (gsize i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new ("caller", call_kernels, ones.array);
  for (gsize i = 0; i < N_THREADS; i++)
    g_thread_join (threads[i]);
}

void
add_slow_tests (void)
{
  add_plain ("/long/sums", test_long_sums);
  add_plain ("/long/cumsum", test_long_cumsum);
  add_plain ("/long/axpb", test_long_axpb);
  add_plain ("/threads/distinct-outputs", test_threads);
}
