/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds the candidates that take arrays of any rank to the reference, on seeded random shapes. They
 * have up to a few times 64 KiB, so under `range=65536` they are cut in every way. */

#include "compare.h"

#include <complex.h>
#include <math.h>

#define MAX_RANK COHERIQ_KERNELS_MAX_RANK

typedef struct
{
  gsize rank;
  gsize lengths[MAX_RANK];
} Shape;

static GRand *dice;

static gsize
roll (gsize n)
{
  return (gsize) g_rand_int_range (dice, 0, (gint32) n);
}

/* The quick run keeps to the types that take the fewest shaders to cover the most code. */
static Dtype
roll_dtype (void)
{
  return g_test_slow () ? (Dtype[]){ F32, F64, C64, C128 }[roll (4)] : roll (2) == 0 ? F32 : C128;
}

static Dtype
complex_of (Dtype dtype)
{
  return coheriq_kernels_dtype_get_real (dtype) == F32 ? C64 : C128;
}

/* It is as likely to be short as long, and is often a power of two or a multiple of four. */
static gsize
roll_length (gsize most)
{
  const gsize length = (gsize) pow ((double) most + 1, g_rand_double (dice));
  const gsize kind = roll (4);

  return kind == 0                 ? (gsize) 1 << (g_bit_storage (length) - 1)
         : kind == 1 && length > 4 ? length - length % 4
                                   : length;
}

static Shape
roll_shape (gsize rank, gsize most)
{
  Shape shape = { rank };

  for (gsize i = 0, first = roll (rank); i < rank; i++)
    {
      const gsize limit =
          i + 1 == rank ? most : (gsize) pow ((double) most, MIN (2.0 / (double) (rank - i), 0.9));
      const gsize length = i + 1 == rank && roll (2) == 0 ? most : roll_length (limit);

      shape.lengths[(first + i) % rank] = length;
      most /= length;
    }

  return shape;
}

static Array *
new_of_shape (Dtype dtype, Shape shape)
{
  g_autoptr (GString) text = g_string_new (coheriq_kernels_dtype_get_name (dtype));

  for (gsize i = 0; i < shape.rank; i++)
    g_string_append_printf (text, " %zu", shape.lengths[i]);
  g_test_message ("%s", text->str);

  return new_shaped (dtype, shape.lengths, shape.rank);
}

static void
assert_same (Array *result, Array *answer)
{
  g_auto (CoheriqKernelsMapping) a = { 0 };
  g_auto (CoheriqKernelsMapping) b = { 0 };
  const gboolean single = is_single (answer);

  g_assert_true (coheriq_kernels_array_map_all (result, COHERIQ_KERNELS_ACCESS_READ, &a, NULL));
  g_assert_true (coheriq_kernels_array_map_all (answer, COHERIQ_KERNELS_ACCESS_READ, &b, NULL));

  for (gsize i = 0, n = count_reals (answer); i < n; i++)
    g_assert_cmpfloat (single ? ((float *) a.data)[i] : ((double *) a.data)[i], ==,
                       single ? ((float *) b.data)[i] : ((double *) b.data)[i]);
}

/* A bound of 0 asks for the same numbers. */
#define COMPARE(dtype, shape, bound, kernel, ...)                                 \
  G_STMT_START                                                                    \
  {                                                                               \
    g_autoptr (Array) result = new_of_shape (dtype, shape);                       \
    g_autoptr (Array) answer = new_shaped (dtype, (shape).lengths, (shape).rank); \
    CALL (engine, kernel, __VA_ARGS__, result);                                   \
    CALL (reference, kernel, __VA_ARGS__, answer);                                \
    if ((bound) > 0)                                                              \
      assert_near (result, answer, bound);                                        \
    else                                                                          \
      assert_same (result, answer);                                               \
  }                                                                               \
  G_STMT_END

static GPtrArray *
evaluate (const char *text, Array **arrays, Array **outs, gsize n_outs)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CoheriqKernelsFormula) formula = coheriq_kernels_formula_new (
      text, (const char *[]){ "x", "y", "z", NULL }, (const char *[]){ NULL }, &error);
  GPtrArray *results;

  g_assert_no_error (error);
  g_test_message ("%s", text);
  results = coheriq_kernels_formula_evaluate (formula, arrays, 3, NULL, 0, outs, n_outs, &error);
  g_assert_no_error (error);
  g_assert_true (coheriq_kernels_get_last_engine () == (gpointer) engine);

  return results;
}

