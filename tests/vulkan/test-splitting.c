/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds the engine to the reference on shapes that lie across a device's limits. /lowered is for a
 * range of 64 KiB, /real for lavapipe's own 128 MiB, and /sliced for one workgroup a submission.
 *
 * The data are small integers, so that all but the transforms and the potential must be exact. */

#include "compare.h"

#include <math.h>

typedef struct _Case Case;
struct _Case
{
  const char *folder;
  void (*check) (const Case *c);
  Dtype dtype;
  gsize m; /* rows, or 0 for a vector */
  gsize n;
  gsize other; /* the columns of a product, or a spectrogram's hop */
};

#define COMPARE(dtype, m, n, bound, kernel, ...)        \
  G_STMT_START                                          \
  {                                                     \
    g_autoptr (Array) result = new_array (dtype, m, n); \
    g_autoptr (Array) answer = new_array (dtype, m, n); \
    CALL (engine, kernel, __VA_ARGS__, result);         \
    CALL (reference, kernel, __VA_ARGS__, answer);      \
    assert_near (result, answer, bound);                \
  }                                                     \
  G_STMT_END

static void
check_map (const Case *c)
{
  Dtype real = coheriq_kernels_dtype_get_real (c->dtype);
  g_autoptr (Array) x = new_array (c->dtype, c->m, c->n);
  g_autoptr (Array) y = new_array (real, c->m, c->n);

  COMPARE (c->dtype, c->m, c->n, 0, multiply, x, y);
  COMPARE (real, c->m, c->n, 0, abs2, x);
}

static void
check_broadcast (const Case *c)
{
  g_autoptr (Array) x = new_array (c->dtype, c->m, c->n);
  g_autoptr (Array) row =
      new_array (c->m % 2 == 0 ? c->dtype : coheriq_kernels_dtype_get_real (c->dtype), 0, c->n);

  COMPARE (c->dtype, c->m, c->n, 0, multiply, x, row);
}

static void
check_sums (const Case *c)
{
  g_autoptr (Array) x = new_array (c->dtype, c->m, c->n);
  g_autoptr (Array) y = new_array (c->dtype, c->m, c->n);
  double got[2], wanted[2];

  CALL (engine, dot, x, y, &got[0], &got[1]);
  CALL (reference, dot, x, y, &wanted[0], &wanted[1]);
  g_assert_cmpfloat (got[0], ==, wanted[0]);
  g_assert_cmpfloat (got[1], ==, wanted[1]);

  /* In place, and then not, which is where a scan can be made to stall. */
  CALL (reference, cumsum, x, y);
  if (c->other == 0)
    COMPARE (c->dtype, c->m, c->n, 0, cumsum, x);
  CALL (engine, cumsum, x, x);
  assert_near (x, y, 0);
}

static void
check_stencil (const Case *c)
{
  g_autoptr (Array) x = new_array (c->dtype, c->m, c->n);

  COMPARE (c->dtype, c->m, c->n, 0, laplacian, x, 2, -3);
}

static void
check_product (const Case *c)
{
  g_autoptr (Array) a = new_array (c->dtype, c->m, c->n);
  g_autoptr (Array) b = new_array (c->dtype, c->n, c->other);

  COMPARE (c->dtype, c->m, c->other, 0, gemm, a, b);
}

static void
check_transform (const Case *c)
{
  g_autoptr (Array) x = new_array (c->dtype, c->m, c->n);
  double bound = 4 * (log2 ((double) c->n) + 2);

  if (c->dtype == F32 || c->dtype == F64)
    COMPARE (c->dtype == F32 ? C64 : C128, c->m, c->n / 2 + 1, bound, rfft, x);
  else
    COMPARE (c->dtype, c->m, c->n, bound, ifft, x);
}

static void
check_spectrogram (const Case *c)
{
  g_autoptr (Array) x = new_array (c->dtype, 0, (c->m - 1) * c->other + c->n);
  g_autoptr (Array) window = new_array (c->dtype, 0, c->n);
  g_autoptr (Array) bank = new_array (c->dtype, c->n / 2 + 1, 5);
  double bound = 8 * (log2 ((double) c->n) + 2);

  COMPARE (c->dtype, c->m, c->n / 2 + 1, bound, spectrogram, x, window, c->other, NULL);
  COMPARE (c->dtype, c->m, 5, bound, spectrogram, x, window, c->other, bank);
}

