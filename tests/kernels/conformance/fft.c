/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "dft.h"
#include "suite.h"

static gboolean
is_inverse (void)
{
  return g_str_has_prefix (g_test_get_path (), "/fft/ifft/");
}

static Array *
call_transform (const Trial *trial, Array **in, Array *out, GError **error)
{
  if (!is_complex (trial->in[0]->dtype))
    return coheriq_kernels_rfft (in[0], out, error);
  if (is_inverse ())
    return coheriq_kernels_ifft (in[0], out, error);
  return coheriq_kernels_fft (in[0], out, error);
}

static void
try_transform (const Data *x)
{
  Dtype t = x->dtype;
  Shape shape = x->shape;
  gsize *length = shape.n_dims == 1 ? &shape.n_rows : &shape.n_columns;
  gsize n = *length;
  gsize n_kept = is_complex (t) ? n : n / 2 + 1;
  long double scale = is_inverse () ? 1 / (long double) n : 1;
  g_autofree Value *roots = dft_new_roots (n, is_inverse () ? 1 : -1);
  g_autofree Value *line = g_new (Value, n);
  g_autofree Value *spectrum = g_new (Value, n);
  g_autofree Answer *answers = g_new (Answer, x->n / n * n_kept);

  for (gsize row = 0; row < x->n / n; row++)
    {
      double bound = 4 * epsilon (t) * (log2 ((double) n) + 2);

      for (gsize k = 0; k < n; k++)
        line[k] = scaled (t, scale, at (x, row * n + k));

      bound *= sqrt ((double) dft (roots, n, line, spectrum));
      for (gsize k = 0; k < n_kept; k++)
        answers[row * n_kept + k] = (Answer){ spectrum[k], bound };
    }

  *length = n_kept;
  try_array (&(Trial){ { x }, .in_place = is_complex (t), .mixes = TRUE, .norm_length = n_kept },
             call_transform, is_single (t) ? COMPLEX64 : COMPLEX128, shape, answers);
}

static void
try_shapes (Dtype t, const Shape *shapes, gsize n_shapes)
{
  for (gsize i = 0; i < n_shapes; i++)
    {
      g_autoptr (Data) x = data_new_random (t, shapes[i]);

      try_transform (x);
    }
}

/* The rows around an odd one must not suffer from it. */
static void
try_non_finite (Dtype t, gsize n)
{
  g_autoptr (Data) x = data_new_random (t, (Shape) MATRIX (7, n));

  data_set (x, n + 3, NAN, 0);
  data_set (x, 5 * n - 1, INFINITY, 0);
  try_transform (x);
}

static void
test_power_of_two (Dtype t)
{
  static const Shape shapes[] = {
    MATRIX (0, 8),   MATRIX (5, 1),    MATRIX (3, 2),     MATRIX (1, 32),  MATRIX (37, 16),
    MATRIX (5, 512), MATRIX (3, 8192), MATRIX (263, 256), VECTOR (131072),
  };

  for (gsize n = 1; n <= 4096; n *= 2)
    try_shapes (t, &(Shape) VECTOR (n), 1);

  try_shapes (t, shapes, G_N_ELEMENTS (shapes));
  try_non_finite (t, 32);
}

static void
test_any_length (Dtype t)
{
  static const Shape shapes[] = {
    VECTOR (3),    VECTOR (5),    VECTOR (6),      VECTOR (7),     VECTOR (12),
    VECTOR (97),   VECTOR (243),  VECTOR (1000),   VECTOR (1031),  VECTOR (30030),
    MATRIX (0, 3), MATRIX (7, 3), MATRIX (4, 202), MATRIX (5, 17), MATRIX (523, 105),
  };

  try_shapes (t, shapes, G_N_ELEMENTS (shapes));
  try_non_finite (t, 15);
  try_non_finite (t, 37);
}

void
add_fft_tests (void)
{
  add_typed ("/fft/fft", TYPES_COMPLEX, "power-of-two", test_power_of_two);
  add_typed ("/fft/fft", TYPES_COMPLEX, "any-length", test_any_length);
  add_typed ("/fft/ifft", TYPES_COMPLEX, "power-of-two", test_power_of_two);
  add_typed ("/fft/ifft", TYPES_COMPLEX, "any-length", test_any_length);
  add_typed ("/fft/rfft", TYPES_REAL, "power-of-two", test_power_of_two);
  add_typed ("/fft/rfft", TYPES_REAL, "any-length", test_any_length);
}
