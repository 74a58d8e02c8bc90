/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A bad call is an error that names its kernel, and it writes nothing. */

#include "config.h"

#include "check.h"
#include "operand.h"

#include <glib/gi18n-lib.h>

#define REFUSES(code, kernel, ...)                                       \
  check_refusal (f, #kernel, #__VA_ARGS__, COHERIQ_KERNELS_ERROR_##code, \
                 !coheriq_kernels_##kernel (__VA_ARGS__, &f->given))

/* The arrays of a check, all of which must end as they began. */
typedef struct
{
  Data data[32];
  Operand operands[32];
  guint n;
  /* The latest call's error, and the check's own. */
  GError *given;
  GError *error;
} Fixture;

static void
check_refusal (Fixture *f, const char *kernel, const char *args, int code, gboolean was_refused)
{
  g_autoptr (GError) given = g_steal_pointer (&f->given);
  g_autofree char *prefix = g_strconcat (kernel, ":", NULL);

  if (f->error == NULL &&
      !(was_refused && g_error_matches (given, COHERIQ_KERNELS_ERROR, code) &&
        (g_str_has_prefix (kernel, "array_") || g_str_has_prefix (given->message, prefix))))
    g_set_error (&f->error, COHERIQ_RESULT_ERROR, COHERIQ_RESULT_ERROR_WRONG,
                 _ ("%s (%s) was not refused as documented"), kernel, args);
}

/* After an error the arrays are borrowed ones, which no engine can refuse. */
static Array *
add (Fixture *f, Dtype t, Shape shape, Place place)
{
  guint64 seed = f->n;
  Operand *operand = &f->operands[f->n];
  Data *data = &f->data[f->n++];

  *data = data_new (t, shape, VALUES_RANDOM, &seed);
  if (f->error != NULL || !operand_init (operand, data, place, place == PLACE_ENGINE, &f->error))
    {
      operand_clear (operand);
      operand_init (operand, data, PLACE_ALIGNED, TRUE, NULL);
    }

  return operand->array;
}

#define vector(f, t, n) add (f, t, (Shape) VECTOR (n), PLACE_ENGINE)
#define matrix(f, t, m, n) add (f, t, (Shape) MATRIX (m, n), PLACE_ENGINE)

static gboolean
finish (Fixture *f, GError **error)
{
  for (guint i = 0; i < f->n; i++)
    {
      if (f->error == NULL)
        operand_holds (&f->operands[i], &f->data[i], &f->error);
      operand_clear (&f->operands[i]);
      data_clear (&f->data[i]);
    }

  if (f->error != NULL)
    g_propagate_error (error, f->error);
  return f->error == NULL;
}

static gboolean
check_shape (Dtype t, GError **error)
{
  Fixture *f = &(Fixture){ 0 };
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
  REFUSES (SHAPE, product, m34, TRUE, m43, FALSE, NULL);
  REFUSES (SHAPE, transpose, m34, matrix (f, FLOAT32, 3, 4));
  REFUSES (SHAPE, transform, v4, COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD, 1, 4, 1, NULL);
  REFUSES (SHAPE, short_time, v4, v3, 1, 2, 0, FALSE, COHERIQ_KERNELS_SPECTRUM_TERMS, NULL, NULL);
  REFUSES (SHAPE, array_new, FLOAT32, 3, 1, 1);
  REFUSES (SHAPE, array_new, FLOAT32, 1, 2, 2);
  REFUSES (SHAPE, array_map, m34, COHERIQ_KERNELS_ACCESS_READ, 2, 2, &mapping);
  REFUSES (SHAPE, array_map, m34, COHERIQ_KERNELS_ACCESS_READ, 2, G_MAXSIZE, &mapping);
  return finish (f, error);
}

static gboolean
check_type (Dtype t, GError **error)
{
  Fixture *f = &(Fixture){ 0 };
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
  return finish (f, error);
}

static gboolean
check_value (Dtype t, GError **error)
{
  Fixture *f = &(Fixture){ 0 };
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
  return finish (f, error);
}

static gboolean
check_read_only (Dtype t, GError **error)
{
  Fixture *f = &(Fixture){ 0 };
  Array *x = vector (f, FLOAT32, 3);
  Array *fixed = add (f, FLOAT32, (Shape) VECTOR (3), PLACE_ALIGNED);
  CoheriqKernelsMapping mapping;

  REFUSES (READ_ONLY, axpb, 2, x, 1, fixed);
  REFUSES (READ_ONLY, axpy, 2, x, fixed);
  REFUSES (READ_ONLY, gemv, matrix (f, FLOAT32, 3, 3), x, fixed);
  REFUSES (READ_ONLY, cumsum, fixed, fixed);
  REFUSES (READ_ONLY, array_map_all, fixed, COHERIQ_KERNELS_ACCESS_WRITE, &mapping);
  return finish (f, error);
}

static gboolean
check_overlap (Dtype t, GError **error)
{
  Fixture *f = &(Fixture){ 0 };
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
  if (f->error == NULL)
    compare_bytes (memory, original, sizeof original, &f->error);
  return finish (f, error);
}

const Script error_scripts[] = {
  { "shape", check_shape },         { "type", check_type },       { "value", check_value },
  { "read-only", check_read_only }, { "overlap", check_overlap }, { 0 },
};
