/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The sizes of arrays, and the host memory through which their rows travel. */

#pragma once

#include "job.h"

static inline gsize
array_get_row_size (CoheriqKernelsArray *array)
{
  return coheriq_kernels_array_get_n_columns (array) *
         coheriq_kernels_dtype_get_size (coheriq_kernels_array_get_dtype (array));
}

static inline gsize
array_get_size (CoheriqKernelsArray *array)
{
  return coheriq_kernels_array_get_n_rows (array) * array_get_row_size (array);
}

static inline gboolean
array_is_single (CoheriqKernelsArray *array)
{
  return coheriq_kernels_dtype_get_real (coheriq_kernels_array_get_dtype (array)) ==
         COHERIQ_KERNELS_DTYPE_FLOAT32;
}

/* The real numbers in an element. */
static inline gsize
array_count_parts (CoheriqKernelsArray *array)
{
  CoheriqKernelsDtype dtype = coheriq_kernels_array_get_dtype (array);

  return coheriq_kernels_dtype_get_real (dtype) == dtype ? 1 : 2;
}

gboolean array_is_host_memory (CoheriqKernelsArray *array);

void array_copy_lengths (CoheriqKernelsArray *array, CoheriqKernelsArray *model);

CoheriqKernelsArray *array_new_view (CoheriqKernelsArray *model, gpointer data, gsize n_rows);

void array_map_or_stop (CoheriqKernelsArray *array,
                        CoheriqKernelsAccess access,
                        CoheriqKernelsMapping *mapping);

gpointer scratch_new (gsize size, GError **error);
