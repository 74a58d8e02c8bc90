/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "trial.h"

/* Trials with more elements than this take the first layouts alone. */
#define MANY 50000

typedef struct
{
  const char *name;
  Place in[3];
  Place out;
  gboolean has_out;
} Layout;

static const Layout layouts[] = {
  { "engine's arrays", { PLACE_ENGINE, PLACE_ENGINE, PLACE_ENGINE }, PLACE_ENGINE, FALSE },
  { "unaligned", { PLACE_UNALIGNED, PLACE_UNALIGNED, PLACE_UNALIGNED }, PLACE_UNALIGNED, TRUE },
  { "engine's first", { PLACE_ENGINE, PLACE_UNALIGNED, PLACE_ALIGNED }, PLACE_ALIGNED, TRUE },
  { "borrowed first", { PLACE_ALIGNED, PLACE_ENGINE, PLACE_ENGINE }, PLACE_ENGINE, TRUE },
};

static gsize
count_layouts (const Trial *trial)
{
  return trial->in[0]->n > MANY ? 2 : G_N_ELEMENTS (layouts);
}

static G_NORETURN void
fail (const Trial *trial, const char *layout, gsize i, Value got, const Answer *answer)
{
  g_autoptr (GString) text = g_string_new (g_test_get_path ());

  for (gsize k = 0; k < G_N_ELEMENTS (trial->in) && trial->in[k] != NULL; k++)
    g_string_append_printf (text, ", %zu×%zu (%u-D)", trial->in[k]->shape.n_rows,
                            trial->in[k]->shape.n_columns, trial->in[k]->shape.n_dims);

  g_error ("%s, %s: element %zu is %.17Lg%+.17Lgi, not %.17Lg%+.17Lgi; the error's bound is %g%s",
           text->str, layout, i, got.re, got.im, answer->value.re, answer->value.im, answer->bound,
           trial->norm_length > 0 ? " for the row" : "");
}

static gboolean
is_same_kind (long double got, long double wanted)
{
  if (isnan (wanted))
    return isnan (got);
  return isinf (wanted) ? got == wanted : isfinite (got);
}

/* Judges one element. @squared_error gathers the errors that share its bound. */
static gboolean
is_right (const Trial *trial, Value got, const Answer *answer, long double *squared_error)
{
  if (answer->may_be_zero && got.re == 0 && got.im == 0)
    return TRUE;

  if (!is_finite (answer->value))
    return trial->mixes
               ? !is_finite (got)
               : is_same_kind (got.re, answer->value.re) && is_same_kind (got.im, answer->value.im);

  *squared_error += power ((Value){ got.re - answer->value.re, got.im - answer->value.im });
  return *squared_error <= (long double) answer->bound * answer->bound;
}

static void
check_result (
    const Trial *trial, const char *layout, Array *result, const Data *blank, const Answer *answers)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  g_autoptr (GError) error = NULL;
  gsize n_columns = blank->shape.n_columns;
  long double squared_error = 0;
  gsize first_row;
  gsize n_rows;

  g_assert_cmpint (coheriq_kernels_array_get_dtype (result), ==, blank->dtype);
  g_assert_cmpuint (coheriq_kernels_array_get_n_dims (result), ==, blank->shape.n_dims);
  g_assert_cmpuint (coheriq_kernels_array_get_n_rows (result), ==, blank->shape.n_rows);
  g_assert_cmpuint (coheriq_kernels_array_get_n_columns (result), ==, n_columns);

  coheriq_kernels_array_get_local_rows (result, &first_row, &n_rows);
  coheriq_kernels_array_map (result, COHERIQ_KERNELS_ACCESS_READ, first_row, n_rows, &mapping,
                             &error);
  g_assert_no_error (error);

  for (gsize k = 0; k < n_rows * n_columns; k++)
    {
      gsize i = first_row * n_columns + k;
      Value got = load (blank->dtype, mapping.data, k);

      if (trial->norm_length == 0 || i % trial->norm_length == 0)
        squared_error = 0;
      if (!is_right (trial, got, &answers[i], &squared_error))
        fail (trial, layout, i, got, &answers[i]);
    }
}

/* @written has a bit for the input that is to be the output, if one is. */
static void
place_inputs (
    const Trial *trial, const Layout *layout, guint written, Operand *operands, Array **in)
{
  for (guint k = 0; k < G_N_ELEMENTS (trial->in) && trial->in[k] != NULL; k++)
    {
      operand_init (&operands[k], trial->in[k], layout->in[k], written == 1U << k);
      in[k] = operands[k].array;
    }
}

static void
release_inputs (const Trial *trial, guint written, Operand *operands)
{
  for (guint k = 0; k < G_N_ELEMENTS (trial->in) && trial->in[k] != NULL; k++)
    {
      if (written != 1U << k)
        assert_holds (operands[k].array, trial->in[k]);
      operand_clear (&operands[k]);
    }
}

static void
try_layout (const Trial *trial,
            ArrayKernel kernel,
            const Layout *layout,
            guint written,
            const Data *blank,
            const Answer *answers)
{
  g_autofree char *name = g_strconcat (layout->name, written != 0 ? ", in place" : "", NULL);
  g_auto (Operand) output = { 0 };
  g_autoptr (Array) result = NULL;
  g_autoptr (GError) error = NULL;
  Operand operands[3] = { 0 };
  Array *in[3] = { 0 };
  Array *out;

  place_inputs (trial, layout, written, operands, in);
  if (written == 0 && layout->has_out)
    operand_init (&output, blank, layout->out, TRUE);
  out = written != 0 ? in[g_bit_nth_lsf (written, -1)] : output.array;

  result = kernel (trial, in, out, &error);
  g_assert_no_error (error);
  g_assert_nonnull (result);
  g_assert_true (out == NULL || result == out);

  check_result (trial, name, result, blank, answers);
  release_inputs (trial, written, operands);
}

void
try_array (const Trial *trial, ArrayKernel kernel, Dtype dtype, Shape shape, const Answer *answers)
{
  g_autoptr (Data) blank = data_new (dtype, shape);

  /* An output starts as NaNs, which show if it is read or left unwritten. */
  memset (blank->bytes, 0xff, blank->n_bytes);

  for (gsize i = 0; i < count_layouts (trial); i++)
    {
      if (!trial->is_always_in_place)
        try_layout (trial, kernel, &layouts[i], 0, blank, answers);

      for (guint written = 1; written <= trial->in_place; written <<= 1)
        if ((trial->in_place & written) != 0 && (i < 2 || trial->is_always_in_place))
          try_layout (trial, kernel, &layouts[i], written, blank, answers);
    }
}

void
try_scalar (const Trial *trial, ScalarKernel kernel, Answer answer)
{
  for (gsize i = 0; i < count_layouts (trial); i++)
    {
      g_autoptr (GError) error = NULL;
      long double squared_error = 0;
      Operand operands[3] = { 0 };
      Array *in[3] = { 0 };
      double re = 12345;
      double im = 12345;
      gboolean succeeded;

      place_inputs (trial, &layouts[i], 0, operands, in);
      succeeded = kernel (in, &re, &im, &error);
      g_assert_no_error (error);
      g_assert_true (succeeded);

      if (!is_right (trial, (Value){ re, im }, &answer, &squared_error))
        fail (trial, layouts[i].name, 0, (Value){ re, im }, &answer);
      release_inputs (trial, 0, operands);
    }
}
