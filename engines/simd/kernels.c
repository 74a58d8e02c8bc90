/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels.h"

#include "host.h"

SimdType simd_types[4];
gsize simd_cache_size;

/* Each has the real type's loops, and then the complex type's. */
void
simd_kernels_configure (const SimdLoops singles[2], const SimdLoops doubles[2])
{
  simd_types[COHERIQ_KERNELS_DTYPE_FLOAT32] = (SimdType){ &singles[0], sizeof (float) };
  simd_types[COHERIQ_KERNELS_DTYPE_FLOAT64] = (SimdType){ &doubles[0], sizeof (double) };
  simd_types[COHERIQ_KERNELS_DTYPE_COMPLEX64] = (SimdType){ &singles[1], 2 * sizeof (float) };
  simd_types[COHERIQ_KERNELS_DTYPE_COMPLEX128] = (SimdType){ &doubles[1], 2 * sizeof (double) };
  simd_cache_size = simd_get_cache_size ();
}
