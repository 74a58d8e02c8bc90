/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The transforms. A sample of `spectrogram` has three arguments: the length of the window, the
 * hop, and the number of bands. */

#include "config.h"

#include "judge.h"

/* A transform of one length in long double, by splitting off one prime factor at a time. */
typedef struct
{
  gsize n;
  Stored *roots;
  Stored *line;
  Stored *spectrum;
} Dft;

INLINE Value
product (Stored a, Stored b)
{
  return times (COMPLEX128, load (a), load (b));
}

/* Free its roots with g_aligned_free (). */
static Dft
dft_new (gsize n, int sign)
{
  long double step = sign * 2 * M_PIl / n;
  Stored *roots = allocate_bytes (3 * n * sizeof (Stored));

  /* Sines are slow, so most roots are the product of two others. */
  for (gsize k = 0; k < n; k++)
    roots[k] = store (k < 64 || k % 64 == 0 ? (Value){ cosl (step * k), sinl (step * k) }
                                            : product (roots[k - k % 64], roots[k % 64]));

  return (Dft){ n, roots, roots + n, roots + 2 * n };
}

/* Transforms @n elements of @x, which lie @stride apart. */
static void
dft_split (const Stored *roots, gsize n, gsize stride, const Stored *x, Stored *out)
{
  g_autofree Stored *parts = NULL;
  gsize factor = n < 2 ? 1 : 2;
  gsize m = n / factor;

  while (m * factor != n)
    m = n / ++factor;

  for (gsize r = 0; r < factor; r++)
    if (m == 1)
      out[r] = x[r * stride];
    else
      dft_split (roots, m, stride * factor, x + r * stride, out + r * m);

  if (factor == 2)
    {
      for (gsize j = 0; j < m; j++)
        {
          Value odd = product (out[m + j], roots[j * stride]);
          Value even = load (out[j]);

          out[m + j] = store ((Value){ even.re - odd.re, even.im - odd.im });
          out[j] = store (plus (even, odd));
        }
      return;
    }

  parts = g_memdup2 (out, n * sizeof *out);
  memset (out, 0, n * sizeof *out);

  /* Zeros are skipped, so that a sparse line of a large prime length is cheap. */
  for (gsize r = 0; r < factor; r++)
    for (gsize j = 0; j < m; j++)
      if (parts[r * m + j].re != 0 || parts[r * m + j].im != 0)
        for (gsize k = j, turn = r * j; k < n; k += m, turn += r * m - (turn + r * m < n ? 0 : n))
          out[k] = store (plus (load (out[k]), product (parts[r * m + j], roots[turn * stride])));
}

/* Turns the line into the spectrum, and returns the power of all of that. */
static double
dft_run (Dft *self)
{
  long double total = 0;

  dft_split (self->roots, self->n, 1, self->line, self->spectrum);

  for (gsize k = 0; k < self->n; k++)
    total += power (load (self->spectrum[k]));
  return (double) total;
}

static gsize *
get_length (Shape *shape)
{
  return shape->n_dims == 1 ? &shape->n_rows : &shape->n_columns;
}

static gboolean
pose_rfft (Problem *p)
{
  Shape shape = p->sample.shape;

  *get_length (&shape) = *get_length (&shape) / 2 + 1;
  p->out = data_describe (is_single (p->dtype) ? COMPLEX64 : COMPLEX128, shape);
  return TRUE;
}

