/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The transforms of frames. A form's option is the kind of spectrum. A sample's arguments are the
 * length of the window, the hop and the number of bands; for `short_time`, the number of points and
 * the padding follow. */

#include "config.h"

#include "dft.h"
#include "judge.h"

#define TERMS COHERIQ_KERNELS_SPECTRUM_TERMS
#define POWER COHERIQ_KERNELS_SPECTRUM_POWER
#define MEAN_POWER COHERIQ_KERNELS_SPECTRUM_MEAN_POWER

typedef struct
{
  Axis signals;
  gsize width;
  gsize hop;
  gsize n;
  gsize pad;
  gsize n_frames;
  gsize n_columns;
} Framing;

static Framing
get_framing (const Problem *p)
{
  const guint64 *args = p->sample.args;
  Framing f = { shape_get_axis (p->sample.shape, -1), args[0], args[1], MAX (args[0], args[3]),
                args[4] };
  gsize length = f.signals.length + 2 * f.pad;

  f.n_frames = length >= f.width ? (length - f.width) / f.hop + 1 : 0;
  f.n_columns = (p->form->flags & FORM_OPTIONAL) != 0 ? args[2] : f.n / 2 + 1;
  return f;
}

/* Most bands are a short run of bins, as in a mel bank. The second is dense, the third is all
 * zeros, and the fourth has its two ends alone. */
static gboolean
is_in_band (gsize bin, gsize n_bins, gsize band, gsize n_bands)
{
  if (band >= 1 && band <= 3)
    return band == 1 || (band == 3 && (bin == 0 || bin == n_bins - 1));

  return bin >= band * n_bins / n_bands && bin <= (band + 2) * n_bins / n_bands;
}

static gboolean
pose_frames (Problem *p)
{
  Framing f = get_framing (p);
  gsize lengths[3] = { f.signals.n_outer };
  guint rank = p->sample.shape.n_dims - 1;
  Dtype spectrum = is_single (p->dtype) ? COMPLEX64 : COMPLEX128;

  problem_add_input (p, 1, p->dtype, (Shape) VECTOR (f.width));
  if ((p->form->flags & FORM_OPTIONAL) != 0)
    problem_add_input (p, 2, p->dtype, (Shape) MATRIX (f.n / 2 + 1, f.n_columns));

  for (gsize i = 0; i < p->in[2].n; i++)
    if (!is_in_band (i / f.n_columns, f.n / 2 + 1, i % f.n_columns, f.n_columns))
      data_set (&p->in[2], i, 0, 0);

  if (p->form->option != MEAN_POWER)
    lengths[rank++] = f.n_frames;
  lengths[rank++] = f.n_columns;

  p->out = data_describe (p->form->option == TERMS ? spectrum : p->dtype,
                          shape_from_lengths (lengths, rank));
  return f.n_frames > 0 || p->form->option != MEAN_POWER;
}

/* @delta is the bound of each power. */
static Answer
answer_band (const Data *bank, gsize band, const Stored *spectrum, double delta)
{
  gsize n_bins = bank->shape.n_rows;
  long double sum = 0;
  double weights = 0;
  double terms = 0;

  for (gsize bin = 0; bin < n_bins; bin++)
    {
      double weight = stored_at (bank, bin * bank->shape.n_columns + band).re;

      if (weight == 0 && isfinite (delta))
        continue;

      sum += weight * power (load (spectrum[bin]));
      weights += fabs (weight);
      terms += fabs (weight) * (double) power (load (spectrum[bin]));
    }

  return (Answer){ store ((Value){ sum }),
                   weights * delta + (double) (n_bins + 4) * epsilon (bank->dtype) * terms,
                   weights == 0 ? ANSWER_OR_ZERO : 0 };
}

static double
get_sample (const Problem *p, const Framing *f, gsize signal, gsize place)
{
  return place - f->pad < f->signals.length
             ? stored_at (&p->in[0], signal * f->signals.length + place - f->pad).re
             : 0;
}

/* Transforms a frame, and returns the power to which its errors are in proportion. Subtracting the
 * mean leaves those of the samples' own size. */
