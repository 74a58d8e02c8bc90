/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-kernels-dtype.h"

static inline gboolean
dtype_is_valid (CoheriqKernelsDtype dtype)
{
  return (guint) dtype <= COHERIQ_KERNELS_DTYPE_COMPLEX128;
}

static inline gboolean
dtype_is_complex (CoheriqKernelsDtype dtype)
{
  return dtype == COHERIQ_KERNELS_DTYPE_COMPLEX64 || dtype == COHERIQ_KERNELS_DTYPE_COMPLEX128;
}

static inline gboolean
dtype_is_single (CoheriqKernelsDtype dtype)
{
  return dtype == COHERIQ_KERNELS_DTYPE_FLOAT32 || dtype == COHERIQ_KERNELS_DTYPE_COMPLEX64;
}

static inline CoheriqKernelsDtype
dtype_real (CoheriqKernelsDtype dtype)
{
  return dtype_is_single (dtype) ? COHERIQ_KERNELS_DTYPE_FLOAT32 : COHERIQ_KERNELS_DTYPE_FLOAT64;
}

static inline CoheriqKernelsDtype
dtype_complex (CoheriqKernelsDtype dtype)
{
  return dtype_is_single (dtype) ? COHERIQ_KERNELS_DTYPE_COMPLEX64
                                 : COHERIQ_KERNELS_DTYPE_COMPLEX128;
}

static inline gsize
dtype_size (CoheriqKernelsDtype dtype)
{
  return (dtype_is_single (dtype) ? sizeof (float) : sizeof (double)) *
         (dtype_is_complex (dtype) ? 2 : 1);
}

/* Rounds a coefficient to the precision of @dtype, so that every engine sees the same one. */
static inline double
dtype_round (CoheriqKernelsDtype dtype, double value)
{
  return dtype_is_single (dtype) ? (float) value : value;
}
