/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Nothing here knows an engine. Two habits let it run under all of them: it fills only the rows
 * that this process holds, and every process of a job makes the same calls. */

#include "mel.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_WINDOW 65536
#define MAX_BANDS 1024

/* Levels are cut off this many decibels below the loudest one, or else at SILENCE. */
#define RANGE 80.0
#define SILENCE (-160.0)

typedef struct
{
  const Audio *audio;
  const MelOptions *options;
} Job;

/* Writes the rows from @first up to @end. */
typedef void (*FillFunc) (const Job *job, gsize first, gsize end, float *rows);

static double
hertz_to_mel (double hertz)
{
  return 2595 * log10 (1 + hertz / 700);
}

/* Band b rises from edge b to its peak at edge b + 1, and falls to edge b + 2. The edges are evenly
 * spaced in mel, from 0 to half the sample rate. */
static double
edge_in_hertz (double edge, int bands, int rate)
{
  return 700 * (pow (10, hertz_to_mel (rate / 2.0) * edge / (bands + 1) / 2595) - 1);
}

/* Silence completes a recording that is shorter than one frame. */
static void
fill_signal (const Job *job, gsize first, gsize end, float *rows)
{
  gsize end_of_sound = CLAMP (job->audio->n_samples, first, end);

  if (end_of_sound > first)
    memcpy (rows, job->audio->samples + first, (end_of_sound - first) * sizeof *rows);
  memset (rows + (end_of_sound - first), 0, (end - end_of_sound) * sizeof *rows);
}

/* A periodic Hann window, scaled so that a full-scale sine has power 1 in its bin. */
static void
fill_window (const Job *job, gsize first, gsize end, float *rows)
{
  double length = job->options->window;

  for (gsize i = first; i < end; i++)
    rows[i - first] = (float) ((1 - cos (2 * G_PI * (double) i / length)) * 2 / length);
}

/* A triangle for each band, with weights that add up to 1. Its sides are at least one bin wide, or
 * a low band could fall between two bins and stay empty. */
static void
fill_bank (const Job *job, gsize first, gsize end, float *rows)
{
  int bands = job->options->bands;
  int rate = job->audio->rate;
  gsize n_bins = (gsize) job->options->window / 2 + 1;
  double bins_per_hertz = (double) job->options->window / rate;
  g_autofree double *weights = g_new (double, n_bins);

  for (int band = 0; band < bands; band++)
    {
      double peak = edge_in_hertz (band + 1, bands, rate) * bins_per_hertz;
      double rise = MAX (peak - edge_in_hertz (band, bands, rate) * bins_per_hertz, 1);
      double fall = MAX (edge_in_hertz (band + 2, bands, rate) * bins_per_hertz - peak, 1);
      double sum = 0;

      for (gsize bin = 0; bin < n_bins; bin++)
        {
          double offset = (double) bin - peak;

          weights[bin] = MAX (offset < 0 ? 1 + offset / rise : 1 - offset / fall, 0);
          sum += weights[bin];
        }

      for (gsize bin = first; bin < end; bin++)
        rows[(bin - first) * (gsize) bands + (gsize) band] = (float) (weights[bin] / sum);
    }
}

static CoheriqKernelsArray *
new_filled (
    const Job *job, FillFunc fill, guint n_dims, gsize n_rows, gsize n_columns, GError **error)
{
  g_autoptr (CoheriqKernelsArray) array =
      coheriq_kernels_array_new (COHERIQ_KERNELS_DTYPE_FLOAT32, n_dims, n_rows, n_columns, error);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gsize first;
  gsize n_local;

  if (array == NULL)
    return NULL;

  coheriq_kernels_array_get_local_rows (array, &first, &n_local);
  if (!coheriq_kernels_array_map (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, first, n_local, &mapping,
                                  error))
    return NULL;

  fill (job, first, first + n_local, mapping.data);

  return g_steal_pointer (&array);
}