static double
transform_frame (const Problem *p, const Framing *f, gsize signal, gsize frame, Dft *dft)
{
  long double mean = 0;
  long double level = 0;
  long double total = 0;

  for (gsize k = 0; k < f->width && (p->form->flags & FORM_DETREND) != 0; k++)
    {
      mean += (long double) get_sample (p, f, signal, frame * f->hop + k) / f->width;
      level += fabs (get_sample (p, f, signal, frame * f->hop + k)) / (double) f->width;
    }

  memset (dft->line, 0, f->n * sizeof *dft->line);
  for (gsize k = 0; k < f->width; k++)
    {
      long double x = get_sample (p, f, signal, frame * f->hop + k);
      long double weight = at (&p->in[1], k).re;

      dft->line[k] = store ((Value){ (x - mean) * weight });
      total += power ((Value){ (fabsl (x) + level) * weight });
    }

  dft_run (dft);
  return (double) (total * f->n);
}

static Answer
answer_column (const Problem *p, const Dft *dft, gsize column, double total)
{
  double factor = 4 * epsilon (p->dtype) * (log2 ((double) dft->n) + 2);

  if (p->form->option == TERMS)
    return (Answer){ dft->spectrum[column], factor * sqrt (total), ANSWER_SHARES_BOUND };
  if (p->in[2].bytes != NULL)
    return answer_band (&p->in[2], column, dft->spectrum, 2 * factor * total);

  return (Answer){ store ((Value){ power (load (dft->spectrum[column])) }), 2 * factor * total };
}

static void
solve_signal (const Problem *p, Judge *judge, gsize signal, Dft *dft)
{
  Framing f = get_framing (p);
  g_autofree Answer *means = g_new0 (Answer, f.n_columns);

  for (gsize i = 0; i < f.n_frames; i++)
    {
      double total = transform_frame (p, &f, signal, i, dft);

      judge_begin_group (judge);
      for (gsize j = 0; j < f.n_columns; j++)
        {
          Answer answer = answer_column (p, dft, j, total);
          long double share = load (answer.value).re / f.n_frames;

          if (p->form->option != MEAN_POWER)
            expect (judge, (signal * f.n_frames + i) * f.n_columns + j, answer);
          else
            means[j] = (Answer){ store (plus (load (means[j].value), (Value){ share })),
                                 means[j].bound + answer.bound / (double) f.n_frames +
                                     32 * epsilon (p->dtype) * fabs ((double) share),
                                 answer.flags };
        }
    }

  for (gsize j = 0; j < f.n_columns && p->form->option == MEAN_POWER; j++)
    expect (judge, signal * f.n_columns + j, means[j]);
}

static void
solve_frames (const Problem *p, Judge *judge)
{
  Dft dft = dft_new (get_framing (p).n, -1);

  for (gsize signal = 0; signal < get_framing (p).signals.n_outer; signal++)
    solve_signal (p, judge, signal, &dft);

  g_aligned_free (dft.roots);
}

/* clang-format off */
DEFINE_CALL (spectrogram, args->in[0], args->in[1], p->sample.args[1], args->in[2])
DEFINE_CALL (short_time, args->in[0], args->in[1], p->sample.args[1], p->sample.args[3],
             p->sample.args[4], (p->form->flags & FORM_DETREND) != 0, p->form->option, args->in[2])

/* The frames around these must not suffer from them. */
static const Special odd_frames[] = { { 0, { { 0.2, NAN }, { 0.7, -INFINITY } } }, { 0 } };

