/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-extents-private.h"
#include "operands.h"
#include "reference.h"
#include "transform.h"

/* The lines of a call. Neighbouring points of one are `stride` elements apart, in both arrays. */
typedef struct
{
  CoheriqKernelsTransform kind;
  double scale;
  gsize count;
  gsize stride;
  gsize n_given;
  gsize n_kept;
} Lines;

/* Returns point @j of the line that starts at element @first, which is padded with zeros. Half a
 * spectrum is completed by its symmetry. */
GENERIC Number
load_point (Dtype t, const void *x, const Lines *lines, gsize n, gsize first, gsize j)
{
  gboolean is_half = lines->kind == COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD;
  gsize given = is_half && j > n / 2 ? n - j : j;
  Number point =
      given < lines->n_given ? load (t, x, first + given * lines->stride) : (Number){ 0 };

  if (is_half && (j == 0 || 2 * j == n))
    point.im = 0;
  else if (given != j)
    point.im = -point.im;

  return point;
}

/* A backward transform is the forward one read backwards. */
GENERIC void
transform_each (
    Dtype t, const void *x, const Lines *lines, Transform *transform, void *out, Cancel *cancel)
{
  gboolean gives_real = lines->kind == COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD;
  gboolean is_backward = gives_real || lines->kind == COHERIQ_KERNELS_TRANSFORM_BACKWARD;
  gsize n = transform->length;

  FOR_EACH (line, 0, lines->count, cancel)
    {
      gsize inner = line % lines->stride;
      gsize outer = line - inner;

      FOR_EACH (j, 0, n, cancel)
        transform->data[j] = load_point (t, x, lines, n, outer * lines->n_given + inner, j);

      transform_run (transform, cancel);

      FOR_EACH (k, 0, lines->n_kept, cancel)
        store (gives_real ? dtype_real (t) : dtype_complex (t), out,
               outer * lines->n_kept + inner + k * lines->stride,
               scale (lines->scale, transform->data[is_backward && k > 0 ? n - k : k]));
    }
}

static gboolean
transform_lines (
    CoheriqKernelsArray *x, const Lines *lines, gsize n, CoheriqKernelsArray *out, GError **error)
{
  g_auto (Transform) transform = { 0 };
  g_auto (Operands) o = { 0 };

  if (!transform_prepare (&transform, n, error) || !operands_map (&o, x, NULL, NULL, out, error))
    return FALSE;

  return RUN ((guint64) lines->count * n * POINT_WORK, error, transform_each, shape_of (x)->dtype,
              o.in[0].data, lines, &transform, o.out.data);
}

gboolean
coheriq_kernels_reference_transform (CoheriqKernelsDomain *self,
                                     CoheriqKernelsArray *x,
                                     CoheriqKernelsTransform kind,
                                     guint axis,
                                     gsize n,
                                     double factor,
                                     CoheriqKernelsArray *out,
                                     GError **error)
{
  Lines lines = { kind, factor, .n_kept = shape_length (shape_of (out), axis) };
  CoheriqKernelsExtents extents;

  extents_init (&extents, shape_of (x));
  lines.n_given = shape_length (shape_of (x), axis);
  lines.count = shape_n_elements (shape_of (x)) / lines.n_given;
  lines.stride = coheriq_kernels_extents_count (&extents, axis + 1, extents.rank);

  return transform_lines (x, &lines, n, out, error);
}

static gboolean
transform_rows (CoheriqKernelsArray *x,
                CoheriqKernelsTransform kind,
                CoheriqKernelsArray *out,
                GError **error)
{
  gsize n = shape_line_length (shape_of (x));
  const Lines lines = {
    .kind = kind,
    .scale = kind == COHERIQ_KERNELS_TRANSFORM_BACKWARD ? 1 / (double) n : 1,
    .count = shape_n_elements (shape_of (x)) / n,
    .stride = 1,
    .n_given = n,
    .n_kept = shape_line_length (shape_of (out)),
  };

  return transform_lines (x, &lines, n, out, error);
}

gboolean
coheriq_kernels_reference_fft (CoheriqKernelsDomain *self,
                               CoheriqKernelsArray *x,
                               CoheriqKernelsArray *out,
                               GError **error)
{
  return transform_rows (x, COHERIQ_KERNELS_TRANSFORM_FORWARD, out, error);
}

gboolean
coheriq_kernels_reference_ifft (CoheriqKernelsDomain *self,
                                CoheriqKernelsArray *x,
                                CoheriqKernelsArray *out,
                                GError **error)
{
  return transform_rows (x, COHERIQ_KERNELS_TRANSFORM_BACKWARD, out, error);
}

gboolean
coheriq_kernels_reference_rfft (CoheriqKernelsDomain *self,
                                CoheriqKernelsArray *x,
                                CoheriqKernelsArray *out,
                                GError **error)
{
  return transform_rows (x, COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD, out, error);
}