/* Three arrays that broadcast to a shape. */
typedef struct
{
  Shape shape;
  Shape shapes[3];
  Array *arrays[3];
  CoheriqKernelsMapping mappings[3];
} Operands;

static void
operands_clear (Operands *self)
{
  for (int i = 0; i < 3; i++)
    {
      coheriq_kernels_mapping_clear (&self->mappings[i]);
      g_clear_object (&self->arrays[i]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Operands, operands_clear)

/* Each dimension is whole in x, in y or in both. z is one float32. */
static void
operands_init (Operands *self, Dtype dtype)
{
  const gsize rank = 1 + roll (roll (4) == 0 ? MAX_RANK : 3);
  const gboolean broadcasts = roll (3) > 0;

  self->shape = self->shapes[0] = self->shapes[1] = roll_shape (rank, 70000);
  for (gsize i = 0, which; i < rank && broadcasts; i++)
    if ((which = roll (3)) < 2)
      self->shapes[which].lengths[i] = 1;

  for (int i = 0; i < 3; i++)
    self->arrays[i] = new_of_shape (i < 2 ? dtype : F32, self->shapes[i]);
}

static void
operands_map (Operands *self)
{
  for (int i = 0; i < 3; i++)
    g_assert_true (coheriq_kernels_array_map_all (self->arrays[i], COHERIQ_KERNELS_ACCESS_READ,
                                                  &self->mappings[i], NULL));
}

static double complex
load (Dtype dtype, gconstpointer data, gsize i)
{
  return dtype == F32   ? ((const float *) data)[i]
         : dtype == F64 ? ((const double *) data)[i]
         : dtype == C64 ? ((const float complex *) data)[i]
                        : ((const double complex *) data)[i];
}

/* The element of operand @which that meets element @number of the whole shape. */
static double complex
load_operand (const Operands *self, int which, gsize number)
{
  const Shape *own = &self->shapes[which];
  gsize at = 0, stride = 1;

  for (gsize i = own->rank; i-- > 0; stride *= own->lengths[i])
    {
      at += number % self->shape.lengths[i] % own->lengths[i] * stride;
      number /= self->shape.lengths[i];
    }

  return load (coheriq_kernels_array_get_dtype (self->arrays[which]), self->mappings[which].data,
               at);
}

static double complex
compute (const Operands *self, gsize i)
{
  return load_operand (self, 0, i) * load_operand (self, 1, i) + load_operand (self, 2, i);
}

static void
check_map (void)
{
  const Dtype dtype = roll_dtype ();
  g_auto (Operands) operands = { 0 };
  g_autoptr (GPtrArray) results = NULL;
  g_auto (CoheriqKernelsMapping) first = { 0 };
  g_auto (CoheriqKernelsMapping) second = { 0 };

  operands_init (&operands, dtype);
  results = evaluate ("x*y + z, x - 3*y", operands.arrays, NULL, 0);
  operands_map (&operands);
  coheriq_kernels_array_map_all (results->pdata[0], COHERIQ_KERNELS_ACCESS_READ, &first, NULL);
  coheriq_kernels_array_map_all (results->pdata[1], COHERIQ_KERNELS_ACCESS_READ, &second, NULL);

  for (gsize i = 0; i < coheriq_kernels_array_get_n_elements (results->pdata[0]); i++)
    {
      g_assert_true (load (dtype, first.data, i) == compute (&operands, i));
      g_assert_true (load (dtype, second.data, i) ==
                     load_operand (&operands, 0, i) - 3 * load_operand (&operands, 1, i));
    }
}

static void
check_reduce (void)
{
  const Dtype dtype = roll_dtype ();
  const gsize kind = dtype == complex_of (dtype) ? 0 : roll (3);
  g_auto (Operands) operands = { 0 };
  g_autoptr (GPtrArray) results = NULL;
  g_auto (CoheriqKernelsMapping) result = { 0 };
  g_autofree char *text = NULL;
  gsize axis, n_terms = 1, step = 1;

  operands_init (&operands, dtype);
  axis = roll (operands.shape.rank + 1);
  text = g_strdup_printf (axis < operands.shape.rank ? "%s(x*y + z, axis=%zu)" : "%s(x*y + z)",
                          (const char *[]){ "sum", "max", "min" }[kind], axis);
  results = evaluate (text, operands.arrays, NULL, 0);
  operands_map (&operands);
  coheriq_kernels_array_map_all (results->pdata[0], COHERIQ_KERNELS_ACCESS_READ, &result, NULL);

  for (gsize i = 0; i < operands.shape.rank; i++)
    if (i == axis || axis == operands.shape.rank)
      n_terms *= operands.shape.lengths[i];
    else if (i > axis)
      step *= operands.shape.lengths[i];

  for (gsize i = 0; i < coheriq_kernels_array_get_n_elements (results->pdata[0]); i++)
    {
      double complex wanted = (double[]){ 0, -INFINITY, INFINITY }[kind];

      for (gsize j = 0; j < n_terms; j++)
        {
          const double complex term =
              compute (&operands, (i / step * n_terms + j) * step + i % step);

          wanted =
              kind == 0 ? wanted + term : (kind == 1 ? fmax : fmin) (creal (wanted), creal (term));
        }

      g_assert_true (load (dtype, result.data, i) == wanted);
    }
}

/* Both results come from the inputs as they were. The 60 numbers are more than fit in the push
 * constants, or in one command that writes the rest. */
static void
check_in_place (void)
{
  const Dtype dtype = roll_dtype ();
  const Shape shape = roll_shape (1, 70000);
  g_autoptr (Array) x = new_of_shape (dtype, shape);
  g_autoptr (Array) y = new_of_shape (dtype, shape);
  g_autoptr (Array) new_x = new_of_shape (dtype, shape);
  g_autoptr (Array) new_y = new_of_shape (dtype, shape);
  g_autoptr (GString) text = g_string_new ("y, x");

  for (int i = 1; i <= 60; i++)
    g_string_append_printf (text, " + %d", i);

  CALL (reference, axpb, 1, y, 0, new_x);
  CALL (reference, axpb, 1, x, 60 * 61 / 2.0, new_y);
  g_ptr_array_unref (evaluate (text->str, (Array *[]){ x, y, y }, (Array *[]){ x, y }, 2));
  assert_same (x, new_x);
  assert_same (y, new_y);
}

static void
check_transpose (void)
{
  const Dtype dtype = roll_dtype ();
  const gsize rank = roll (2) == 0 ? 2 : 2 + roll (MAX_RANK - 1);
  const Shape shape = roll_shape (rank, rank == 2 ? 70000 : 4000);
  g_autoptr (Array) x = new_of_shape (dtype, shape);
  Shape reversed = { rank };

  for (gsize i = 0; i < rank; i++)
    reversed.lengths[i] = shape.lengths[rank - 1 - i];

  COMPARE (dtype, reversed, 0, transpose, x);
}

static void
check_stencil (void)
{
  const Dtype dtype = roll_dtype ();
  const CoheriqKernelsEdge edge = (CoheriqKernelsEdge) roll (3);
  const Shape shape = roll_shape (roll (4) == 0 ? 1 : 2, 70000);
  g_autoptr (Array) x = new_of_shape (dtype, shape);

  COMPARE (dtype, shape, 0, stencil, x, 2, -3, edge);
}

static void
check_product (void)
{
  const Dtype dtype = roll_dtype ();
  const gboolean transposes_a = roll (2) == 0, transposes_b = roll (2) == 0;
  const Shape sides = roll_shape (3, 300000);
  const gsize m = sides.lengths[0], k = sides.lengths[1], n = roll (4) == 0 ? 1 : sides.lengths[2];
  g_autoptr (Array) a =
      new_of_shape (dtype, (Shape){ 2, { transposes_a ? k : m, transposes_a ? m : k } });
  g_autoptr (Array) b =
      new_of_shape (dtype, (Shape){ 2, { transposes_b ? n : k, transposes_b ? k : n } });
  const Shape shape = { 2, { m, n } };

  COMPARE (dtype, shape, 0, product, a, transposes_a, b, transposes_b);
}

/* A line of up to 1,000 points fits in the lowered range by any method. */
static void
check_transform (void)
{
  const Dtype spectral = complex_of (roll_dtype ());
  const Dtype real = coheriq_kernels_dtype_get_real (spectral);
  const CoheriqKernelsTransform kind = (CoheriqKernelsTransform) roll (4);
  const gboolean takes_real = kind == COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD;
  const gboolean gives_real = kind == COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD;
  const gsize n = roll_length (1000);
  Shape shape = roll_shape (1 + roll (3), 40000 / n);
  const guint axis = (guint) roll (shape.rank);
  g_autoptr (Array) x = NULL;

  /* A few small integers may all be 0, and so may their transform. */
  shape.lengths[(axis + 1) % shape.rank] += 8;
  shape.lengths[axis] = (gives_real ? n / 2 + 1 : n) + (roll (2) == 0 ? 0 : roll (2 * n));
  if (roll (4) == 0)
    shape.lengths[axis] = 1 + roll (n);
  x = new_of_shape (takes_real ? real : spectral, shape);
  shape.lengths[axis] = takes_real ? n / 2 + 1 : n;

  COMPARE (gives_real ? real : spectral, shape, 4 * (log2 ((double) n) + 2), transform, x, kind,
           axis, n, 0.25);
}

static void
check_short_time (void)
{
  const Dtype dtype = coheriq_kernels_dtype_get_real (roll_dtype ());
  const CoheriqKernelsSpectrum spectrum = (CoheriqKernelsSpectrum) roll (3);
  const gboolean gives_terms = spectrum == COHERIQ_KERNELS_SPECTRUM_TERMS, detrends = roll (2) == 0;
  const gsize n = 7 + roll_length (500), width = roll (2) == 0 ? n : 8 + roll (n - 7);
  const gsize hop = roll_length (2 * width), pad = roll (2) == 0 ? 0 : roll (2 * width);
  const gsize n_signals = roll_length (12);
  const gsize length = width + hop * roll (60000 / n / n_signals + 1) + roll (hop);
  const gboolean has_bank = !gives_terms && roll (2) == 0;
  g_autoptr (Array) x = new_of_shape (dtype, (Shape){ 2, { n_signals, length } });
  g_autoptr (Array) window = new_array (dtype, 0, width);
  g_autoptr (Array) bank = has_bank ? new_array (dtype, n / 2 + 1, 5) : NULL;
  Shape shape = { 1, { n_signals } };

  if (spectrum != COHERIQ_KERNELS_SPECTRUM_MEAN_POWER)
    shape.lengths[shape.rank++] = (length + 2 * pad - width) / hop + 1;
  shape.lengths[shape.rank++] = has_bank ? 5 : n / 2 + 1;

  COMPARE (gives_terms ? complex_of (dtype) : dtype, shape, 8 * (log2 ((double) n) + 2), short_time,
           x, window, hop, n, pad, detrends, spectrum, bank);
}

typedef struct
{
  const char *path;
  void (*check) (void);
  int n_quick;
  int n_slow;
} Test;

static const Test tests[] = {
  { "/map", check_map, 8, 60 },
  { "/reduce", check_reduce, 14, 120 },
  { "/in-place", check_in_place, 3, 8 },
  { "/transpose", check_transpose, 40, 200 },
  { "/stencil", check_stencil, 40, 200 },
  { "/product", check_product, 30, 200 },
  { "/transform", check_transform, 30, 300 },
  { "/short-time", check_short_time, 12, 100 },
};

static void
run_test (gconstpointer data)
{
  const Test *test = data;

  dice = g_rand_new_with_seed (g_str_hash (test->path));
  for (int i = 0; i < (g_test_slow () ? test->n_slow : test->n_quick); i++)
    test->check ();
  g_rand_free (dice);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  find_engines ();

  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add_data_func (tests[i].path, &tests[i], run_test);

  return g_test_run ();
}
