/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The making of a problem from a sample, and the samples that many kernels share. */

#include "config.h"

#include "kernel.h"

#include <glib/gi18n-lib.h>

G_LOCK_DEFINE_STATIC (reports);

/* clang-format off */
const Special non_finite_specials[] = {
  { 0, { { 0, NAN, 0.5 } } },
  { 0, { { 0.6, NAN, NAN } } },
  { 0, { { 1, NAN, 0.5 } } },
  { 0, { { 0, INFINITY, 0.5 } } },
  { 0, { { 1, -INFINITY, 0.5 } } },
  { 0, { { 0.3, INFINITY, 0.5 }, { 0.9, -INFINITY, NAN } } },
  { 0, { { 0.3, INFINITY, 0.5 }, { 0.9, INFINITY, 0.5 } } },
  { 1, { { 0, NAN, 0.5 } } },
  { 1, { { 0, INFINITY, 0.5 }, { 1, INFINITY, 0.5 } } },
  { 0 },
};

static const Special far_apart[] = {
  { 0, { { 0.3, NAN, 0.5 } } },
  { 0, { { 0.3, INFINITY, 0.5 }, { 0.9, -INFINITY, 0.5 } } },
  { 0 },
};

const Sample any_shape_typical[] = { { VECTOR (131) }, { MATRIX (9, 35) }, { { 0 } } };
const Sample any_shape_busy[] = { { MATRIX (131, 521), .level = LEVEL_THOROUGH }, { { 0 } } };
const Sample long_vector[] = {
  { VECTOR (1 << 26), .level = LEVEL_LONG, .values = VALUES_PERIODIC, .types = TYPES_FLOAT32 },
  { { 0 } },
};

const Case any_shape_cases[] = {
  /* Below a vector register, and around the multiples of one. */
  { "small", SAMPLES (
      { VECTOR (0) }, { VECTOR (1) }, { VECTOR (2) }, { VECTOR (3) }, { VECTOR (7) },
      { VECTOR (16) }, { VECTOR (31) }, { VECTOR (64) }, { VECTOR (67) }, { VECTOR (257) },
      { VECTOR (1024) }, { VECTOR (4099) }, { MATRIX (0, 3) }, { MATRIX (3, 0) }, { MATRIX (1, 1) },
      { MATRIX (1, 37) }, { MATRIX (37, 1) }, { MATRIX (2, 2) }, { MATRIX (5, 3) },
      { MATRIX (8, 32) }, { MATRIX (19, 67) }) },
  /* Enough for threads, and for several passes of a reduction or a scan. */
  { "large", SAMPLES (
      { VECTOR (4999), .specials = far_apart },
      { VECTOR (70001), .types = TYPES_COMPLEX },
      { MATRIX (263, 521), .types = TYPES_REAL },
      { MATRIX (131, 521), .level = LEVEL_THOROUGH, .types = TYPES_COMPLEX },
      { VECTOR (270001), .level = LEVEL_THOROUGH, .types = TYPES_REAL }) },
  /* Engines change their ways past the caches, and a float cannot count past 2²⁴. */
  { "huge", SAMPLES (
      { MATRIX (1031, 2053), .level = LEVEL_HUGE, .values = VALUES_PERIODIC },
      { VECTOR ((1 << 24) + 67), .level = LEVEL_HUGE, .values = VALUES_PERIODIC,
        .types = TYPES_FLOAT32 }) },
  { 0 },
};
/* clang-format on */

/* The inputs of an element-wise kernel are periodic together. */
void
problem_add_input (Problem *p, guint index, Dtype dtype, Shape shape)
{
  gboolean is_periodic = p->sample.values == VALUES_PERIODIC &&
                         (p->kernel->flags & (KERNEL_IN_PLACE | KERNEL_UPDATES)) != 0;

  p->in[index] = data_new (dtype, shape, is_periodic ? VALUES_PERIODIC : VALUES_RANDOM, &p->seed);
}

