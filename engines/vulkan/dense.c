/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class dense-linear. */

#include "kernels.h"
#include "product.h"

static gboolean
vulkan_product (CoheriqKernelsDomain *self,
                CoheriqKernelsArray *a,
                gboolean transpose_a,
                CoheriqKernelsArray *b,
                gboolean transpose_b,
                CoheriqKernelsArray *out,
                GError **error)
{
  VulkanProduct product = {
    .m = coheriq_kernels_array_get_n_rows (out),
    .k = coheriq_kernels_array_get_length (a, transpose_a ? 0 : 1),
    .n = coheriq_kernels_array_get_n_columns (out),
    .transposes_a = transpose_a,
    .transposes_b = transpose_b,
  };
  VulkanJob job;

  vulkan_job_begin (&job, a);
  product.a = vulkan_job_read (&job, a);
  product.b = vulkan_job_read (&job, b);
  product.c = vulkan_job_write (&job, out);
  vulkan_multiply_matrices (&job, &product);

  return vulkan_job_end (&job, error);
}

/* A vector is a matrix of one column, so this is gemv too. */
static gboolean
vulkan_gemm (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *a,
             CoheriqKernelsArray *b,
             CoheriqKernelsArray *out,
             GError **error)
{
  return vulkan_product (self, a, FALSE, b, FALSE, out, error);
}

void
vulkan_dense_install (CoheriqKernelsDomainClass *klass)
{
  klass->product = vulkan_product;
  klass->gemv = vulkan_gemm;
  klass->gemm = vulkan_gemm;
}
