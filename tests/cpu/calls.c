/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Inputs are ones, so that the sum of an output has a closed form. */

#include "calls.h"

#include <math.h>

#define F64 COHERIQ_KERNELS_DTYPE_FLOAT64
#define C128 COHERIQ_KERNELS_DTYPE_COMPLEX128
#define VECTOR 0
#define UNWRITTEN (-7.0)
#define WINDOW 256

typedef struct
{
  Dtype dtype;
  gsize n_rows;
  /* Or VECTOR. */
  gsize n_columns;
} Shape;

struct Call
{
  char *kernel;
  gsize n;
  Array *x;
  Array *y;
  Array *out;
  Shape out_shape;
  double number;
  /* The number, or the sum of the output's parts. */
  double expected;
};

const char *const *
call_list (void)
{
  /* clang-format off */
  static const char *const names[] = {
    "gemv", "gemv-thin", "gemm", "gemm-deep", "axpb", "axpy", "multiply", "abs2", "log", "sum", "dot",
    "max", "laplacian", "potential", "fft", "fft-pairs", "fft-long", "fft-prime", "fft-primes", "ifft",
    "rfft", "rfft-prime", "spectrogram", "cumsum", "ball_hits", NULL,
  };
  /* clang-format on */

  return names;
}

static double *
map_parts (Array *array, CoheriqKernelsAccess access, CoheriqKernelsMapping *mapping, gsize *n)
{
  MUST (coheriq_kernels_array_map_all (array, access, mapping, CHECKED));
  *n = coheriq_kernels_array_get_n_elements (array) *
       (coheriq_kernels_array_get_dtype (array) == C128 ? 2 : 1);

  return mapping->data;
}

/* Part i is @first + i·@step, so a complex one is 1 + i. */
static Array *
new_ramp (Shape shape, double first, double step)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  Array *array = NULL;
  double *parts;
  gsize n;

  MUST ((array = coheriq_kernels_array_new (shape.dtype, shape.n_columns == VECTOR ? 1 : 2,
                                            shape.n_rows, MAX (shape.n_columns, 1), CHECKED)) !=
        NULL);
  parts = map_parts (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, &n);
  for (gsize i = 0; i < n; i++)
    parts[i] = first + (double) i * step;

  return array;
}

static Array *
new_ones (Dtype dtype, gsize n_rows, gsize n_columns)
{
  return new_ramp ((Shape){ dtype, n_rows, n_columns }, 1, 0);
}

static gsize
find_prime_above (gsize n)
{
  for (gsize factor = 2; factor * factor <= n; factor++)
    if (n % factor == 0)
      {
        n++;
        factor = 1;
      }

  return MAX (n, 2);
}

static void
set_product (Call *self, Dtype dtype, gsize m, gsize k, gsize n)
{
  self->x = new_ones (dtype, m, k);
  self->y = new_ones (dtype, k, n);
  self->out_shape = (Shape){ dtype, m, n };
  self->expected = (double) (m * k * MAX (n, 1)) * (dtype == C128 ? 2 : 1);
}

static void
set_transform (Call *self, const char *variant)
{
  gboolean is_real = g_str_equal (self->kernel, "rfft");
  gsize n = self->n / 2;
  gsize length = g_str_equal (variant, "-long")     ? n
                 : g_str_equal (variant, "-prime")  ? find_prime_above (n / 5)
                 : g_str_equal (variant, "-primes") ? find_prime_above (n / 32)
                 : g_str_equal (variant, "-pairs")  ? 2
                                                    : 512;
  gsize n_rows = g_str_equal (variant, "-prime") ? 1 : n / length;

  self->x = new_ones (is_real ? F64 : C128, n_rows, length);
  self->out_shape = (Shape){ C128, n_rows, is_real ? length / 2 + 1 : length };
  self->expected =
      (double) (n_rows * (g_str_equal (self->kernel, "ifft") ? 1 : length)) * (is_real ? 1 : 2);
}

/* The points are in a line, 3√3 apart. */
static void
set_points (Call *self, gsize n)
{
  self->x = new_ramp ((Shape){ F64, n, 3 }, 0, 1);
  for (gsize k = 1; k < n; k++)
    self->expected += (double) (n - k) / (3 * sqrt (3) * (double) k);
}

static void
set_map_or_reduction (Call *self, gsize side)
{
  const char *kernel = self->kernel;
  double n = (double) self->n;

  self->x = new_ones (F64, side, side);
  if (strstr ("multiply dot", kernel) != NULL)
    self->y = new_ones (F64, side, side);
  if (!g_str_equal (kernel, "sum") && strstr ("dot max", kernel) == NULL)
    self->out_shape = (Shape){ F64, side, side };

  self->expected = g_str_equal (kernel, "max")      ? 1
                   : g_str_equal (kernel, "cumsum") ? n * (n + 1) / 2
                   : g_str_equal (kernel, "axpy")   ? n * (1 + UNWRITTEN)
                                                    : n;
}