/* Adds a second input like the first, or like a row or a column of it, as the form says. */
gboolean
pose_second (Problem *p)
{
  FormFlags flags = p->form->flags;
  Shape shape = p->sample.shape;

  if ((flags & (FORM_ROW | FORM_ROW_MATRIX | FORM_COLUMN)) != 0 && shape.n_dims == 1)
    return FALSE;

  if ((flags & FORM_ROW) != 0)
    shape = (Shape) VECTOR (shape_get_axis (shape, -1).length);
  else if ((flags & FORM_COLUMN) != 0)
    shape = shape_with_length (shape, -1, 1);
  else if ((flags & FORM_ROW_MATRIX) != 0)
    shape.n_rows = 1;

  if ((flags & FORM_TWICE) == 0)
    problem_add_input (
        p, 1, (flags & FORM_REAL) != 0 ? coheriq_kernels_dtype_get_real (p->dtype) : p->dtype,
        shape);

  return TRUE;
}

static gboolean
add_special (Problem *p, const Special *special)
{
  Data *data = &p->in[special->input];
  Data *other = &p->in[1 - special->input];

  if (data->n == 0)
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (special->elements) && special->elements[i].re != 0; i++)
    data_set (data, (gsize) (special->elements[i].place * (double) (data->n - 1)),
              special->elements[i].re, special->elements[i].im);

  /* A non-finite first element meets a zero, which is no reason to skip the term. */
  if (other->n > 0)
    data_set (other, 0, 0, 0);

  return TRUE;
}

/* Makes the inputs from the kernel, form, sample, type and seed, which are set. Returns FALSE if
 * they do not go together. */
gboolean
problem_init (Problem *p, const Special *special)
{
  p->seed++;
  p->a = is_single (p->dtype) ? (float) p->form->a : p->form->a;
  p->b = is_single (p->dtype) ? (float) p->form->b : p->form->b;

  if ((p->kernel->flags & KERNEL_NO_INPUT) == 0)
    p->in[0] = data_new (p->dtype, p->sample.shape, p->sample.values, &p->seed);

  if ((p->kernel->flags & KERNEL_GIVES_SCALAR) != 0)
    p->out = data_describe (COMPLEX128, (Shape) VECTOR (1));
  else
    p->out = data_describe (p->dtype, p->sample.shape);

  return (p->kernel->pose == NULL || p->kernel->pose (p)) &&
         (special == NULL || add_special (p, special));
}

/* Takes @error over, and adds a line such as "multiply (x, y) [19×67, 67], unaligned: MESSAGE". */
void
problem_report (Problem *p, const char *layout, GError **error, double distance, double bound)
{
  g_autoptr (GError) taken = g_steal_pointer (error);
  Report *report = p->report;
  GString *text;

  p->has_missed = TRUE;
  if (report == NULL)
    return;

  G_LOCK (reports);
  text = g_string_new (report->text);
  g_string_append_printf (text, "%s%s [%zu", text->len > 0 ? "\n" : "", p->form->text,
                          (p->in[0].bytes != NULL ? p->in[0].shape : p->sample.shape).n_rows);

  for (gsize i = 0; i < MAX_INPUTS && p->in[i].bytes != NULL; i++)
    {
      gsize lengths[3];
      guint rank = shape_get_lengths (p->in[i].shape, lengths);

      if (i > 0)
        g_string_append_printf (text, ", %zu", lengths[0]);
      for (guint axis = 1; axis < rank; axis++)
        g_string_append_printf (text, "×%zu", lengths[axis]);
    }

  g_string_append_printf (text, "], %s: %s", _ (layout), taken->message);
  g_free (report->text);
  *report = (Report){ g_string_free (text, FALSE),
                      report->is_wrong || taken->domain == COHERIQ_RESULT_ERROR,
                      report->error != 0 ? report->error : distance,
                      report->error != 0 ? report->bound : bound };
  G_UNLOCK (reports);
}

void
problem_clear (Problem *p)
{
  for (gsize i = 0; i < MAX_INPUTS; i++)
    data_clear (&p->in[i]);
  g_clear_object (&p->formula);
}
