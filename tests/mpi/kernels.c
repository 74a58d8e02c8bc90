/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the conformance suite cannot see: that the work is shared, and what travels for it. */

#include "support.h"

#include <float.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

/* Whole shares for 2, 3 and 4 ranks. */
#define N_ROWS 120
#define N_COLUMNS 64

static void
reset (void)
{
  spy.work = 0;
  traffic = (Traffic){ 0 };
}

static void
assert_cost (guint64 work, guint n_handshakes, guint n_gathers, gsize n_bytes_sent)
{
  g_assert_cmpuint (spy.work, ==, work);
  g_assert_cmpuint (traffic.n_handshakes, ==, n_handshakes);
  g_assert_cmpuint (traffic.n_gathers, ==, n_gathers);
  g_assert_cmpuint (traffic.n_bytes_sent, ==, n_bytes_sent);
  reset ();
}

static void
assert_same_everywhere (double value)
{
  double on_root = value;

  MPI_Bcast (&on_root, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  g_assert_cmpmem (&value, sizeof value, &on_root, sizeof on_root);
}

static void
test_costs (void)
{
  g_autoptr (Array) x = new_ramp (N_ROWS, N_COLUMNS);
  g_autoptr (Array) square = new_ramp (N_COLUMNS, N_COLUMNS);
  g_autoptr (Array) vector = new_ramp (N_COLUMNS, 0);
  guint64 share = N_ROWS / n_ranks;
  gsize n_neighbours = (rank > 0) + (rank < n_ranks - 1);
  guint64 hits;

  reset ();
  RUN (axpb, 2, x, 1, NULL);
  assert_cost (share, 0, 0, 0);
  RUN (rfft, x, NULL);
  assert_cost (share, 0, 0, 0);
  sum_of (x);
  assert_cost (share, 1, 0, 0);
  RUN (cumsum, x, NULL);
  assert_cost (rank > 0 ? 2 * share : share, 1, 0, 0);
  RUN (laplacian, x, 1, 0, NULL);
  assert_cost (share + 6, 1, 0, n_neighbours * N_COLUMNS * sizeof (float));
  RUN (gemv, x, vector, NULL);
  assert_cost (share, 1, 1, 0);
  RUN (gemm, x, square, NULL);
  assert_cost (share, 1, 1, 0);
  g_assert_true (coheriq_kernels_ball_hits (0, N_ROWS, 2, 0, &hits, NULL));
  assert_cost (share, 1, 0, 0);
}

static void
test_spectrogram_costs (void)
{
  const gsize width = 64;
  const gsize hop = 16;
  g_autoptr (Array) signal = new_ramp ((N_ROWS - 1) * hop + width, 0);
  g_autoptr (Array) window = new_ramp (width, 0);
  g_autoptr (Array) bank = new_ramp (width / 2 + 1, 4);

  reset ();
  for (guint i = 1; i <= 3; i++)
    {
      RUN (spectrogram, signal, window, hop, bank, NULL);
      g_assert_cmpuint (spy.work, ==, i * N_ROWS / n_ranks);
      g_assert_cmpuint (traffic.n_bytes_sent, <=, i * width * sizeof (float));
      g_assert_cmpuint (traffic.n_gathers, ==, 2);
    }
}

static double
sum_product (Array *a, Array *x)
{
  g_autoptr (Array) product = coheriq_kernels_gemv (a, x, NULL, NULL);

  return sum_of (product);
}

/* The matrix is 0 1, 2 3, and the vector begins as 0 1. With more than two ranks some hold none of
 * it. */
static void
test_gathered_until_changed (void)
{
  g_autoptr (Array) a = new_ramp (2, 2);
  g_autoptr (Array) x = new_ramp (2, 0);
  g_auto (Mapping) mapping = { 0 };
  float *last = NULL;

  g_assert_cmpfloat (sum_product (a, x), ==, 4);
  RUN (axpb, 1, x, 1, x);
  g_assert_cmpfloat (sum_product (a, x), ==, 10);

  if (rank == 1)
    last = map_rows (x, WRITE, 1, 1, &mapping);

  for (int value = 5; value <= 7; value++)
    {
      if (last != NULL)
        *last = (float) value;
      if (value == 7)
        coheriq_kernels_mapping_clear (&mapping);
      g_assert_cmpfloat (sum_product (a, x), ==, 2 + 4 * value);
    }

  reset ();
  g_assert_cmpfloat (sum_product (a, x), ==, 30);
  g_assert_cmpuint (traffic.n_gathers, ==, 0);
}

static double
sum_pairs (const float *points, gsize n)
{
  long double total = 0;

  for (const float *a = points; a < points + 3 * n; a += 3)
    for (const float *b = points; b < a; b += 3)
      {
        double d[] = { (double) a[0] - b[0], (double) a[1] - b[1], (double) a[2] - b[2] };

        total += 1 / sqrt (d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
      }

  return (double) total;
}

/* Returns this rank's work, in fair shares. If @twin is not 0, that point is very near the first.
 */
static double
try_potential (gsize n, gsize twin)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree float *data = g_new0 (float, 3 * n);
  g_autoptr (Array) points =
      coheriq_kernels_array_new_borrowed (FLOAT32, 2, n, 3, data, FALSE, NULL, NULL, NULL);
  double wanted;
  double got;

  for (gsize i = 3; i < 3 * n; i++)
    data[i] = (float) g_rand_double (random) * (i / 3 == twin ? 1e-9F : 1);
  wanted = sum_pairs (data, n);

  reset ();
  g_assert_true (coheriq_kernels_potential (points, NULL, &got, NULL));
  g_assert_cmpfloat_with_epsilon (got, wanted, 64 * FLT_EPSILON * wanted);
  assert_same_everywhere (got);

  return (double) spy.work * n_ranks / ((double) n * (double) (n - 1) / 2);
}

/* There are 49 groups, so a sixth of the work is repeated. */
static void
test_potential_shares (void)
{
  double work = try_potential (5000, 0);

  g_assert_cmpfloat (work, >, 1);
  g_assert_cmpfloat (work, <, 1.25);
}

/* For 500 points there are 25 groups at first, so these two start in the same one. */
static void
test_potential_close_pair (void)
{
  g_assert_cmpfloat (try_potential (500, 24), <, 1.5);
  g_assert_cmpfloat (try_potential (500, 25), >, 2);
}

static void
test_same_scalar (void)
{
  g_autoptr (Array) x = new_ramp (9973, 0);
  double dot;

  RUN (axpb, 1e-3 / 7, x, -0.07, x);
  assert_same_everywhere (sum_of (x));
  g_assert_true (coheriq_kernels_dot (x, x, &dot, NULL, NULL));
  assert_same_everywhere (dot);
}

static void
test_errors_alike (void)
{
  g_autoptr (Array) x = new_ramp (N_ROWS, N_COLUMNS);
  g_autoptr (GError) error = NULL;
  double before = sum_of (x);
  double sum;

  g_assert_null (coheriq_kernels_gemm (x, x, NULL, &error));
  g_assert_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE);
  g_clear_error (&error);

  g_assert_null (coheriq_kernels_array_new_1d (FLOAT32, (gsize) 1 << 46, &error));
  g_assert_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY);
  g_clear_error (&error);

  spy.is_broken = TRUE;
  g_assert_null (coheriq_kernels_laplacian (x, 1, 0, NULL, &error));
  g_assert_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED);
  g_clear_error (&error);
  g_assert_false (coheriq_kernels_sum (x, &sum, NULL, &error));
  g_assert_cmpstr (error->message, ==, "The device melted");
  spy.is_broken = FALSE;

  g_assert_cmpfloat (sum_of (x), ==, before);
}

