/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* What the engine's overrides share. */

#include "split.h"

typedef struct
{
  const SimdLoops *loops;
  /* Of an element, in bytes. */
  guint size;
} SimdType;

/* Set at activation, for the one engine that a process has. Types go by CoheriqKernelsDtype. */
extern SimdType simd_types[4];
extern gsize simd_cache_size;

void simd_kernels_configure (const SimdLoops singles[2], const SimdLoops doubles[2]);

static inline const SimdType *
simd_type_of (CoheriqKernelsArray *array)
{
  return &simd_types[coheriq_kernels_array_get_dtype (array)];
}

/* Whether to write @out past the caches, in a call that touches @n_bytes: it would not stay there
 * anyway, and a plain store would first fetch what it overwrites. In place, that is there already.
 */
static inline bool
simd_should_stream (const SimdSpan *span, guint64 n_bytes)
{
  return n_bytes > simd_cache_size && span->out != span->x && span->out != span->y;
}

static inline gboolean
simd_map_input (CoheriqKernelsArray *array, CoheriqKernelsMapping *mapping, GError **error)
{
  return coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_READ, mapping, error);
}

static inline gboolean
simd_map_output (CoheriqKernelsArray *array, CoheriqKernelsMapping *mapping, GError **error)
{
  return coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, mapping, error);
}

void simd_install_divergent (CoheriqKernelsDomainClass *klass);

void simd_install_elementwise (CoheriqKernelsDomainClass *klass);

void simd_install_map (CoheriqKernelsDomainClass *klass);

void simd_install_pairs (CoheriqKernelsDomainClass *klass);

void simd_install_reduce (CoheriqKernelsDomainClass *klass);

void simd_install_reduction (CoheriqKernelsDomainClass *klass);

void simd_install_scan (CoheriqKernelsDomainClass *klass);

void simd_install_stencil (CoheriqKernelsDomainClass *klass);

void simd_install_transpose (CoheriqKernelsDomainClass *klass);