static const Case spectrogram_cases[] = {
  { "power-of-two", SAMPLES (
      { VECTOR (0), { 4, 1, 2 } }, { VECTOR (7), { 8, 1, 2 } }, { VECTOR (8), { 8, 3, 1 } },
      { VECTOR (5), { 1, 1, 2 } }, { VECTOR (9), { 2, 1, 3 } }, { VECTOR (67), { 16, 5, 0 } },
      { VECTOR (64), { 16, 1, 7 } }, { VECTOR (211), { 32, 45, 40 } },
      { VECTOR (100), { 64, G_MAXSIZE, 5 } }, { VECTOR (7001), { 2048, 512, 128 } },
      { VECTOR (70001), { 64, 701, 5 } },
      { VECTOR (50021), { 256, 131, 13 }, LEVEL_THOROUGH }) },
  { "any-length", SAMPLES (
      { VECTOR (2), { 3, 1, 2 } }, { VECTOR (3), { 3, 1, 1 } }, { VECTOR (67), { 7, 2, 5 } },
      { VECTOR (211), { 30, 31, 9 } }, { VECTOR (1009), { 97, 50, 11 } },
      { VECTOR (1601), { 400, 160, 80 } }, { VECTOR (307), { 21, 11, 6 }, .specials = odd_frames },
      { VECTOR (20011), { 400, 160, 23 }, LEVEL_THOROUGH }) },
  { "huge", SAMPLES (
      { VECTOR (2200003), { 512, 2053, 40 }, LEVEL_HUGE },
      { VECTOR (70001), { 4, 1, 3 }, LEVEL_HUGE },
      { VECTOR (70001), { 16384, 16384, 7 }, LEVEL_HUGE }) },
  { 0 },
};

/* Each has several signals, padding or a longer transform, or it could go to `spectrogram`. */
static const Case short_time_cases[] = {
  { "one-signal", SAMPLES (
      { VECTOR (0), { 4, 1, 2, 4, 3 } }, { VECTOR (1), { 1, 1, 1, 2, 0 } },
      { VECTOR (5), { 8, 1, 2, 8, 1 } }, { VECTOR (64), { 16, 5, 7, 16, 8 } },
      { VECTOR (67), { 7, 2, 5, 12, 0 } }, { VECTOR (211), { 30, 31, 9, 37, 40 } },
      { VECTOR (307), { 21, 11, 6, 32, 10 }, .specials = odd_frames },
      { VECTOR (2503), { 1024, 512, 40, 1024, 512 } }, { VECTOR (70001), { 32, 1601, 5, 32, 16 } },
      { VECTOR (20011), { 400, 160, 23, 512, 200 }, LEVEL_THOROUGH }) },
  { "several-signals", SAMPLES (
      { MATRIX (1, 40), { 8, 4, 3, 8, 0 } }, { MATRIX (3, 67), { 16, 8, 5, 16, 8 } },
      { MATRIX (19, 15), { 15, 1, 4, 15, 0 } },
      { MATRIX (5, 2053), { 128, 64, 13, 128, 0 }, LEVEL_THOROUGH }) },
  { "huge", SAMPLES ({ VECTOR (2200003), { 256, 8209, 40, 256, 128 }, LEVEL_HUGE }) },
  { 0 },
};

const Kernel frame_kernels[] = {
  { "fft", "spectrogram", TYPES_REAL, KERNEL_MIXES,
    FORMS ({ "spectrogram (x, window)", .option = POWER },
      { "spectrogram (x, window, bank)", FORM_OPTIONAL, .option = POWER }),
    pose_frames, call_spectrogram, solve_frames, spectrogram_cases,
    SAMPLES ({ VECTOR (131), { 32, 11, 6 } }),
    SAMPLES ({ VECTOR (20011), { 256, 256, 13 }, LEVEL_THOROUGH }) },
  { "fft", "short_time", TYPES_REAL, KERNEL_MIXES,
    FORMS ({ "short_time (x, window, terms)", .option = TERMS },
      { "short_time (x, window, power, bank)", FORM_OPTIONAL, .option = POWER },
      { "short_time (x, window, detrend, mean-power)", FORM_DETREND, .option = MEAN_POWER },
      { "short_time (x, window, detrend, terms)", FORM_RARE | FORM_DETREND, .option = TERMS },
      { "short_time (x, window, detrend, power)", FORM_RARE | FORM_DETREND, .option = POWER },
      { "short_time (x, window, mean-power, bank)", FORM_RARE | FORM_OPTIONAL,
        .option = MEAN_POWER }),
    pose_frames, call_short_time, solve_frames, short_time_cases,
    SAMPLES ({ VECTOR (67), { 16, 11, 6, 16, 3 } }),
    SAMPLES ({ VECTOR (20011), { 256, 256, 13, 256, 1 }, LEVEL_THOROUGH }) },
  { 0 },
};
/* clang-format on */
