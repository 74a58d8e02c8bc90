/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"
#include "transform.h"

/* A point of a transform takes about as long as this many iterations of other loops. */
#define POINT_WORK 16

/* Transforms each of the @n_lines of @x, and keeps its first @n_kept terms. The inverse is the
 * forward transform read backwards, over n. */
GENERIC void
transform_each (Dtype t,
                const void *x,
                gsize n_lines,
                gboolean inverse,
                Transform *transform,
                void *out,
                gsize n_kept,
                Cancel *cancel)
{
  gsize n = transform->length;

  FOR_EACH (line, 0, n_lines, cancel)
    {
      FOR_EACH (j, 0, n, cancel)
        transform->data[j] = load (t, x, line * n + j);

      transform_run (transform, cancel);

      FOR_EACH (k, 0, n_kept, cancel)
        {
          Number term = inverse ? scale (1.0 / (double) n, transform->data[k > 0 ? n - k : 0])
                                : transform->data[k];

          store (dtype_complex (t), out, line * n_kept + k, term);
        }
    }
}

static gboolean
prepare_transform (Transform *transform, gsize n, GError **error)
{
  Cancel cancel = cancel_begin ((guint64) n * POINT_WORK);

  return transform_init (transform, n, cancel.cancellable != NULL ? &cancel : NULL, error) &&
         cancel_end (&cancel, error);
}

static gboolean
transform_lines (CoheriqKernelsArray *x, CoheriqKernelsArray *out, gboolean inverse, GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (x);
  g_auto (Transform) transform = { 0 };
  g_auto (Operands) o = { 0 };

  if (!prepare_transform (&transform, shape_line_length (shape), error) ||
      !operands_map (&o, x, NULL, NULL, out, error))
    return FALSE;

  return RUN ((guint64) shape_n_elements (shape) * POINT_WORK, error, transform_each, shape->dtype,
              o.in[0].data, shape->n_dims == 2 ? shape->n_rows : 1, inverse, &transform, o.out.data,
              shape_line_length (shape_of (out)));
}

gboolean
coheriq_kernels_reference_fft (CoheriqKernelsDomain *self,
                               CoheriqKernelsArray *x,
                               CoheriqKernelsArray *out,
                               GError **error)
{
  return transform_lines (x, out, FALSE, error);
}

gboolean
coheriq_kernels_reference_ifft (CoheriqKernelsDomain *self,
                                CoheriqKernelsArray *x,
                                CoheriqKernelsArray *out,
                                GError **error)
{
  return transform_lines (x, out, TRUE, error);
}

gboolean
coheriq_kernels_reference_rfft (CoheriqKernelsDomain *self,
                                CoheriqKernelsArray *x,
                                CoheriqKernelsArray *out,
                                GError **error)
{
  return transform_lines (x, out, FALSE, error);
}

/* Turns one frame's @spectrum into its row of @out. @row is scratch space for that row, and
 * holds zeros before and after. */
GENERIC void
store_powers (Dtype t,
              const Number *spectrum,
              gsize n_bins,
              const void *bank,
              double *row,
              gsize n_columns,
              void *out,
              gsize frame,
              Cancel *cancel)
{

  FOR_EACH (bin, 0, n_bins, cancel)
    {
      double power = squared_magnitude (spectrum[bin]);

      if (bank == NULL)
        row[bin] = power;
      else
        FOR_EACH (band, 0, n_columns, cancel)
          row[band] += power * load_part (t, bank, bin * n_columns + band);
    }

  FOR_EACH (column, 0, n_columns, cancel)
    {
      store_part (t, out, frame * n_columns + column, row[column]);
      row[column] = 0;
    }
}

/* The inputs of @o are the signal, the window and the bank. */
GENERIC void
spectrogram (Dtype t,
             const Operands *o,
             gsize hop,
             Transform *transform,
             double *row,
             CoheriqKernelsShape shape,
             Cancel *cancel)
{
  gsize width = transform->length;

  FOR_EACH (frame, 0, shape.n_rows, cancel)
    {
      FOR_EACH (j, 0, width, cancel)
        transform->data[j] = (Number){
          load_part (t, o->in[0].data, frame * hop + j) * load_part (t, o->in[1].data, j), 0
        };

      transform_run (transform, cancel);
      store_powers (t, transform->data, width / 2 + 1, o->in[2].data, row, shape.n_columns,
                    o->out.data, frame, cancel);
    }
}

gboolean
coheriq_kernels_reference_spectrogram (CoheriqKernelsDomain *self,
                                       CoheriqKernelsArray *x,
                                       CoheriqKernelsArray *window,
                                       gsize hop,
                                       CoheriqKernelsArray *bank,
                                       CoheriqKernelsArray *out,
                                       GError **error)
{
  const CoheriqKernelsShape shape = *shape_of (out);
  gsize width = shape_of (window)->n_rows;
  g_autofree double *row = (double *) scratch_new (shape.n_columns, error);
  g_auto (Transform) transform = { 0 };
  g_auto (Operands) o = { 0 };

  if (row == NULL || !prepare_transform (&transform, width, error) ||
      !operands_map (&o, x, window, bank, out, error))
    return FALSE;

  return RUN ((guint64) shape.n_rows * width * (POINT_WORK + (bank != NULL ? shape.n_columns : 0)),
              error, spectrogram, shape.dtype, &o, hop, &transform, row, shape);
}
