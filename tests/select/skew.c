/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A kernels engine that gets the very last number of every result slightly wrong. */

#include <coheriq/coheriq-kernels.h>

#define SKEW 0.02

COHERIQ_DEFINE_ENGINE (skew, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "skew")
COHERIQ_DEFINE_PLUGIN (skew)

static gboolean
spoil (CoheriqKernelsArray *array)
{
  CoheriqKernelsDtype dtype = coheriq_kernels_array_get_dtype (array);
  gsize bytes =
      coheriq_kernels_array_get_n_elements (array) * coheriq_kernels_dtype_get_size (dtype);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  if (!coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_WRITE, &mapping, NULL))
    return FALSE;

  if (coheriq_kernels_dtype_get_real (dtype) == COHERIQ_KERNELS_DTYPE_FLOAT32)
    ((float *) mapping.data)[bytes / sizeof (float) - 1] += (float) SKEW;
  else
    ((double *) mapping.data)[bytes / sizeof (double) - 1] += SKEW;

  return TRUE;
}

static gboolean
spoil_number (double *number)
{
  *number += SKEW;
  return TRUE;
}

#define SPOIL_create_array TRUE
#define SPOIL_gemv spoil (out)
#define SPOIL_gemm spoil (out)
#define SPOIL_axpb spoil (out)
#define SPOIL_axpy spoil (y)
#define SPOIL_multiply spoil (out)
#define SPOIL_abs2 spoil (out)
#define SPOIL_log spoil (out)
#define SPOIL_sum spoil_number (real)
#define SPOIL_dot spoil_number (imag)
#define SPOIL_max spoil_number (result)
#define SPOIL_laplacian spoil (out)
#define SPOIL_potential spoil_number (result)
#define SPOIL_fft spoil (out)
#define SPOIL_ifft spoil (out)
#define SPOIL_rfft spoil (out)
#define SPOIL_spectrogram spoil (out)
#define SPOIL_cumsum spoil (out)
#define SPOIL_ball_hits (++*hits != 0)
#define SPOIL_synchronize TRUE
#define SPOIL_is_root TRUE

#define DEFINE_OVERRIDE(type, name, params, args)                                     \
  static type skew_##name params                                                      \
  {                                                                                   \
    return coheriq_kernels_domain_##name (skew_next (self) COHERIQ_ARGUMENTS args) && \
           SPOIL_##name;                                                              \
  }
#define INSTALL(type, name, params, args) klass->name = skew_##name;

COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_CANDIDATES, DEFINE_OVERRIDE, CoheriqKernelsDomain)

static void
skew_class_init (CoheriqKernelsDomainClass *klass)
{
  COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_CANDIDATES, INSTALL, CoheriqKernelsDomain)
}