/* Turns powers into decibels, in place. */
static gboolean
to_decibels (CoheriqKernelsArray *power, double *floor, GError **error)
{
  g_autoptr (CoheriqKernelsArray) logarithms = NULL;
  g_autoptr (CoheriqKernelsArray) decibels = NULL;
  double peak;

  if (!coheriq_kernels_max (power, &peak, error))
    return FALSE;

  *floor = fmax (10 * log10 (peak) - RANGE, SILENCE);

  logarithms = coheriq_kernels_log (power, pow (10, *floor / 10), power, error);
  if (logarithms != NULL)
    decibels = coheriq_kernels_axpb (10 / G_LN10, logarithms, 0, power, error);

  return decibels != NULL;
}

static gboolean
check_range (int value, int min, int max, const char *message, GError **error)
{
  if (value >= min && value <= max)
    return TRUE;

  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, message, min, max, value);
  return FALSE;
}

gboolean
mel_options_check (const MelOptions *options, GError **error)
{
  return check_range (options->window, 2, MAX_WINDOW,
                      _ ("The window must be %d to %d samples long, not %d"), error) &&
         check_range (options->hop, 1, G_MAXINT,
                      _ ("The hop must be %d to %d samples long, not %d"), error) &&
         check_range (options->bands, 1, MAX_BANDS, _ ("There must be %d to %d bands, not %d"),
                      error);
}

Mel *
mel_compute (const Audio *audio, const MelOptions *options, GError **error)
{
  const Job job = { audio, options };
  gsize length = (gsize) options->window;
  g_autoptr (CoheriqKernelsArray) signal = NULL;
  g_autoptr (CoheriqKernelsArray) window = NULL;
  g_autoptr (CoheriqKernelsArray) bank = NULL;
  g_autoptr (Mel) self = g_new0 (Mel, 1);
  gint64 start;

  if (!mel_options_check (options, error) ||
      !(signal = new_filled (&job, fill_signal, 1, MAX (audio->n_samples, length), 1, error)) ||
      !(window = new_filled (&job, fill_window, 1, length, 1, error)) ||
      !(bank = new_filled (&job, fill_bank, 2, length / 2 + 1, (gsize) options->bands, error)))
    return NULL;

  /* An engine may only queue its work, so the clock starts and stops when it has none. */
  if (!coheriq_kernels_synchronize (error))
    return NULL;
  start = g_get_monotonic_time ();

  self->array =
      coheriq_kernels_spectrogram (signal, window, (gsize) options->hop, bank, NULL, error);
  if (self->array == NULL || !to_decibels (self->array, &self->floor, error) ||
      !coheriq_kernels_synchronize (error))
    return NULL;

  self->seconds = (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC;

  if (!coheriq_kernels_array_map_all (self->array, COHERIQ_KERNELS_ACCESS_READ, &self->mapping,
                                      error))
    return NULL;

  self->options = *options;
  self->rate = audio->rate;
  self->levels = self->mapping.data;
  self->n_frames = coheriq_kernels_array_get_n_rows (self->array);

  return g_steal_pointer (&self);
}

/* Returns a picture that borrows the levels, and has no title yet. */
Picture
mel_get_picture (const Mel *self)
{
  int bands = self->options.bands;

  /* A frame is drawn around its middle, one hop wide, and a band around its peak. */
  double start = MAX (self->options.window - (double) self->options.hop, 0) / 2 / self->rate;
  double end = start + (double) self->n_frames * self->options.hop / self->rate;

  return (Picture){
    .values = self->levels,
    .n_x = self->n_frames,
    .n_y = (gsize) bands,
    .x_stride = (gsize) bands,
    .y_stride = 1,
    .x = { _ ("Time (s)"), start, end },
    .y = { _ ("Frequency (Hz, mel scale)"), edge_in_hertz (0.5, bands, self->rate),
           edge_in_hertz (bands + 0.5, bands, self->rate), hertz_to_mel },
    .colour = { _ ("Level (dB)"), self->floor, self->floor + RANGE },
  };
}

void
mel_free (Mel *self)
{
  coheriq_kernels_mapping_clear (&self->mapping);
  g_clear_object (&self->array);
  g_free (self);
}
