/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The fftw engine: Fourier transforms, by FFTW or in lanes, on the threads of its base. FFTW is
 * under the GPL, and so is this plugin once it is built. */

#include "kernels.h"

#include <stdlib.h>

typedef struct
{
  CoheriqKernelsScheduler *scheduler;
} Fourier;

COHERIQ_DEFINE_ENGINE_WITH_STATE (
    fourier, Fourier, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "fftw", "simd")
COHERIQ_DEFINE_PLUGIN (fourier)

/* The base has already refused a bad COHERIQ_SIMD. */
static Instructions
choose_instructions (void)
{
#ifdef __x86_64__
  const char *wanted = secure_getenv ("COHERIQ_SIMD");

  if (!__builtin_cpu_supports ("avx2") || !__builtin_cpu_supports ("fma") ||
      g_strcmp0 (wanted, "baseline") == 0)
    return INSTRUCTIONS_BASELINE;

  return __builtin_cpu_supports ("avx512f") && __builtin_cpu_supports ("avx512dq") &&
                 g_strcmp0 (wanted, "avx2") != 0
             ? INSTRUCTIONS_AVX512
             : INSTRUCTIONS_AVX2;
#else
  return INSTRUCTIONS_BASELINE;
#endif
}

static gboolean
fourier_activate (CoheriqEngine *self, GError **error)
{
  Fourier *state = fourier_get_state (self);

  state->scheduler =
      COHERIQ_KERNELS_SCHEDULER (coheriq_engine_get_base (self, COHERIQ_KERNELS_TYPE_SCHEDULER));
  planner_start_32 (state->scheduler, choose_instructions ());
  planner_start_64 (state->scheduler, choose_instructions ());
  return TRUE;
}

static void
fourier_deactivate (CoheriqEngine *self)
{
  planner_stop_32 ();
  planner_stop_64 ();
}

static gboolean
is_single (CoheriqKernelsArray *array)
{
  return coheriq_kernels_dtype_get_real (coheriq_kernels_array_get_dtype (array)) ==
         COHERIQ_KERNELS_DTYPE_FLOAT32;
}

static gboolean
map_input (CoheriqKernelsArray *array, CoheriqKernelsMapping *mapping, GError **error)
{
  return array == NULL ||
         coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_READ, mapping, error);
}

static gboolean
fourier_transform (CoheriqKernelsDomain *self,
                   CoheriqKernelsArray *x,
                   CoheriqKernelsTransform kind,
                   guint axis,
                   gsize n,
                   double scale,
                   CoheriqKernelsArray *out,
                   GError **error)
{
  g_auto (CoheriqKernelsMapping) input = { 0 };
  g_auto (CoheriqKernelsMapping) output = { 0 };
  Transform job = { kind,
                    n,
                    scale,
                    1,
                    1,
                    coheriq_kernels_array_get_length (x, axis),
                    kind == REAL_FORWARD ? n / 2 + 1 : n };

  for (guint i = coheriq_kernels_array_get_rank (x); i-- > 0;)
    if (i != axis)
      *(i < axis ? &job.n_outer : &job.n_inner) *= coheriq_kernels_array_get_length (x, i);

  if ((x != out && !map_input (x, &input, error)) ||
      !coheriq_kernels_array_map_all (
          out, x == out ? COHERIQ_KERNELS_ACCESS_WRITE : COHERIQ_KERNELS_ACCESS_OVERWRITE, &output,
          error))
    return FALSE;

  job.x = x == out ? output.data : input.data;
  job.out = output.data;

  return (is_single (x) ? transform_run_32
                        : transform_run_64) (&job, fourier_get_state (self)->scheduler, error);
}

#define DEFINE_ALONG_ROWS(name, kind)                                                          \
  static gboolean fourier_##name (CoheriqKernelsDomain *self, CoheriqKernelsArray *x,          \
                                  CoheriqKernelsArray *out, GError **error)                    \
  {                                                                                            \
    guint axis = coheriq_kernels_array_get_n_dims (x) - 1;                                     \
    gsize n = coheriq_kernels_array_get_length (x, axis);                                      \
                                                                                               \
    return fourier_transform (self, x, kind, axis, n, (kind) == BACKWARD ? 1 / (double) n : 1, \
                              out, error);                                                     \
  }

DEFINE_ALONG_ROWS (fft, FORWARD)
DEFINE_ALONG_ROWS (ifft, BACKWARD)
DEFINE_ALONG_ROWS (rfft, REAL_FORWARD)

static gboolean
fourier_short_time (CoheriqKernelsDomain *self,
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
  g_auto (CoheriqKernelsMapping) samples = { 0 };
  g_auto (CoheriqKernelsMapping) taper = { 0 };
  g_auto (CoheriqKernelsMapping) weights = { 0 };
  g_auto (CoheriqKernelsMapping) output = { 0 };
  ShortTime job = { hop, n, pad, detrend, spectrum, coheriq_kernels_array_get_n_rows (window) };

  if (!map_input (x, &samples, error) || !map_input (window, &taper, error) ||
      !map_input (bank, &weights, error) ||
      !coheriq_kernels_array_map_all (out, COHERIQ_KERNELS_ACCESS_OVERWRITE, &output, error))
    return FALSE;

  job.length = coheriq_kernels_array_get_length (x, coheriq_kernels_array_get_rank (x) - 1);
  job.n_signals = coheriq_kernels_array_get_n_elements (x) / job.length;
  job.n_frames = (job.length + 2 * pad - job.width) / hop + 1;
  job.n_columns = bank != NULL ? coheriq_kernels_array_get_n_columns (bank) : n / 2 + 1;
  job.x = samples.data;
  job.window = taper.data;
  job.bank = weights.data;
  job.out = output.data;

  return (is_single (x) ? short_time_run_32
                        : short_time_run_64) (&job, fourier_get_state (self)->scheduler, error);
}

static gboolean
fourier_spectrogram (CoheriqKernelsDomain *self,
                     CoheriqKernelsArray *x,
                     CoheriqKernelsArray *window,
                     gsize hop,
                     CoheriqKernelsArray *bank,
                     CoheriqKernelsArray *out,
                     GError **error)
{
  return fourier_short_time (self, x, window, hop, coheriq_kernels_array_get_n_rows (window), 0,
                             FALSE, COHERIQ_KERNELS_SPECTRUM_POWER, bank, out, error);
}

static void
fourier_class_init (CoheriqKernelsDomainClass *klass)
{
  COHERIQ_ENGINE_CLASS (klass)->activate = fourier_activate;
  COHERIQ_ENGINE_CLASS (klass)->deactivate = fourier_deactivate;
  klass->fft = fourier_fft;
  klass->ifft = fourier_ifft;
  klass->rfft = fourier_rfft;
  klass->spectrogram = fourier_spectrogram;
  klass->transform = fourier_transform;
  klass->short_time = fourier_short_time;
}
