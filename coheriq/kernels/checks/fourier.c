/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The transforms. A form's option is their kind. A sample of `transform` has two arguments: the
 * axis, and the number of points. The others work on all of the last axis. */

#include "config.h"

#include "dft.h"
#include "judge.h"

#define FORWARD COHERIQ_KERNELS_TRANSFORM_FORWARD
#define BACKWARD COHERIQ_KERNELS_TRANSFORM_BACKWARD
#define REAL_FORWARD COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD
#define REAL_BACKWARD COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD

static int
get_axis (const Problem *p)
{
  return p->sample.args[1] > 0 ? (int) p->sample.args[0] : (int) p->sample.shape.n_dims - 1;
}

static gsize
count_points (const Problem *p)
{
  return p->sample.args[1] > 0 ? p->sample.args[1] : shape_get_axis (p->sample.shape, -1).length;
}

static gboolean
pose_transform (Problem *p)
{
  gsize n = count_points (p);
  Dtype t = is_single (p->dtype) ? COMPLEX64 : COMPLEX128;

  p->out = data_describe (p->form->option == REAL_BACKWARD ? coheriq_kernels_dtype_get_real (t) : t,
                          shape_with_length (p->sample.shape, get_axis (p),
                                             p->form->option == REAL_FORWARD ? n / 2 + 1 : n));
  return TRUE;
}

/* Point @k of the line that starts at @start, cut or padded to @n points. The spectrum of real
 * numbers is symmetric. */
static Value
get_point (const Problem *p, Axis axis, gsize start, gsize k, gsize n)
{
  gboolean is_half = p->form->option == REAL_BACKWARD;
  gsize place = is_half ? MIN (k, n - k) : k;
  Value x = place < axis.length ? at (&p->in[0], start + place * axis.n_inner) : (Value){ 0 };

  if (is_half)
    x.im = k == 0 || 2 * k == n ? 0 : place == k ? x.im : -x.im;

  return x;
}

/* The form's first coefficient is the scale; 0 stands for 1/n. */
static void
solve_transform (const Problem *p, Judge *judge)
{
  Axis axis = shape_get_axis (p->sample.shape, get_axis (p));
  gsize n = count_points (p);
  gsize n_kept = shape_get_axis (p->out.shape, get_axis (p)).length;
  gsize period =
      p->sample.values == VALUES_PERIODIC ? MIN (axis.n_outer, ROW_PERIOD) : axis.n_outer;
  long double scale = p->form->a != 0 ? p->form->a : 1 / (long double) n;
  Dft dft = dft_new (n, p->form->option == FORWARD || p->form->option == REAL_FORWARD ? -1 : 1);

  for (gsize i = 0; i < period; i++)
    for (gsize j = 0; j < axis.n_inner; j++)
      {
        double bound = 4 * epsilon (p->dtype) * (log2 ((double) n) + 2);
        gsize n_judged;

        for (gsize k = 0; k < n; k++)
          dft.line[k] =
              store (times (COMPLEX128, (Value){ scale },
                            get_point (p, axis, i * axis.length * axis.n_inner + j, k, n)));
        bound *= sqrt (dft_run (&dft));

        /* Of a real result, only the first element is sure to depend on every real part. */
        n_judged = p->form->option == REAL_BACKWARD && !isfinite (bound) ? 1 : n_kept;
        for (gsize k = 0; k < n_kept && p->form->option == REAL_BACKWARD; k++)
          dft.spectrum[k].im = dft.spectrum[k].im_low = 0;

        for (gsize outer = i; outer < axis.n_outer; outer += period)
          {
            judge_begin_group (judge);
            for (gsize k = 0; k < n_judged; k++)
              expect (judge, (outer * n_kept + k) * axis.n_inner + j,
                      (Answer){ dft.spectrum[k], bound, ANSWER_SHARES_BOUND });
          }
      }

  g_aligned_free (dft.roots);
}

/* clang-format off */
DEFINE_CALL (fft, args->in[0])
DEFINE_CALL (ifft, args->in[0])
DEFINE_CALL (rfft, args->in[0])
DEFINE_CALL (transform, args->in[0], p->form->option, get_axis (p), count_points (p), p->form->a)

/* The rows around these must not suffer from them. */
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

