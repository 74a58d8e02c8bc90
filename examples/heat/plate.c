/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each process touches only the rows that it holds, which under most engines are all of them. So
 * under mpi the plate may be larger than any one machine's memory. */

#include "plate.h"

#include <math.h>

/* The diffusivity times the time step, over the square of a cell's width. Past 0.25 the steps are
 * unstable. */
#define RATE 0.2

/* A hot ring around a warm disc, a hot bar, and a row of rivets; @x and @y are from 0 to 1. */
static float
get_first_temperature (double x, double y)
{
  double squared = (x - 0.38) * (x - 0.38) + (y - 0.6) * (y - 0.6);
  double from_rivet = x - (floor (x * 5) + 0.5) / 5;

  if (squared > 0.2 * 0.2 && squared < 0.28 * 0.28)
    return 300;
  if (squared < 0.07 * 0.07)
    return 250;
  if (x > 0.8 && x < 0.89 && y > 0.35)
    return 400;
  if (from_rivet * from_rivet + (y - 0.14) * (y - 0.14) < 0.05 * 0.05)
    return (float) (200 + 300 * x);

  return PLATE_ROOM_TEMPERATURE;
}

static gboolean
heat_up (CoheriqKernelsArray *array, gsize size, GError **error)
{
  g_auto (CoheriqKernelsMapping) rows = { 0 };
  gsize first_row;
  gsize n_rows;

  coheriq_kernels_array_get_local_rows (array, &first_row, &n_rows);
  if (!coheriq_kernels_array_map (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, first_row, n_rows, &rows,
                                  error))
    return FALSE;

  for (gsize i = 0; i < n_rows; i++)
    for (gsize j = 0; j < size; j++)
      ((float *) rows.data)[i * size + j] = get_first_temperature (
          ((double) j + 0.5) / (double) size, ((double) (first_row + i) + 0.5) / (double) size);

  return TRUE;
}

gboolean
plate_init (Plate *self, gsize size, GError **error)
{
  self->size = size;
  self->now = coheriq_kernels_array_new_2d (COHERIQ_KERNELS_DTYPE_FLOAT32, size, size, error);
  if (self->now == NULL || !heat_up (self->now, size, error))
    return FALSE;

  /* A copy, so that the first step finds its memory ready. */
  self->next = coheriq_kernels_axpb (1, self->now, 0, NULL, error);
  return self->next != NULL && coheriq_kernels_synchronize (error);
}

void
plate_clear (Plate *self)
{
  g_clear_object (&self->now);
  g_clear_object (&self->next);
}

/* Returns when the steps are done, even if the engine queues its work. */
gboolean
plate_advance (Plate *self, gint64 n_steps, GError **error)
{
  for (gint64 step = 0; step < n_steps; step++)
    {
      CoheriqKernelsArray *result =
          coheriq_kernels_laplacian (self->now, RATE, 1, self->next, error);

      if (result == NULL)
        return FALSE;

      g_object_unref (self->next);
      self->next = self->now;
      self->now = result;
    }

  return coheriq_kernels_synchronize (error);
}

gboolean
plate_measure (Plate *self, double *mean, double *hottest, GError **error)
{
  if (!coheriq_kernels_sum (self->now, mean, NULL, error))
    return FALSE;

  *mean /= (double) (self->size * self->size);
  return coheriq_kernels_max (self->now, hottest, error);
}

/* Averages a line of @n values in runs of @factor. Both lines have the @stride. */
static void
shrink_line (float *target, const float *source, gsize n, gsize factor, gsize stride)
{
  for (gsize start = 0; start < n; start += factor, target += stride)
    {
      gsize count = MIN (factor, n - start);
      double sum = 0;

      for (gsize i = start; i < start + count; i++)
        sum += source[i * stride];
      *target = (float) (sum / (double) count);
    }
}

/* Arrays with the same number of rows are split in the same way. */
static gboolean
shrink_rows (Plate *self, gsize factor, CoheriqKernelsArray *narrow, GError **error)
{
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  gsize width = coheriq_kernels_array_get_n_columns (narrow);
  gsize first_row;
  gsize n_rows;

  coheriq_kernels_array_get_local_rows (self->now, &first_row, &n_rows);
  if (!coheriq_kernels_array_map (self->now, COHERIQ_KERNELS_ACCESS_READ, first_row, n_rows,
                                  &source, error) ||
      !coheriq_kernels_array_map (narrow, COHERIQ_KERNELS_ACCESS_OVERWRITE, first_row, n_rows,
                                  &target, error))
    return FALSE;

  for (gsize i = 0; i < n_rows; i++)
    shrink_line ((float *) target.data + i * width, (float *) source.data + i * self->size,
                 self->size, factor, 1);

  return TRUE;
}

/* Returns the temperatures, averaged down to a square of @size, which is at most @max_size. It
 * reads a whole array, so every process must call it. */
float *
plate_shrink (Plate *self, gsize max_size, gsize *size, GError **error)
{
  gsize factor = (self->size - 1) / max_size + 1;
  gsize width = (self->size - 1) / factor + 1;
  g_autoptr (CoheriqKernelsArray) narrow =
      coheriq_kernels_array_new_2d (COHERIQ_KERNELS_DTYPE_FLOAT32, self->size, width, error);
  g_auto (CoheriqKernelsMapping) all = { 0 };
  float *values;

  if (narrow == NULL || !shrink_rows (self, factor, narrow, error) ||
      !coheriq_kernels_array_map_all (narrow, COHERIQ_KERNELS_ACCESS_READ, &all, error))
    return NULL;

  values = g_malloc_n (width * width, sizeof *values);
  for (gsize j = 0; j < width; j++)
    shrink_line (values + j, (float *) all.data + j, self->size, factor, width);

  *size = width;
  return values;
}