static gpointer
sum_in_thread (gpointer array)
{
  GError *error = NULL;
  double sum;

  coheriq_kernels_sum (array, &sum, NULL, &error);
  return error;
}

/* This program asks MPI for no threads. */
static void
test_other_thread (void)
{
  g_autoptr (Array) x = new_ramp (N_ROWS, 0);
  g_autoptr (GError) error = g_thread_join (g_thread_new (NULL, sum_in_thread, x));

  g_assert_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE);
  g_assert_nonnull (strstr (error->message, "MPI_THREAD_SERIALIZED"));
}

/* The right factor is just too large to be gathered at once, and has an odd width. */
static void
test_gemm_by_panels (void)
{
  const gsize inner = 4100;
  const gsize width = 4099;
  g_autoptr (Array) a = new_ramp (3, inner);
  g_autoptr (Array) b = new_ramp (inner, width);
  g_autoptr (Array) product = NULL;
  g_auto (Mapping) mapping = { 0 };
  const float *got;
  gsize first;
  gsize n;

  reset ();
  product = coheriq_kernels_gemm (a, b, NULL, NULL);
  g_assert_cmpuint (traffic.n_handshakes, ==, 2);

  got = map_own (product, READ, &mapping, &first, &n);
  for (gsize i = 0; i < n; i++)
    {
      g_autofree double *wanted = g_new0 (double, width);

      for (gsize k = 0; k < inner; k++)
        for (gsize j = 0; j < width; j++)
          wanted[j] += (double) (((first + i) * inner + k) % 1000 * ((k * width + j) % 1000));
      for (gsize j = 0; j < width; j++)
        g_assert_cmpfloat_with_epsilon (got[i * width + j], wanted[j],
                                        (double) (inner + 4) * FLT_EPSILON * wanted[j]);
    }
}