static const Case axis_cases[] = {
  { "any-axis", SAMPLES (
      { VECTOR (1), { 0, 1 } }, { VECTOR (16), { 0, 16 } }, { VECTOR (37), { 0, 37 } },
      { VECTOR (1024), { 0, 1024 } }, { MATRIX (0, 3), { 1, 3 } }, { MATRIX (1, 12), { 1, 12 } },
      { MATRIX (1, 5), { 0, 1 } }, { MATRIX (8, 3), { 0, 8 } }, { MATRIX (32, 37), { 0, 32 } },
      { MATRIX (15, 67), { 0, 15 } }, { MATRIX (19, 64), { 1, 64 } }, { CUBE (6, 5, 4), { 0, 6 } },
      { CUBE (3, 16, 19), { 1, 16 } }, { CUBE (5, 7, 12), { 2, 12 } },
      { MATRIX (7, 15), { 1, 15 }, .specials = odd_rows },
      { MATRIX (16, 21), { 0, 16 }, .specials = odd_rows },
      { MATRIX (263, 256), { 1, 256 }, .values = VALUES_PERIODIC },
      { MATRIX (256, 67), { 0, 256 }, LEVEL_THOROUGH },
      { MATRIX (4096, 3), { 0, 4096 }, LEVEL_THOROUGH },
      { CUBE (3, 97, 35), { 1, 97 }, LEVEL_THOROUGH },
      { VECTOR (65536), { 0, 65536 }, LEVEL_THOROUGH }) },
  { "cut-and-padded", SAMPLES (
      { VECTOR (0), { 0, 4 } }, { VECTOR (9), { 0, 16 } }, { VECTOR (9), { 0, 17 } },
      { VECTOR (31), { 0, 8 } }, { MATRIX (5, 35), { 0, 16 } }, { MATRIX (35, 5), { 1, 3 } },
      { CUBE (2, 11, 17), { 1, 6 } }, { MATRIX (21, 33), { 1, 64 } }) },
  { "huge", SAMPLES ({ MATRIX (2053, 1024), { 1, 1024 }, LEVEL_HUGE, VALUES_PERIODIC }) },
  { 0 },
};

static const Sample axis_typical[] = {
  { MATRIX (16, 7), { 0, 16 } }, { CUBE (2, 3, 8), { 2, 8 } }, { { 0 } }
};
static const Sample axis_busy[] = {
  { MATRIX (263, 256), { 1, 256 }, LEVEL_THOROUGH, VALUES_PERIODIC }, { { 0 } }
};

const Kernel fourier_kernels[] = {
  { "fft", "fft", TYPES_COMPLEX, KERNEL_IN_PLACE | KERNEL_MIXES,
    FORMS ({ "fft (x)", 0, 1, 0, FORWARD }),
    NULL, call_fft, solve_transform, transform_cases, transform_typical, transform_busy },
  { "fft", "ifft", TYPES_COMPLEX, KERNEL_IN_PLACE | KERNEL_MIXES,
    FORMS ({ "ifft (x)", 0, 0, 0, BACKWARD }),
    NULL, call_ifft, solve_transform, transform_cases, transform_typical, transform_busy },
  { "fft", "rfft", TYPES_REAL, KERNEL_MIXES, FORMS ({ "rfft (x)", 0, 1, 0, REAL_FORWARD }),
    pose_transform, call_rfft, solve_transform, transform_cases, transform_typical, transform_busy },
  { "fft", "transform", TYPES_COMPLEX, KERNEL_IN_PLACE | KERNEL_MIXES,
    FORMS ({ "transform (x, forward, 0.5)", 0, 0.5, 0, FORWARD },
      { "transform (x, backward, 0.3)", 0, 0.3, 0, BACKWARD },
      { "transform (x, real-backward, 0.3)", 0, 0.3, 0, REAL_BACKWARD }),
    pose_transform, call_transform, solve_transform, axis_cases, axis_typical, axis_busy },
  { "fft", "transform", TYPES_REAL, KERNEL_MIXES,
    FORMS ({ "transform (x, real-forward, 0.3)", 0, 0.3, 0, REAL_FORWARD }),
    pose_transform, call_transform, solve_transform, axis_cases, axis_typical, axis_busy },
  { 0 },
};
/* clang-format on */