/* The form's first coefficient is the sign of the exponent. */
static void
solve_transform (const Problem *p, Judge *judge)
{
  Shape shape = p->sample.shape;
  gsize n = *get_length (&shape);
  gsize n_kept = is_complex (p->dtype) ? n : n / 2 + 1;
  gsize n_rows = p->in[0].n / n;
  gsize period = p->sample.values == VALUES_PERIODIC ? MIN (n_rows, ROW_PERIOD) : n_rows;
  long double scale = p->a > 0 ? 1 / (long double) n : 1;
  Dft dft = dft_new (n, (int) p->a);

  for (gsize i = 0; i < period; i++)
    {
      double bound = 4 * epsilon (p->dtype) * (log2 ((double) n) + 2);

      for (gsize k = 0; k < n; k++)
        dft.line[k] = store (times (COMPLEX128, (Value){ scale }, at (&p->in[0], i * n + k)));
      bound *= sqrt (dft_run (&dft));

      for (gsize row = i; row < n_rows; row += period)
        for (gsize k = 0; k < n_kept; k++)
          expect (judge, row * n_kept + k,
                  (Answer){ dft.spectrum[k], bound, k > 0 ? ANSWER_SHARES_BOUND : 0 });
    }

  g_aligned_free (dft.roots);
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
pose_spectrogram (Problem *p)
{
  gsize width = p->sample.args[0];
  gsize n_frames = p->in[0].n >= width ? (p->in[0].n - width) / p->sample.args[1] + 1 : 0;
  gsize n_bins = width / 2 + 1;
  gsize n_bands = p->sample.args[2];
  gboolean has_bank = (p->form->flags & FORM_OPTIONAL) != 0;

  problem_add_input (p, 1, p->dtype, (Shape) VECTOR (width));
  if (has_bank)
    problem_add_input (p, 2, p->dtype, (Shape) MATRIX (n_bins, n_bands));

  for (gsize i = 0; i < p->in[2].n; i++)
    if (!is_in_band (i / n_bands, n_bins, i % n_bands, n_bands))
      data_set (&p->in[2], i, 0, 0);

  p->out = data_describe (p->dtype, (Shape) MATRIX (n_frames, has_bank ? n_bands : n_bins));
  return TRUE;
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

static void
solve_spectrogram (const Problem *p, Judge *judge)
{
  gsize n_columns = p->out.shape.n_columns;
  Dft dft = dft_new (p->in[1].n, -1);

  for (gsize i = 0; i < p->out.shape.n_rows; i++)
    {
      double delta = 8 * epsilon (p->dtype) * (log2 ((double) dft.n) + 2);

      for (gsize k = 0; k < dft.n; k++)
        dft.line[k] =
            store (times (p->dtype, at (&p->in[0], i * p->sample.args[1] + k), at (&p->in[1], k)));
      delta *= dft_run (&dft);

      for (gsize j = 0; j < n_columns; j++)
        expect (judge, i * n_columns + j,
                p->in[2].bytes != NULL
                    ? answer_band (&p->in[2], j, dft.spectrum, delta)
                    : (Answer){ store ((Value){ power (load (dft.spectrum[j])) }), delta });
    }

  g_aligned_free (dft.roots);
}

/* clang-format off */
DEFINE_CALL (fft, args->in[0])
DEFINE_CALL (ifft, args->in[0])
DEFINE_CALL (rfft, args->in[0])
DEFINE_CALL (spectrogram, args->in[0], args->in[1], p->sample.args[1], args->in[2])

/* The rows and frames around these must not suffer from them. */
static const Special odd_rows[] = { { 0, { { 0.2, NAN }, { 0.7, -INFINITY } } }, { 0 } };

static const Case transform_cases[] = {
  { "power-of-two", SAMPLES (
      { VECTOR (1) }, { VECTOR (2) }, { VECTOR (4) }, { VECTOR (8) }, { VECTOR (16) },
      { VECTOR (32) }, { VECTOR (64) }, { VECTOR (128) }, { VECTOR (256) }, { VECTOR (512) },
      { VECTOR (1024) }, { VECTOR (2048) }, { VECTOR (4096) }, { MATRIX (0, 8) }, { MATRIX (5, 1) },
      { MATRIX (3, 2) }, { MATRIX (1, 32) }, { MATRIX (37, 16) }, { MATRIX (5, 512) },
      { MATRIX (2, 4096) }, { MATRIX (263, 256), .values = VALUES_PERIODIC },
      { MATRIX (3, 8192), .level = LEVEL_THOROUGH }, { VECTOR (131072), .level = LEVEL_THOROUGH }) },
  /* Small primes, which have butterflies of their own, and larger ones, which have none. */
  { "any-length", SAMPLES (
      { VECTOR (3) }, { VECTOR (5) }, { VECTOR (6) }, { VECTOR (7) }, { VECTOR (12) },
      { VECTOR (97) }, { VECTOR (143) }, { VECTOR (243) }, { VECTOR (1000) }, { MATRIX (0, 3) },
      { MATRIX (7, 3) }, { MATRIX (4, 202) }, { MATRIX (5, 17) }, { MATRIX (3, 400) },
      { MATRIX (7, 15), .specials = odd_rows }, { MATRIX (7, 37), .specials = odd_rows },
      { VECTOR (1031), .level = LEVEL_THOROUGH }, { VECTOR (30030), .level = LEVEL_THOROUGH },
      { MATRIX (523, 105), .level = LEVEL_THOROUGH, .values = VALUES_PERIODIC }) },
  /* The square of an index into the prime length does not fit 32 bits. */
  { "huge", SAMPLES (
      { VECTOR (1 << 19), .level = LEVEL_HUGE },
      { VECTOR (70001), .level = LEVEL_HUGE, .values = VALUES_SPARSE },
      { MATRIX (2053, 1024), .level = LEVEL_HUGE, .values = VALUES_PERIODIC }) },
  { 0 },
};

static const Sample transform_typical[] = { { MATRIX (7, 32) }, { VECTOR (16) }, { { 0 } } };
static const Sample transform_busy[] = {
  { MATRIX (263, 256), .level = LEVEL_THOROUGH, .values = VALUES_PERIODIC }, { { 0 } }
};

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
      { VECTOR (1601), { 400, 160, 80 } }, { VECTOR (307), { 21, 11, 6 }, .specials = odd_rows },
      { VECTOR (20011), { 400, 160, 23 }, LEVEL_THOROUGH }) },
  { "huge", SAMPLES (
      { VECTOR (2200003), { 512, 2053, 40 }, LEVEL_HUGE },
      { VECTOR (70001), { 4, 1, 3 }, LEVEL_HUGE },
      { VECTOR (70001), { 16384, 16384, 7 }, LEVEL_HUGE }) },
  { 0 },
};

const Kernel fourier_kernels[] = {
  { "fft", "fft", TYPES_COMPLEX, KERNEL_IN_PLACE | KERNEL_MIXES, { { "fft (x)", 0, -1 } },
    NULL, call_fft, solve_transform, transform_cases, transform_typical, transform_busy },
  { "fft", "ifft", TYPES_COMPLEX, KERNEL_IN_PLACE | KERNEL_MIXES, { { "ifft (x)", 0, 1 } },
    NULL, call_ifft, solve_transform, transform_cases, transform_typical, transform_busy },
  { "fft", "rfft", TYPES_REAL, KERNEL_MIXES, { { "rfft (x)", 0, -1 } },
    pose_rfft, call_rfft, solve_transform, transform_cases, transform_typical, transform_busy },
  { "fft", "spectrogram", TYPES_REAL, KERNEL_MIXES,
    { { "spectrogram (x, window)" }, { "spectrogram (x, window, bank)", FORM_OPTIONAL } },
    pose_spectrogram, call_spectrogram, solve_spectrogram, spectrogram_cases,
    SAMPLES ({ VECTOR (131), { 32, 11, 6 } }),
    SAMPLES ({ VECTOR (20011), { 256, 256, 13 }, LEVEL_THOROUGH }) },
  { 0 },
};
/* clang-format on */