/* Pages that are never written take no memory, and read as zeros. */
static void
test_past_int (void)
{
  const gsize n = ((gsize) 1 << 31) + 7;
  float *data = mmap (NULL, n * sizeof (float), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  g_autoptr (Array) x = NULL;
  g_autoptr (Array) window = new_ramp (2, 0);
  g_autoptr (Array) frames = NULL;

  g_assert_true (data != MAP_FAILED);
  madvise (data, n * sizeof (float), MADV_HUGEPAGE);
  x = coheriq_kernels_array_new_borrowed (FLOAT32, 1, n, 1, data, FALSE, NULL, NULL, NULL);
  data[1] = 1;
  data[n / 2] = 2;
  data[n - 1] = 4;
  g_assert_cmpfloat (sum_of (x), ==, 7);

  /* Two frames, at the two ends, each with two bins of the square of its second sample. */
  frames = coheriq_kernels_spectrogram (x, window, n - 2, NULL, NULL, NULL);
  g_assert_cmpfloat (sum_of (frames), ==, 2 * 1 + 2 * 16);

  munmap (data, n * sizeof (float));
}

/* The kernel reads two frames of a long signal, so any other page was touched by the comparison of
 * the ranks' inputs. */
static void
test_inputs_are_sampled (void)
{
  const gsize page = sysconf (_SC_PAGESIZE);
  const gsize n_pages = 1 << 16;
  const gsize n = n_pages * page / sizeof (float);
  float *data = mmap (NULL, n_pages * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  g_autofree guint8 *is_resident = g_malloc (n_pages);
  g_autoptr (Array) window = new_ramp (2, 0);
  g_autoptr (Array) x = NULL;
  gsize n_touched = 0;

  g_assert_true (data != MAP_FAILED);
  madvise (data, n_pages * page, MADV_NOHUGEPAGE);
  x = coheriq_kernels_array_new_borrowed (FLOAT32, 1, n, 1, data, FALSE, NULL, NULL, NULL);
  RUN (spectrogram, x, window, n - 2, NULL, NULL);

  g_assert_no_errno (mincore (data, n_pages * page, is_resident));
  for (gsize i = 0; i < n_pages; i++)
    n_touched += is_resident[i] & 1;
  g_assert_cmpuint (n_touched, >, 200);
  g_assert_cmpuint (n_touched, <, 300);

  /* That comparison travels with a kernel's own handshake, if it has one. */
  g_clear_object (&x);
  x = coheriq_kernels_array_new_borrowed (FLOAT32, 1, N_ROWS, 1, data, FALSE, NULL, NULL, NULL);
  reset ();
  sum_of (x);
  assert_cost (N_ROWS / n_ranks, 1, 0, 0);
  RUN (axpb, 2, x, 1, NULL);
  assert_cost (N_ROWS / n_ranks, 1, 0, 0);

  munmap (data, n_pages * page);
}

void
add_kernel_tests (void)
{
  g_test_add_func ("/kernels/costs", test_costs);
  g_test_add_func ("/kernels/spectrogram-costs", test_spectrogram_costs);
  g_test_add_func ("/kernels/gathered-until-changed", test_gathered_until_changed);
  g_test_add_func ("/kernels/potential-shares", test_potential_shares);
  g_test_add_func ("/kernels/potential-close-pair", test_potential_close_pair);
  g_test_add_func ("/kernels/same-scalar", test_same_scalar);
  g_test_add_func ("/kernels/errors-alike", test_errors_alike);
  g_test_add_func ("/kernels/other-thread", test_other_thread);
  g_test_add_func ("/kernels/inputs-are-sampled", test_inputs_are_sampled);
  g_test_add_func ("/large/gemm-by-panels", test_gemm_by_panels);
  g_test_add_func ("/large/past-int", test_past_int);
}
