/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A bad call is an error that names its kernel, and it writes nothing. */

#include "suite.h"

#define REFUSES(code, kernel, ...)                                               \
  G_STMT_START                                                                   \
  {                                                                              \
    g_autoptr (GError) error = NULL;                                             \
    g_assert_false (coheriq_kernels_##kernel (__VA_ARGS__, &error));             \
    g_assert_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_##code); \
    g_assert_true (g_str_has_prefix (#kernel, "array_") ||                       \
                   g_str_has_prefix (error->message, #kernel ":"));              \
  }                                                                              \
  G_STMT_END

/* The arrays of a test, all of which must end as they began. */
typedef struct
{
  Data *data[64];
  Operand operands[64];
  guint n;
} Fixture;

static Array *
add (Fixture *f, Dtype t, Shape shape, Place place)
{
  g_assert_cmpuint (f->n, <, G_N_ELEMENTS (f->data));

  f->data[f->n] = data_new_random (t, shape);
  operand_init (&f->operands[f->n], f->data[f->n], place, place == PLACE_ENGINE);
  return f->operands[f->n++].array;
}

static Array *
vector (Fixture *f, Dtype t, gsize n)
{
  return add (f, t, (Shape) VECTOR (n), PLACE_ENGINE);
}

static Array *
matrix (Fixture *f, Dtype t, gsize m, gsize n)
{
  return add (f, t, (Shape) MATRIX (m, n), PLACE_ENGINE);
}

static void
tear_down (Fixture *f, gconstpointer unused)
{
  for (guint i = 0; i < f->n; i++)
    {
      assert_holds (f->operands[i].array, f->data[i]);
      operand_clear (&f->operands[i]);
      data_free (f->data[i]);
    }
}

static void
test_shape (Fixture *f, gconstpointer unused)
{
  Array *v3 = vector (f, FLOAT32, 3);
  Array *v4 = vector (f, FLOAT32, 4);
  Array *m34 = matrix (f, FLOAT32, 3, 4);
  Array *m43 = matrix (f, FLOAT32, 4, 3);
  Array *empty = vector (f, FLOAT32, 0);
  CoheriqKernelsMapping mapping;
  double result;

  REFUSES (SHAPE, gemv, m34, v3, NULL);
  REFUSES (SHAPE, gemv, m34, v4, vector (f, FLOAT32, 4));
  REFUSES (SHAPE, gemm, m34, m34, NULL);
  REFUSES (SHAPE, gemm, m34, v4, NULL);
  REFUSES (SHAPE, axpb, 2, m34, 1, m43);
  REFUSES (SHAPE, axpy, 2, v3, v4);
  REFUSES (SHAPE, multiply, m34, v3, NULL);
  REFUSES (SHAPE, abs2, v3, v4);
  REFUSES (SHAPE, log, v3, 0, matrix (f, FLOAT32, 3, 1));
  REFUSES (SHAPE, dot, v3, v4, &result, NULL);
  REFUSES (SHAPE, max, empty, &result);
  REFUSES (SHAPE, laplacian, m34, 1, 0, m43);
  REFUSES (SHAPE, potential, m34, NULL, &result);
  REFUSES (SHAPE, potential, m43, v3, &result);
  REFUSES (SHAPE, fft, vector (f, COMPLEX64, 0), NULL);
  REFUSES (SHAPE, ifft, matrix (f, COMPLEX64, 2, 0), NULL);
  REFUSES (SHAPE, rfft, empty, NULL);
  REFUSES (SHAPE, rfft, v4, vector (f, COMPLEX64, 4));
  REFUSES (SHAPE, spectrogram, v4, empty, 1, NULL, NULL);
  REFUSES (SHAPE, spectrogram, m34, v3, 1, NULL, NULL);
  REFUSES (SHAPE, spectrogram, v4, v3, 1, m34, NULL);
  REFUSES (SHAPE, cumsum, v4, v3);
  REFUSES (SHAPE, array_new, FLOAT32, 3, 1, 1);
  REFUSES (SHAPE, array_new, FLOAT32, 1, 2, 2);
  REFUSES (SHAPE, array_map, m34, COHERIQ_KERNELS_ACCESS_READ, 2, 2, &mapping);
  REFUSES (SHAPE, array_map, m34, COHERIQ_KERNELS_ACCESS_READ, 2, G_MAXSIZE, &mapping);
}

static void
test_type (Fixture *f, gconstpointer unused)
{
  Array *single = vector (f, FLOAT32, 3);
  Array *wide = vector (f, FLOAT64, 3);
  Array *pairs = vector (f, COMPLEX64, 3);
  Array *square = matrix (f, FLOAT32, 3, 3);
  double result;

  REFUSES (TYPE, gemv, square, wide, NULL);
  REFUSES (TYPE, gemm, square, matrix (f, COMPLEX64, 3, 3), NULL);
  REFUSES (TYPE, axpb, 2, single, 1, wide);
  REFUSES (TYPE, axpy, 2, single, pairs);
  REFUSES (TYPE, multiply, pairs, wide, NULL);
  REFUSES (TYPE, multiply, square, pairs, NULL);
  REFUSES (TYPE, abs2, pairs, pairs);
  REFUSES (TYPE, log, pairs, 0, NULL);
  REFUSES (TYPE, dot, single, wide, &result, NULL);
  REFUSES (TYPE, max, pairs, &result);
  REFUSES (TYPE, laplacian, single, 1, 0, wide);
  REFUSES (TYPE, potential, square, wide, &result);
  REFUSES (TYPE, potential, matrix (f, COMPLEX64, 3, 3), NULL, &result);
  REFUSES (TYPE, fft, single, NULL);
  REFUSES (TYPE, ifft, wide, NULL);
  REFUSES (TYPE, rfft, pairs, NULL);
  REFUSES (TYPE, spectrogram, single, wide, 1, NULL, NULL);
  REFUSES (TYPE, spectrogram, pairs, pairs, 1, NULL, NULL);
  REFUSES (TYPE, cumsum, wide, single);
}

static void
test_value (Fixture *f, gconstpointer unused)
{
  Array *x = vector (f, FLOAT32, 3);
  guint64 hits;

  REFUSES (VALUE, log, x, NAN, x);
  REFUSES (VALUE, spectrogram, x, x, 0, NULL, NULL);
  REFUSES (VALUE, ball_hits, 0, 1, 0, 0, &hits);
  REFUSES (VALUE, ball_hits, 0, 1, 65537, 0, &hits);
  REFUSES (VALUE, ball_hits, G_MAXINT64, 2, 2, 0, &hits);
  REFUSES (VALUE, ball_hits, 2, G_MAXUINT64, 2, 0, &hits);
  REFUSES (NO_MEMORY, array_new_1d, FLOAT32, G_MAXSIZE / 2);
  REFUSES (NO_MEMORY, array_new_2d, FLOAT64, G_MAXUINT32, G_MAXUINT32);
}

static void
test_read_only (Fixture *f, gconstpointer unused)
{
  Array *x = vector (f, FLOAT32, 3);
  Array *fixed = add (f, FLOAT32, (Shape) VECTOR (3), PLACE_ALIGNED);
  CoheriqKernelsMapping mapping;

  REFUSES (READ_ONLY, axpb, 2, x, 1, fixed);
  REFUSES (READ_ONLY, axpy, 2, x, fixed);
  REFUSES (READ_ONLY, gemv, matrix (f, FLOAT32, 3, 3), x, fixed);
  REFUSES (READ_ONLY, cumsum, fixed, fixed);
  REFUSES (READ_ONLY, array_map_all, fixed, COHERIQ_KERNELS_ACCESS_WRITE, &mapping);
}

static void
test_overlap (Fixture *f, gconstpointer unused)
{
  static const float original[] = { 1, 2, 3, 4, 5, 6, 7, 8 };
  g_autofree float *memory = g_memdup2 (original, sizeof original);
  g_autoptr (Array) early =
      coheriq_kernels_array_new_borrowed (FLOAT32, 1, 4, 1, memory, TRUE, NULL, NULL, NULL);
  g_autoptr (Array) late =
      coheriq_kernels_array_new_borrowed (FLOAT32, 1, 4, 1, memory + 3, TRUE, NULL, NULL, NULL);
  g_autoptr (Array) pairs =
      coheriq_kernels_array_new_borrowed (COMPLEX64, 1, 4, 1, memory, TRUE, NULL, NULL, NULL);
  Array *square = matrix (f, FLOAT32, 4, 4);
  Array *x = vector (f, FLOAT32, 4);

  REFUSES (OVERLAP, gemv, square, x, x);
  REFUSES (OVERLAP, gemm, square, matrix (f, FLOAT32, 4, 4), square);
  REFUSES (OVERLAP, laplacian, square, 1, 0, square);
  REFUSES (OVERLAP, axpb, 2, early, 1, late);
  REFUSES (OVERLAP, axpy, 2, late, early);
  REFUSES (OVERLAP, multiply, x, early, late);
  REFUSES (OVERLAP, abs2, pairs, early);
  REFUSES (OVERLAP, cumsum, early, late);
  g_assert_cmpmem (memory, sizeof original, original, sizeof original);
}

static void
add_refusals (const char *path, void (*test) (Fixture *f, gconstpointer unused))
{
  if (select_case (path))
    g_test_add (path, Fixture, NULL, NULL, test, tear_down);
}

void
add_error_tests (void)
{
  add_refusals ("/errors/shape", test_shape);
  add_refusals ("/errors/type", test_type);
  add_refusals ("/errors/value", test_value);
  add_refusals ("/errors/read-only", test_read_only);
  add_refusals ("/errors/overlap", test_overlap);
}
