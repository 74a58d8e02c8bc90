/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class dense-linear, by gemv.comp and gemm.comp. A product is cut along each of its three
 * lengths until its blocks fit in bindings; the blocks along the inner length accumulate. */

#include "kernels.h"

#include <glib/gi18n-lib.h>

/* These keep a dispatch short enough for a driver's watchdog, and a thread's loops within what
 * lavapipe runs to the end. */
#define MAX_GEMV_DEPTH ((gsize) 1 << 22)
#define MAX_GEMM_DEPTH ((gsize) 1 << 13)
#define MAX_GEMM_WIDTH ((gsize) 1 << 16)
#define MAX_GEMM_WORK (G_GUINT64_CONSTANT (1) << 37)

#define SLOW_GEMM_WORK (G_GUINT64_CONSTANT (1) << 27)
#define SMALL_TILE 64

/* With fewer large tiles than this, a large GPU is partly idle, and small tiles win. */
#define MIN_LARGE_TILES 128

/* A row gets a thread for every 16 vectors, or for every 4 if the rows are too few to go round. */
static guint
choose_log_lanes (gsize m, gsize k)
{
  gsize lanes = vulkan_divide_up (k, m * k >= (1 << 24) ? 64 : 16);

  return MIN (vulkan_log2 (2 * lanes - 1), vulkan_log2 (VULKAN_THREADS));
}

static void
multiply_vector (VulkanJob *job, const VulkanProduct *product)
{
  const gsize stride = product->k * job->parts;
  const gsize max_k = MIN (stride, MIN (vulkan_job_get_range (job) / 2, MAX_GEMV_DEPTH));
  const gsize max_m =
      MIN (vulkan_job_fit_rows (job, stride, max_k), vulkan_job_get_range (job) / 4);

  for (gsize top = 0; top < product->m && vulkan_job_is_well (job); top += max_m)
    for (gsize done = 0; done < stride; done += max_k)
      {
        const gsize m = MIN (product->m - top, max_m);
        const gsize k = MIN (stride - done, max_k);
        const guint log_lanes = choose_log_lanes (m, k);
        const VulkanDispatch dispatch = {
          .shader = VULKAN_SHADER_GEMV,
          .constants = { job->parts == 2, stride % 4 == 0 },
          .spans = { vulkan_job_span (job, product->c, product->c_first + top * job->parts,
                                      m * job->parts),
                     vulkan_job_span_rows (job, product->a, top * stride + done, m, stride, k),
                     vulkan_job_span (job, product->b, done, k) },
          .words = { m, k, (guint32) stride, log_lanes, done > 0 },
          .n_groups = vulkan_divide_up (m, VULKAN_THREADS >> log_lanes),
        };

        vulkan_job_dispatch (job, &dispatch);
      }
}

static gsize
count_tiles (gsize m, gsize n, gsize side)
{
  return vulkan_divide_up (m, side) * vulkan_divide_up (n, side);
}

/* A block of a product, in real numbers. */
typedef struct
{
  gsize top, m;
  gsize done, k;
  gsize left, n;
} Block;

static void
multiply_block (VulkanJob *job, const VulkanProduct *product, const Block *block, guint quads)
{
  const gsize a_stride = product->k * job->parts;
  const gsize stride = product->n * job->parts;
  const gsize slice_size = (2 * VULKAN_THREADS + 16 / quads) * 4 * job->real_size;
  const gsize a_first = block->top * a_stride + block->done;
  const gsize b_first = block->done / job->parts * stride + block->left;
  const gsize c_first = product->c_first + block->top * stride + block->left;
  const gsize b_rows = block->k / job->parts;
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_GEMM,
    .constants = { job->parts == 2, stride % 4 == 0, quads,
                   2 * slice_size <= job->device->shared_size ? 2 : 1 },
    .spans = { vulkan_job_span_rows (job, product->c, c_first, block->m, stride, block->n),
               vulkan_job_span_rows (job, product->a, a_first, block->m, a_stride, block->k),
               vulkan_job_span_rows (job, product->b, b_first, b_rows, stride, block->n) },
    .words = { block->m, block->k, block->n, (guint32) a_stride, (guint32) stride,
               block->done > 0 },
    .n_groups = count_tiles (block->m, block->n, (gsize) SMALL_TILE * quads),
    .is_slow = (guint64) block->m * block->k * block->n >= SLOW_GEMM_WORK,
  };

  if (slice_size > job->device->shared_size)
    vulkan_job_decline (job, _ ("the device has too little shared memory for double precision"));

  vulkan_job_dispatch (job, &dispatch);
}

static guint
choose_quads (VulkanJob *job, gsize m, gsize n)
{
  gboolean is_large =
      m > SMALL_TILE && n > SMALL_TILE &&
      count_tiles (m, n, 2 * SMALL_TILE) >= MIN (MIN_LARGE_TILES, job->device->max_groups);

  return is_large && job->real_size == sizeof (float) && !job->device->prefers_small_tiles ? 2 : 1;
}

void
vulkan_multiply_matrices (VulkanJob *job, const VulkanProduct *product)
{
  const gsize depth = product->k * job->parts;
  const gsize width = product->n * job->parts;
  const gsize half_range = vulkan_job_get_range (job) / 2;
  const gsize max_n = MIN (width, MIN (half_range, MAX_GEMM_WIDTH));
  const gsize rows_of_b = vulkan_job_fit_rows (job, width, max_n);
  const gsize max_k = MIN (MIN (depth, rows_of_b * job->parts), MIN (half_range, MAX_GEMM_DEPTH));
  const gsize rows_in_time = vulkan_round_up (MAX_GEMM_WORK / max_k / max_n, 2 * SMALL_TILE);
  const gsize max_m = MIN (MIN (rows_of_b, vulkan_job_fit_rows (job, depth, max_k)), rows_in_time);
  const guint quads = choose_quads (job, product->m, width);

  if (product->n == 1)
    {
      multiply_vector (job, product);
      return;
    }

  for (gsize top = 0; top < product->m; top += max_m)
    for (gsize left = 0; left < width; left += max_n)
      for (gsize done = 0; done < depth && vulkan_job_is_well (job); done += max_k)
        {
          const Block block = { top,  MIN (product->m - top, max_m),
                                done, MIN (depth - done, max_k),
                                left, MIN (width - left, max_n) };

          multiply_block (job, product, &block, quads);
        }
}

/* A vector is a matrix of one column, so this is gemv too. */
static gboolean
vulkan_gemm (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *a,
             CoheriqKernelsArray *b,
             CoheriqKernelsArray *out,
             GError **error)
{
  VulkanProduct product = {
    .m = coheriq_kernels_array_get_n_rows (a),
    .k = coheriq_kernels_array_get_n_columns (a),
    .n = coheriq_kernels_array_get_n_columns (b),
  };
  VulkanJob job;

  vulkan_job_begin (&job, self, a);
  product.a = vulkan_job_read (&job, a);
  product.b = vulkan_job_read (&job, b);
  product.c = vulkan_job_write (&job, out);
  vulkan_multiply_matrices (&job, &product);

  return vulkan_job_end (&job, error);
}

void
vulkan_dense_install (CoheriqKernelsDomainClass *klass)
{
  klass->gemv = vulkan_gemm;
  klass->gemm = vulkan_gemm;
}
