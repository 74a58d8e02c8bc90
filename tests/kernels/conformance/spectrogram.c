/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "dft.h"
#include "suite.h"

typedef struct
{
  gsize length;
  gsize width;
  gsize hop;
  gsize n_bands;
} Sizes;

static Array *
call_spectrogram (const Trial *trial, Array **in, Array *out, GError **error)
{
  return coheriq_kernels_spectrogram (in[0], in[1], trial->hop, in[2], out, error);
}

/* @delta is the bound of each power. */
static Answer
solve_band (const Data *bank, gsize band, const Value *spectrum, double delta)
{
  gsize n_bins = bank->shape.n_rows;
  long double sum = 0;
  double weights = 0;
  double terms = 0;

  for (gsize bin = 0; bin < n_bins; bin++)
    {
      Value weight = at (bank, bin * bank->shape.n_columns + band);

      sum += weight.re * power (spectrum[bin]);
      weights += magnitude (weight);
      terms += magnitude (weight) * (double) power (spectrum[bin]);
    }

  return (Answer){ { sum, 0 },
                   weights * delta + (double) (n_bins + 4) * epsilon (bank->dtype) * terms,
                   weights == 0 };
}

static void
try_spectrogram (const Data *x, const Data *window, gsize hop, const Data *bank)
{
  gsize w = window->n;
  gsize n_frames = x->n >= w ? (x->n - w) / hop + 1 : 0;
  gsize n_columns = bank != NULL ? bank->shape.n_columns : w / 2 + 1;
  g_autofree Answer *answers = g_new (Answer, n_frames * n_columns);
  g_autofree Value *roots = dft_new_roots (w, -1);
  g_autofree Value *frame = g_new (Value, w);
  g_autofree Value *spectrum = g_new (Value, w);

  for (gsize i = 0; i < n_frames; i++)
    {
      double delta = 8 * epsilon (x->dtype) * (log2 ((double) w) + 2);

      for (gsize k = 0; k < w; k++)
        frame[k] = times (x->dtype, at (x, i * hop + k), at (window, k));
      delta *= (double) dft (roots, w, frame, spectrum);

      for (gsize j = 0; j < n_columns; j++)
        answers[i * n_columns + j] = bank != NULL ? solve_band (bank, j, spectrum, delta)
                                                  : (Answer){ { power (spectrum[j]), 0 }, delta };
    }

  try_array (&(Trial){ { x, window, bank }, .hop = hop, .mixes = TRUE }, call_spectrogram, x->dtype,
             (Shape) MATRIX (n_frames, n_columns), answers);
}

/* Most bands are a short run of bins, as in a mel bank. The second is dense, the third is all
 * zeros, and the fourth has its two ends alone. */
static Data *
new_bank (Dtype t, gsize n_bins, gsize n_bands)
{
  Data *bank = data_new_random (t, (Shape) MATRIX (n_bins, n_bands));

  for (gsize bin = 0; bin < n_bins; bin++)
    for (gsize band = 0; band < n_bands; band++)
      {
        gboolean is_kept = bin >= band * n_bins / n_bands && bin <= (band + 2) * n_bins / n_bands;

        if (band >= 1 && band <= 3)
          is_kept = band == 1 || (band == 3 && (bin == 0 || bin == n_bins - 1));
        if (!is_kept)
          data_set (bank, bin * n_bands + band, 0, 0);
      }

  return bank;
}

static void
try_sizes (Dtype t, const Sizes *sizes, gsize n_sizes, gboolean spoil)
{
  for (gsize i = 0; i < n_sizes; i++)
    {
      g_autoptr (Data) x = data_new_random (t, (Shape) VECTOR (sizes[i].length));
      g_autoptr (Data) window = data_new_uniform (t, (Shape) VECTOR (sizes[i].width), 0, 1);
      g_autoptr (Data) bank = new_bank (t, sizes[i].width / 2 + 1, sizes[i].n_bands);

      if (spoil)
        {
          data_set (x, x->n / 3, NAN, 0);
          data_set (x, 2 * x->n / 3, -INFINITY, 0);
        }

      try_spectrogram (x, window, sizes[i].hop, NULL);
      try_spectrogram (x, window, sizes[i].hop, bank);
    }
}

static void
test_power_of_two (Dtype t)
{
  static const Sizes sizes[] = {
    { 0, 4, 1, 2 },           { 7, 8, 1, 2 },          { 8, 8, 3, 1 },
    { 5, 1, 1, 2 },           { 9, 2, 1, 3 },          { 67, 16, 5, 0 },
    { 67, 16, 1, 7 },         { 211, 32, 45, 40 },     { 100, 64, G_MAXSIZE, 5 },
    { 7001, 2048, 512, 128 }, { 50021, 256, 131, 13 },
  };

  try_sizes (t, sizes, G_N_ELEMENTS (sizes), FALSE);
  try_sizes (t, &(Sizes){ 307, 32, 11, 6 }, 1, TRUE);
}

static void
test_any_length (Dtype t)
{
  static const Sizes sizes[] = {
    { 2, 3, 1, 2 },     { 3, 3, 1, 1 },       { 67, 7, 2, 5 },
    { 211, 30, 31, 9 }, { 1009, 97, 50, 11 }, { 20011, 400, 160, 23 },
  };

  try_sizes (t, sizes, G_N_ELEMENTS (sizes), FALSE);
  try_sizes (t, &(Sizes){ 307, 21, 11, 6 }, 1, TRUE);
}

void
add_spectrogram_tests (void)
{
  add_typed ("/fft/spectrogram", TYPES_REAL, "power-of-two", test_power_of_two);
  add_typed ("/fft/spectrogram", TYPES_REAL, "any-length", test_any_length);
}
