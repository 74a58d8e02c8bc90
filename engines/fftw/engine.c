/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The fftw engine: Fourier transforms by FFTW, on the threads of its base. FFTW is under the GPL,
 * and so is this plugin once it is built. */

#include "kernels.h"

#include <stdlib.h>

typedef struct
{
  CoheriqKernelsScheduler *scheduler;
  gboolean may_use_avx2;
} Fourier;

COHERIQ_DEFINE_ENGINE_WITH_STATE (
    fourier, Fourier, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "fftw", "simd")
COHERIQ_DEFINE_PLUGIN (fourier)

/* The base has already refused a bad COHERIQ_SIMD. */
static gboolean
may_use_avx2 (void)
{
#ifdef __x86_64__
  return __builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma") &&
         g_strcmp0 (secure_getenv ("COHERIQ_SIMD"), "baseline") != 0;
#else
  return FALSE;
#endif
}

static gboolean
fourier_activate (CoheriqEngine *self, GError **error)
{
  Fourier *state = fourier_get_state (self);

  state->scheduler =
      COHERIQ_KERNELS_SCHEDULER (coheriq_engine_get_base (self, COHERIQ_KERNELS_TYPE_SCHEDULER));
  state->may_use_avx2 = may_use_avx2 ();
  planner_start_32 (state->scheduler);
  planner_start_64 (state->scheduler);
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
transform (CoheriqKernelsDomain *self,
           Direction direction,
           CoheriqKernelsArray *x,
           CoheriqKernelsArray *out,
           GError **error)
{
  g_auto (CoheriqKernelsMapping) input = { 0 };
  g_auto (CoheriqKernelsMapping) output = { 0 };
  Transform job = { direction, coheriq_kernels_array_get_n_rows (x), 1 };

  if (coheriq_kernels_array_get_n_dims (x) == 2)
    job = (Transform){ direction, coheriq_kernels_array_get_n_columns (x), job.n };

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

static gboolean
fourier_fft (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *out,
             GError **error)
{
  return transform (self, DIRECTION_FORWARD, x, out, error);
}

static gboolean
fourier_ifft (CoheriqKernelsDomain *self,
              CoheriqKernelsArray *x,
              CoheriqKernelsArray *out,
              GError **error)
{
  return transform (self, DIRECTION_INVERSE, x, out, error);
}

static gboolean
fourier_rfft (CoheriqKernelsDomain *self,
              CoheriqKernelsArray *x,
              CoheriqKernelsArray *out,
              GError **error)
{
  return transform (self, DIRECTION_REAL, x, out, error);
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
  g_auto (CoheriqKernelsMapping) samples = { 0 };
  g_auto (CoheriqKernelsMapping) taper = { 0 };
  g_auto (CoheriqKernelsMapping) weights = { 0 };
  g_auto (CoheriqKernelsMapping) output = { 0 };
  Spectrogram job;

  if (!map_input (x, &samples, error) || !map_input (window, &taper, error) ||
      !map_input (bank, &weights, error) ||
      !coheriq_kernels_array_map_all (out, COHERIQ_KERNELS_ACCESS_OVERWRITE, &output, error))
    return FALSE;

  job = (Spectrogram){
    .width = coheriq_kernels_array_get_n_rows (window),
    .hop = hop,
    .n_frames = coheriq_kernels_array_get_n_rows (out),
    .n_columns = coheriq_kernels_array_get_n_columns (out),
    .x = samples.data,
    .window = taper.data,
    .bank = weights.data,
    .out = output.data,
    .may_use_avx2 = fourier_get_state (self)->may_use_avx2,
  };

  return (is_single (x) ? spectrogram_run_32
                        : spectrogram_run_64) (&job, fourier_get_state (self)->scheduler, error);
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
}