static void
check_potential (const Case *c)
{
  g_autoptr (Array) points = new_array (c->dtype, c->m, 3);
  g_autoptr (Array) weights = new_array (c->dtype, 0, c->m);
  double got, wanted;

  CALL (reference, abs2, weights, weights);
  CALL (engine, potential, points, weights, &got);
  CALL (reference, potential, points, weights, &wanted);
  g_assert_cmpfloat (fabs (got - wanted), <=, 64 * (c->dtype == F32 ? 0x1p-23 : 0x1p-52) * wanted);
}

/* Two points that are 10^n apart, or 10^−n if `other` is set, among coincident ones. */
static void
check_distance (const Case *c)
{
  const double distance = pow (10, c->other != 0 ? -(double) c->n : (double) c->n);
  double doubles[3][3] = { [2] = { 0.6 * distance, 0, -0.8 * distance } };
  float singles[3][3] = { [2] = { (float) doubles[2][0], 0, (float) doubles[2][2] } };
  g_autoptr (Array) points = coheriq_kernels_array_new_borrowed (
      c->dtype, 2, 3, 3, c->dtype == F32 ? (gpointer) singles : doubles, FALSE, NULL, NULL, NULL);
  double got;

  CALL (engine, potential, points, NULL, &got);
  g_assert_cmpfloat (fabs (got * distance - 2), <=, 128 * (c->dtype == F32 ? 0x1p-23 : 0x1p-52));
}

/* The points' numbers carry into the counter's second word on the way. */
static void
check_ball (const Case *c)
{
  guint64 first = (G_GUINT64_CONSTANT (1) << 34) - c->n / 2, got, wanted;

  CALL (engine, ball_hits, first, c->n, 3, G_MAXUINT64 - 5, &got);
  CALL (reference, ball_hits, first, c->n, 3, G_MAXUINT64 - 5, &wanted);
  g_assert_cmpuint (got, ==, wanted);
}