Call *
call_new (const char *name, gsize n)
{
  Call *self = g_new0 (Call, 1);
  gsize side = (gsize) sqrt ((double) n);

  self->kernel = g_strndup (name, strcspn (name, "-"));
  self->n = n;

  if (g_str_equal (name, "gemv"))
    set_product (self, F64, side, side, VECTOR);
  else if (g_str_equal (name, "gemv-thin"))
    set_product (self, C128, n / 4, 2, VECTOR);
  else if (g_str_equal (name, "gemm"))
    set_product (self, C128, side / 4, side / 4, side / 4);
  else if (g_str_equal (name, "gemm-deep"))
    set_product (self, F64, 3, n / 4, 3);
  else if (strstr (name, "fft") != NULL)
    set_transform (self, name + strlen (self->kernel));
  else if (g_str_equal (name, "potential"))
    set_points (self, 2 * side);
  else if (g_str_equal (name, "ball_hits"))
    self->expected = 4 * (double) n;
  else if (g_str_equal (name, "spectrogram"))
    {
      self->x = new_ones (F64, n, VECTOR);
      self->y = new_ones (F64, WINDOW, VECTOR);
      self->out_shape = (Shape){ F64, n / WINDOW, WINDOW / 2 + 1 };
      self->expected = (double) n * WINDOW;
    }
  else
    set_map_or_reduction (self, side);

  return self;
}

void
call_free (Call *self)
{
  g_clear_object (&self->x);
  g_clear_object (&self->y);
  g_clear_object (&self->out);
  g_free (self->kernel);
  g_free (self);
}

void
call_reset (Call *self, gboolean is_made_by_kernel)
{
  self->number = UNWRITTEN;
  g_clear_object (&self->out);
  if (self->out_shape.n_rows > 0 && (!is_made_by_kernel || g_str_equal (self->kernel, "axpy")))
    self->out = new_ramp (self->out_shape, UNWRITTEN, 0);
}

#define IS(name) g_str_equal (self->kernel, name)

static Array *
compute_array (const Call *self, GError **error)
{
  Array *x = self->x;
  Array *y = self->y;
  Array *out = self->out;

  return IS ("gemv")        ? coheriq_kernels_gemv (x, y, out, error)
         : IS ("gemm")      ? coheriq_kernels_gemm (x, y, out, error)
         : IS ("axpb")      ? coheriq_kernels_axpb (2, x, -1, out, error)
         : IS ("multiply")  ? coheriq_kernels_multiply (x, y, out, error)
         : IS ("abs2")      ? coheriq_kernels_abs2 (x, out, error)
         : IS ("log")       ? coheriq_kernels_log (x, G_E, out, error)
         : IS ("laplacian") ? coheriq_kernels_laplacian (x, 1, 1, out, error)
         : IS ("fft")       ? coheriq_kernels_fft (x, out, error)
         : IS ("ifft")      ? coheriq_kernels_ifft (x, out, error)
         : IS ("rfft")      ? coheriq_kernels_rfft (x, out, error)
         : IS ("cumsum")    ? coheriq_kernels_cumsum (x, out, error)
                            : coheriq_kernels_spectrogram (x, y, WINDOW, NULL, out, error);
}

static gboolean
compute_number (Call *self, GError **error)
{
  guint64 hits = 0;

  if (!IS ("ball_hits"))
    return IS ("sum")   ? coheriq_kernels_sum (self->x, &self->number, NULL, error)
           : IS ("dot") ? coheriq_kernels_dot (self->x, self->y, &self->number, NULL, error)
           : IS ("max") ? coheriq_kernels_max (self->x, &self->number, error)
                        : coheriq_kernels_potential (self->x, NULL, &self->number, error);

  /* In one dimension every point is a hit. */
  if (!coheriq_kernels_ball_hits (0, 4 * (guint64) self->n, 1, 1, &hits, error))
    return FALSE;

  self->number = (double) hits;
  return TRUE;
}

gboolean
call_run (Call *self, GError **error)
{
  g_autoptr (Array) result = NULL;

  if (self->out_shape.n_rows == 0)
    return compute_number (self, error);

  if (IS ("axpy"))
    return coheriq_kernels_axpy (1, self->x, self->out, error) &&
           coheriq_kernels_synchronize (error);

  result = compute_array (self, error);
  if (result != NULL)
    g_set_object (&self->out, result);

  return result != NULL && coheriq_kernels_synchronize (error);
}

void
call_assert_result (Call *self)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  double total = self->number;

  if (self->out != NULL)
    {
      gsize n;
      const double *parts = map_parts (self->out, COHERIQ_KERNELS_ACCESS_READ, &mapping, &n);

      total = 0;
      for (gsize i = 0; i < n; i++)
        total += parts[i];
    }

  g_assert_cmpfloat_with_epsilon (total, self->expected, 1e-9 * fabs (self->expected));
}

static double
get_share_unlike (Array *array, double first, double step)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  const double *parts;
  gsize n_unlike = 0;
  gsize n;

  if (array == NULL)
    return 0;

  parts = map_parts (array, COHERIQ_KERNELS_ACCESS_READ, &mapping, &n);
  for (gsize i = 0; i < n; i++)
    n_unlike += parts[i] != first + (double) i * step;

  return (double) n_unlike / (double) n;
}

void
call_assert_inputs_unchanged (Call *self)
{
  g_assert_cmpfloat (get_share_unlike (self->x, !IS ("potential"), IS ("potential")), ==, 0);
  g_assert_cmpfloat (get_share_unlike (self->y, 1, 0), ==, 0);
}

double
call_get_share_written (Call *self)
{
  return get_share_unlike (self->out, UNWRITTEN, 0);
}
