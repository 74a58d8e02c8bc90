/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The blas engine: matrix products by OpenBLAS, on the threads of its base. */

#include "library.h"
#include "product.h"

typedef struct
{
  CoheriqKernelsScheduler *scheduler;
  guint n_threads;
} Blas;

COHERIQ_DEFINE_ENGINE_WITH_STATE (
    blas, Blas, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "blas", "simd")
COHERIQ_DEFINE_PLUGIN (blas)

static gboolean
blas_activate (CoheriqEngine *self, GError **error)
{
  Blas *state = blas_get_state (self);

  blas_library_start ();

  state->scheduler =
      COHERIQ_KERNELS_SCHEDULER (coheriq_engine_get_base (self, COHERIQ_KERNELS_TYPE_SCHEDULER));
  state->n_threads = MIN (coheriq_kernels_scheduler_get_n_threads (state->scheduler),
                          blas_library_get_max_callers ());
  return TRUE;
}

static gboolean
blas_product (CoheriqKernelsDomain *self,
              CoheriqKernelsArray *a,
              gboolean transpose_a,
              CoheriqKernelsArray *b,
              gboolean transpose_b,
              CoheriqKernelsArray *out,
              GError **error)
{
  const Blas *state = blas_get_state (self);
  g_auto (CoheriqKernelsMapping) left = { 0 };
  g_auto (CoheriqKernelsMapping) right = { 0 };
  g_auto (CoheriqKernelsMapping) result = { 0 };
  BlasProduct product = {
    .dtype = coheriq_kernels_array_get_dtype (a),
    .m = coheriq_kernels_array_get_n_rows (out),
    .k = transpose_a ? coheriq_kernels_array_get_n_rows (a)
                     : coheriq_kernels_array_get_n_columns (a),
    .n = coheriq_kernels_array_get_n_columns (out),
    .transpose_a = transpose_a,
    .transpose_b = transpose_b,
  };

  if (!coheriq_kernels_array_map_all (a, COHERIQ_KERNELS_ACCESS_READ, &left, error) ||
      !coheriq_kernels_array_map_all (b, COHERIQ_KERNELS_ACCESS_READ, &right, error) ||
      !coheriq_kernels_array_map_all (out, COHERIQ_KERNELS_ACCESS_OVERWRITE, &result, error))
    return FALSE;

  product.a = left.data;
  product.b = right.data;
  product.out = result.data;

  if (!blas_product_is_small (&product))
    return blas_product_run (&product, state->scheduler, state->n_threads, error);

  blas_product_run_plainly (&product);
  return TRUE;
}

static gboolean
blas_multiply (CoheriqKernelsDomain *self,
               CoheriqKernelsArray *a,
               CoheriqKernelsArray *b,
               CoheriqKernelsArray *out,
               GError **error)
{
  return blas_product (self, a, FALSE, b, FALSE, out, error);
}

static void
blas_class_init (CoheriqKernelsDomainClass *klass)
{
  COHERIQ_ENGINE_CLASS (klass)->activate = blas_activate;
  klass->gemv = blas_multiply;
  klass->gemm = blas_multiply;
  klass->product = blas_product;
}
