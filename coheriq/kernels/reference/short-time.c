/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-extents-private.h"
#include "operands.h"
#include "reference.h"
#include "transform.h"

typedef struct
{
  gsize hop;
  gsize pad;
  gboolean detrend;
  CoheriqKernelsSpectrum spectrum;
  gsize n_signals;
  gsize length;
  gsize width;
  gsize n_frames;
  gsize n_columns;
  /* The inputs are the signals, the window and the bank. */
  const Operands *operands;
  Transform *transform;
  /* One row of the output as it is summed, which starts as zeros. */
  double *row;
} Frames;

GENERIC double
load_sample (Dtype t, const Frames *self, gsize signal, gsize position)
{
  if (position < self->pad || position - self->pad >= self->length)
    return 0;

  return load_part (t, self->operands->in[0].data, signal * self->length + position - self->pad);
}

GENERIC void
transform_frame (Dtype t, const Frames *self, gsize signal, gsize frame, Cancel *cancel)
{
  Number *data = self->transform->data;
  long double total = 0;
  long double mean;

  FOR_EACH (j, 0, self->transform->length, cancel)
    {
      data[j].re = j < self->width ? load_sample (t, self, signal, frame * self->hop + j) : 0;
      data[j].im = 0;
      if (self->detrend)
        total += data[j].re;
    }

  mean = total / self->width;
  FOR_EACH (j, 0, self->width, cancel)
    data[j].re = (self->detrend ? (double) (data[j].re - mean) : data[j].re) *
                 load_part (t, self->operands->in[1].data, j);

  transform_run (self->transform, cancel);
}

GENERIC void
add_powers (Dtype t, const Frames *self, Cancel *cancel)
{
  const void *bank = self->operands->in[2].data;
  gsize n_bins = self->transform->length / 2 + 1;

  FOR_EACH (bin, 0, n_bins, cancel)
    {
      double power = squared_magnitude (self->transform->data[bin]);

      if (bank == NULL)
        self->row[bin] += power;
      else
        FOR_EACH (band, 0, self->n_columns, cancel)
          self->row[band] += power * load_part (t, bank, bin * self->n_columns + band);
    }
}

GENERIC void
store_row (Dtype t, const Frames *self, gsize row, gsize n_summed, Cancel *cancel)
{
  FOR_EACH (column, 0, self->n_columns, cancel)
    {
      store_part (t, self->operands->out.data, row * self->n_columns + column,
                  self->row[column] / (double) n_summed);
      self->row[column] = 0;
    }
}

GENERIC void
short_time (Dtype t, const Frames *self, Cancel *cancel)
{
  FOR_EACH (row, 0, self->n_signals * self->n_frames, cancel)
    {
      gsize signal = row / self->n_frames;
      gsize frame = row % self->n_frames;

      transform_frame (t, self, signal, frame, cancel);

      if (self->spectrum == COHERIQ_KERNELS_SPECTRUM_TERMS)
        {
          FOR_EACH (bin, 0, self->n_columns, cancel)
            store (dtype_complex (t), self->operands->out.data, row * self->n_columns + bin,
                   self->transform->data[bin]);
          continue;
        }

      add_powers (t, self, cancel);
      if (self->spectrum == COHERIQ_KERNELS_SPECTRUM_POWER)
        store_row (t, self, row, 1, cancel);
      else if (frame + 1 == self->n_frames)
        store_row (t, self, signal, self->n_frames, cancel);
    }
}

gboolean
coheriq_kernels_reference_short_time (CoheriqKernelsDomain *self,
                                      CoheriqKernelsArray *x,
                                      CoheriqKernelsArray *window,
                                      gsize hop,
                                      gsize n,
                                      gsize pad,
                                      gboolean detrend,
                                      CoheriqKernelsSpectrum spectrum,
                                      CoheriqKernelsArray *bank,
                                      CoheriqKernelsArray *out,
                                      GError **error)
{
  gsize length = shape_length (shape_of (x), shape_rank (shape_of (x)) - 1);
  gsize width = shape_of (window)->n_rows;
  gsize n_columns = bank != NULL ? shape_of (bank)->n_columns : n / 2 + 1;
  g_autofree double *row = (double *) scratch_new (n_columns, error);
  g_auto (Transform) transform = { 0 };
  g_auto (Operands) operands = { 0 };
  const Frames frames = {
    .hop = hop,
    .pad = pad,
    .detrend = detrend,
    .spectrum = spectrum,
    .n_signals = shape_n_elements (shape_of (x)) / length,
    .length = length,
    .width = width,
    .n_frames = (length + 2 * pad - width) / hop + 1,
    .n_columns = n_columns,
    .operands = &operands,
    .transform = &transform,
    .row = row,
  };

  if (row == NULL || !transform_prepare (&transform, n, error) ||
      !operands_map (&operands, x, window, bank, out, error))
    return FALSE;

  return RUN ((guint64) frames.n_signals * frames.n_frames * n *
                  (POINT_WORK + (bank != NULL ? n_columns : 0)),
              error, short_time, shape_of (x)->dtype, &frames);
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
  return coheriq_kernels_reference_short_time (self, x, window, hop, shape_of (window)->n_rows, 0,
                                               FALSE, COHERIQ_KERNELS_SPECTRUM_POWER, bank, out,
                                               error);
}
