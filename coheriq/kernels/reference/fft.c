/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"
#include "transform.h"

/* Transforms each line of @x, and keeps as many terms as a line of @out has. The inverse is the
 * forward transform read backwards, over n. */
static gboolean
transform_lines (CoheriqKernelsArray *x, CoheriqKernelsArray *out, gboolean inverse, GError **error)
{
  const CoheriqKernelsShape from = *shape_of (x);
  const CoheriqKernelsShape to = *shape_of (out);
  gsize n = shape_line_length (&from);
  gsize n_kept = shape_line_length (&to);
  g_auto (Transform) transform = { 0 };
  g_auto (Operands) o = { 0 };

  if (!transform_init (&transform, n, error) || !operands_map (&o, x, NULL, NULL, out, error))
    return FALSE;

  for (gsize line = 0; line * n < shape_n_elements (&from); line++)
    {
      for (gsize j = 0; j < n; j++)
        transform.data[j] = load (from.dtype, o.in[0].data, line * n + j);

      transform_run (&transform);

      for (gsize k = 0; k < n_kept; k++)
        {
          Number term = inverse ? scale (1.0 / (double) n, transform.data[k > 0 ? n - k : 0])
                                : transform.data[k];

          store (to.dtype, o.out.data, line * n_kept + k, term);
        }
    }

  return TRUE;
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

/* Turns one frame's @spectrum into its row of @out. @row is scratch space for that row. */
GENERIC void
store_powers (Dtype t,
              const Number *spectrum,
              gsize n_bins,
              const void *bank,
              double *row,
              gsize n_columns,
              void *out,
              gsize frame)
{
  memset (row, 0, n_columns * sizeof *row);

  for (gsize bin = 0; bin < n_bins; bin++)
    {
      double power = squared_magnitude (spectrum[bin]);

      if (bank == NULL)
        row[bin] = power;
      else
        for (gsize band = 0; band < n_columns; band++)
          row[band] += power * load_part (t, bank, bin * n_columns + band);
    }

  for (gsize column = 0; column < n_columns; column++)
    store_part (t, out, frame * n_columns + column, row[column]);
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

  if (row == NULL || !transform_init (&transform, width, error) ||
      !operands_map (&o, x, window, bank, out, error))
    return FALSE;

  for (gsize frame = 0; frame < shape.n_rows; frame++)
    {
      for (gsize j = 0; j < width; j++)
        transform.data[j] = (Number){ load_part (shape.dtype, o.in[0].data, frame * hop + j) *
                                          load_part (shape.dtype, o.in[1].data, j),
                                      0 };

      transform_run (&transform);
      SPECIALIZE (store_powers, shape.dtype, transform.data, width / 2 + 1, o.in[2].data, row,
                  shape.n_columns, o.out.data, frame);
    }

  return TRUE;
}
