/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* What the tests that hold the engine to the reference share. */

#include <coheriq/coheriq-kernels.h>

typedef CoheriqKernelsArray Array;
typedef CoheriqKernelsDtype Dtype;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Array, g_object_unref)

#define F32 COHERIQ_KERNELS_DTYPE_FLOAT32
#define F64 COHERIQ_KERNELS_DTYPE_FLOAT64
#define C64 COHERIQ_KERNELS_DTYPE_COMPLEX64
#define C128 COHERIQ_KERNELS_DTYPE_COMPLEX128

#define CALL(domain, kernel, ...)                                              \
  G_STMT_START                                                                 \
  {                                                                            \
    g_autoptr (GError) error = NULL;                                           \
    coheriq_kernels_domain_##kernel (domain, __VA_ARGS__, &error);             \
    g_assert_no_error (error);                                                 \
    g_assert_true (coheriq_kernels_get_last_engine () == (gpointer) (domain)); \
  }                                                                            \
  G_STMT_END

extern CoheriqKernelsDomain *engine;
extern CoheriqKernelsDomain *reference;

void find_engines (void);
gboolean is_single (Array *array);
gsize count_reals (Array *array);
Array *new_shaped (Dtype dtype, const gsize *lengths, gsize rank);
Array *new_array (Dtype dtype, gsize m, gsize n);
void assert_near (Array *result, Array *answer, double bound);
