/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>

G_BEGIN_DECLS

/**
 * CoheriqKernelsDtype:
 * @COHERIQ_KERNELS_DTYPE_FLOAT32: a `float`
 * @COHERIQ_KERNELS_DTYPE_FLOAT64: a `double`
 * @COHERIQ_KERNELS_DTYPE_COMPLEX64: two `float`s, the real part first
 * @COHERIQ_KERNELS_DTYPE_COMPLEX128: two `double`s, the real part first
 *
 * The type of an array's elements.
 */
typedef enum
{
  COHERIQ_KERNELS_DTYPE_FLOAT32,
  COHERIQ_KERNELS_DTYPE_FLOAT64,
  COHERIQ_KERNELS_DTYPE_COMPLEX64,
  COHERIQ_KERNELS_DTYPE_COMPLEX128,
} CoheriqKernelsDtype;

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_kernels_dtype_get_name (CoheriqKernelsDtype dtype);

COHERIQ_AVAILABLE_IN_1_0
gsize coheriq_kernels_dtype_get_size (CoheriqKernelsDtype dtype);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsDtype coheriq_kernels_dtype_get_real (CoheriqKernelsDtype dtype);

G_END_DECLS