static const Case cases[] = {
  { "/lowered/map", check_map, F32, 0, 50001 },
  { "/lowered/map", check_map, C64, 0, 20001 },
  { "/lowered/broadcast", check_broadcast, F32, 6001, 7 },
  { "/lowered/broadcast", check_broadcast, C64, 3, 9001 },
  { "/lowered/broadcast", check_broadcast, C64, 130, 128 },
  { "/lowered/teams/sums", check_sums, F32, 0, 2200003 },
  { "/lowered/teams/sums", check_sums, C128, 0, 70001 },
  { "/lowered/teams/potential", check_potential, F32, 4500, 3 },
  { "/lowered/teams/ball", check_ball, F32, 0, 100003 },
  { "/lowered/stencil", check_stencil, F32, 0, 40001 },
  { "/lowered/stencil", check_stencil, C64, 3, 9001 },
  { "/lowered/stencil", check_stencil, F32, 301, 128 },
  { "/lowered/stencil", check_stencil, C128, 2001, 5 },
  { "/lowered/gemv", check_product, F32, 3, 40001, 1 },
  { "/lowered/gemv", check_product, F32, 20001, 3, 1 },
  { "/lowered/gemv", check_product, C64, 67, 5000, 1 },
  { "/lowered/gemm", check_product, F32, 3, 20001, 3 },
  { "/lowered/gemm", check_product, F32, 2, 3, 17001 },
  { "/lowered/gemm", check_product, F32, 260, 131, 132 },
  { "/lowered/gemm", check_product, C64, 131, 129, 67 },
  { "/lowered/fft", check_transform, C64, 1100, 16 },
  { "/lowered/fft", check_transform, C64, 3, 8192 },
  { "/lowered/fft", check_transform, F32, 67, 512 },
  { "/lowered/spectrogram", check_spectrogram, F32, 301, 128, 77 },
  { "/lowered/spectrogram", check_spectrogram, F32, 5, 16, 20001 },
  { "/lowered/fft", check_transform, C64, 211, 105 },
  { "/lowered/fft", check_transform, F32, 97, 375 },
  { "/lowered/fft", check_transform, C64, 5, 3000 },
  { "/lowered/fft", check_transform, F32, 3, 4093 },
  { "/lowered/fft", check_transform, C64, 301, 13 },
  { "/lowered/spectrogram", check_spectrogram, F32, 301, 400, 160 },
  { "/lowered/spectrogram", check_spectrogram, F32, 41, 1102, 441 },

  { "/sliced", check_map, F32, 0, 5001 },
  { "/sliced", check_broadcast, F32, 601, 7 },
  { "/sliced", check_sums, F32, 0, 70001 },
  { "/sliced", check_potential, F32, 1100, 3 },
  { "/sliced", check_ball, F32, 0, 50003 },
  { "/sliced", check_stencil, F32, 65, 128 },
  { "/sliced", check_product, F32, 3, 40001, 1 },
  { "/sliced", check_product, F32, 67, 1100, 70 },
  { "/sliced", check_transform, C64, 3, 4096 },
  { "/sliced", check_transform, C64, 3, 2100 },
  { "/sliced", check_spectrogram, F32, 9, 202, 77 },

  { "/any-length", check_transform, C64, 0, 44100 },
  { "/any-length", check_transform, C64, 0, 2 * 2 * 2 * 78125 },
  { "/any-length", check_transform, C128, 3, 2401 },
  { "/any-length", check_transform, C64, 0, 100003 },
  { "/any-length", check_transform, F32, 3, 48000 },
  { "/any-length", check_transform, F32, 2, 19683 },
  { "/any-length", check_transform, F64, 2, 22050 },
  { "/any-length", check_transform, F64, 0, 65537 },
  { "/any-length", check_spectrogram, F32, 4, 4410, 1001 },
  { "/any-length", check_spectrogram, F32, 4, 2205, 1001 },

  { "/distances/far", check_distance, F32, 0, 15 },
  { "/distances/far", check_distance, F32, 0, 20 },
  { "/distances/far", check_distance, F32, 0, 37 },
  { "/distances/far", check_distance, F64, 0, 200 },
  { "/distances/far", check_distance, F64, 0, 305 },
  { "/distances/near", check_distance, F32, 0, 19, 1 },
  { "/distances/near", check_distance, F32, 0, 30, 1 },
  { "/distances/near", check_distance, F64, 0, 200, 1 },

  { "/shares", check_product, F32, 64, 20011, 64 },
  { "/shares", check_product, F32, 70, 3001, 67 },
  { "/shares", check_product, C64, 5, 3001, 3 },
  { "/shares", check_product, F64, 2, 5000, 4 },
  { "/shares", check_product, F32, 5, 100003, 1 },
  { "/shares", check_product, C64, 3, 50000, 1 },

  { "/passes", check_transform, C64, 2, 1 << 17 },
  { "/passes", check_transform, C64, 0, 1 << 19 },
  { "/passes", check_transform, F32, 3, 1 << 14 },
  { "/passes", check_transform, C128, 0, 1 << 15 },
  { "/passes", check_spectrogram, F32, 4, 1 << 14, 1001 },
  { "/depth", check_product, F32, 2, 30000, 3 },
  { "/depth", check_product, F32, 1, 4200001, 1 },

  { "/real/broadcast", check_broadcast, F32, 8209, 4099 },
  { "/real/sums", check_sums, F32, 0, (1 << 25) + 4099, 1 },
  { "/real/stencil", check_stencil, F32, 4099, 8209 },
  { "/real/gemv", check_product, F32, 65599, 512, 1 },
};

static void
run_case (gconstpointer data)
{
  ((const Case *) data)->check (data);
}

/* The arguments are the folders to run. */
int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  find_engines ();

  for (int i = 1; i < argc; i++)
    {
      guint n_matches = 0;

      for (const Case *c = cases; c < cases + G_N_ELEMENTS (cases); c++)
        if (g_str_has_prefix (c->folder, argv[i]))
          {
            g_autofree char *path = g_strdup_printf (
                "%s/%s-%zux%zu", c->folder, coheriq_kernels_dtype_get_name (c->dtype), c->m, c->n);

            g_test_add_data_func (path, c, run_case);
            n_matches++;
          }

      g_assert_cmpuint (n_matches, >, 0);
    }

  return g_test_run ();
}
