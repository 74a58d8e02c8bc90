/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class dense-linear, by gemv.comp and gemm.comp. A product is cut along each of its three
 * lengths until its blocks fit in bindings; the blocks along the inner length accumulate.
 *
 * A block with a small output has too few workgroups to fill a GPU. Its inner length is then split
 * into shares, each with workgroups and an output of its own, and fold.comp adds those up. */

#include "kernels.h"

#include <glib/gi18n-lib.h>

/* The inner length of one workgroup. The least is worth an output of its own. The most keeps it
 * short, since it cannot be cut, and a thread's loops within what lavapipe runs to the end. */
#define MIN_GEMV_SHARE ((gsize) 1 << 14)
#define MAX_GEMV_SHARE ((gsize) 1 << 20)
#define MIN_GEMM_SHARE ((gsize) 1 << 9)
#define MAX_GEMM_SHARE ((gsize) 1 << 13)

#define MAX_GEMM_WIDTH ((gsize) 1 << 16)
#define SMALL_TILE ((gsize) 64)
#define LOG_FOLD_COLUMNS 5

/* A large GPU is partly idle with fewer workgroups than the first, and full with the second. */
#define MIN_GROUPS 128
#define FULL_GROUPS 512

/* A block of a product, in real numbers. */
typedef struct
{
  gsize top, m;
  gsize done, k;
  gsize left, n;
} Block;

/* Where a block's dispatch writes: the block of c itself, or scratch with a block for each share.
 */
typedef struct
{
  gsize n_shares;
  gsize share; /* its inner length */
  VulkanSpan span;
  gsize stride;
  gboolean accumulates;
} Target;

/* The most shares that an output of @n_groups workgroups and @n_reals numbers can use. */
static gsize
count_shares (VulkanJob *job, gsize n_groups, gsize n_reals)
{
  if (n_groups >= MIN_GROUPS)
    return 1;

  return CLAMP (vulkan_job_get_range (job) / n_reals, 1, FULL_GROUPS / n_groups);
}

static VulkanSpan
span_of_output (VulkanJob *job, const VulkanProduct *product, const Block *block)
{
  const gsize stride = product->n * job->parts;

  return vulkan_job_span_rows (job, product->c,
                               product->c_first + block->top * stride + block->left, block->m,
                               stride, block->n);
}

static Target
begin_block (
    VulkanJob *job, const VulkanProduct *product, const Block *block, gsize n_groups, gsize least)
{
  gsize n_shares = CLAMP (block->k / least, 1, count_shares (job, n_groups, block->m * block->n));
  gsize share = vulkan_round_up (vulkan_divide_up (block->k, n_shares), 16);
  VulkanSpan span;

  n_shares = vulkan_divide_up (block->k, share);
  if (n_shares == 1)
    return (Target){ 1, share, span_of_output (job, product, block), product->n * job->parts,
                     block->done > 0 };

  span = vulkan_job_span (job, NULL, 0, n_shares * block->m * block->n);
  span.chunk = vulkan_job_take_scratch (job, VULKAN_HEAP_DEVICE, span.size);

  return (Target){ n_shares, share, span, block->n, FALSE };
}

static void
end_block (VulkanJob *job, const VulkanProduct *product, const Block *block, const Target *target)
{
  const gsize n = block->m * block->n;
  const guint log_columns = MIN (vulkan_log2 (2 * n - 1), LOG_FOLD_COLUMNS);
  const VulkanDispatch fold = {
    .shader = VULKAN_SHADER_FOLD,
    .spans = { span_of_output (job, product, block), target->span },
    .words = { n, target->n_shares, block->n, (guint32) (product->n * job->parts), log_columns,
               block->done > 0 },
    .n_groups = vulkan_divide_up (n, (gsize) 1 << log_columns),
  };

  if (target->n_shares == 1)
    return;

  vulkan_job_dispatch (job, &fold);
  vulkan_job_release_scratch (job, target->span.chunk);
}

/* A row gets a thread for every 16 vectors, or for every 4 if the rows are too few to go round. */
static guint
choose_log_lanes (VulkanJob *job, gsize m, gsize k)
{
  gsize lanes = vulkan_divide_up (k, m * k >= (1 << 24) ? 64 : 16);

  return MIN (vulkan_log2 (2 * lanes - 1), vulkan_log2 (job->device->threads));
}

static void
multiply_vector_block (VulkanJob *job, const VulkanProduct *product, const Block *block)
{
  const gsize stride = product->k * job->parts;
  const guint log_lanes = choose_log_lanes (job, block->m, block->k);
  const gsize group_rows = (gsize) 1 << (vulkan_log2 (job->device->threads) - log_lanes);
  const gsize n_groups = vulkan_divide_up (block->m, group_rows);
  const Target target = begin_block (job, product, block, n_groups, MIN_GEMV_SHARE);
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_GEMV,
    .constants = { job->parts == 2, stride % 4 == 0 },
    .spans = { target.span,
               vulkan_job_span_rows (job, product->a, block->top * stride + block->done, block->m,
                                     stride, block->k),
               vulkan_job_span (job, product->b, block->done, block->k) },
    .words = { block->m, block->k, (guint32) stride, log_lanes, target.accumulates, target.share },
    .n_groups = n_groups * target.n_shares,
    .group_work = group_rows * target.share * job->real_size,
  };

  vulkan_job_dispatch (job, &dispatch);
  end_block (job, product, block, &target);
}

static void
multiply_vector (VulkanJob *job, const VulkanProduct *product)
{
  const gsize stride = product->k * job->parts;
  const gsize range = vulkan_job_get_range (job);
  const gsize n_shares = count_shares (job, product->m, product->m * job->parts);
  const gsize max_k = MIN (stride, MIN (range / 2, n_shares * MAX_GEMV_SHARE));
  const gsize max_m = MIN (vulkan_job_fit_rows (job, stride, max_k), range / 4);

  for (gsize top = 0; top < product->m; top += max_m)
    for (gsize done = 0; done < stride && vulkan_job_is_well (job); done += max_k)
      {
        const Block block = { top,  MIN (product->m - top, max_m),
                              done, MIN (stride - done, max_k),
                              0,    job->parts };

        multiply_vector_block (job, product, &block);
      }
}

static gsize
count_tiles (gsize m, gsize n, gsize side)
{
  return vulkan_divide_up (m, side) * vulkan_divide_up (n, side);
}

static void
multiply_block (VulkanJob *job, const VulkanProduct *product, const Block *block, guint quads)
{
  const gsize a_stride = product->k * job->parts;
  const gsize stride = product->n * job->parts;
  const gsize side = SMALL_TILE * quads;
  const gsize slice_size = (2 * VULKAN_THREADS + 16 / quads) * 4 * job->real_size;
  const gsize a_first = block->top * a_stride + block->done;
  const gsize b_first = block->done / job->parts * stride + block->left;
  const gsize b_rows = block->k / job->parts;
  const gsize n_tiles = count_tiles (block->m, block->n, side);
  const Target target = begin_block (job, product, block, n_tiles, MIN_GEMM_SHARE);
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_GEMM,
    .constants = { job->parts == 2, stride % 4 == 0, quads,
                   2 * slice_size <= job->device->shared_size ? 2 : 1 },
    .spans = { target.span,
               vulkan_job_span_rows (job, product->a, a_first, block->m, a_stride, block->k),
               vulkan_job_span_rows (job, product->b, b_first, b_rows, stride, block->n) },
    .words = { block->m, block->k, block->n, (guint32) a_stride, (guint32) stride,
               (guint32) target.stride, target.accumulates, target.share },
    .n_groups = n_tiles * target.n_shares,
    .group_work = side * side * (target.share + SMALL_TILE),
  };

  if (slice_size > job->device->shared_size)
    vulkan_job_decline (job, _ ("the device has too little shared memory for double precision"));

  vulkan_job_dispatch (job, &dispatch);
  end_block (job, product, block, &target);
}

/* Large tiles do more for each load, but small ones win where large ones would not fill the GPU. */
static guint
choose_quads (VulkanJob *job, gsize m, gsize n)
{
  const VulkanDevice *device = job->device;
  gboolean is_large = m > SMALL_TILE && n > SMALL_TILE && !device->prefers_small_tiles &&
                      count_tiles (m, n, 2 * SMALL_TILE) >= MIN (MIN_GROUPS, device->max_groups);

  if (device->options->gemm_tile != 0)
    is_large = device->options->gemm_tile >= 2 * SMALL_TILE;

  return is_large && job->real_size == sizeof (float) ? 2 : 1;
}

void
vulkan_multiply_matrices (VulkanJob *job, const VulkanProduct *product)
{
  const gsize depth = product->k * job->parts;
  const gsize width = product->n * job->parts;
  const gsize half_range = vulkan_job_get_range (job) / 2;
  const guint quads = choose_quads (job, product->m, width);
  const gsize n_shares =
      count_shares (job, count_tiles (product->m, width, SMALL_TILE * quads), product->m * width);
  const gsize max_n = MIN (width, MIN (half_range, MAX_GEMM_WIDTH));
  const gsize rows_of_b = vulkan_job_fit_rows (job, width, max_n);
  const gsize max_k =
      MIN (MIN (depth, rows_of_b * job->parts), MIN (half_range, n_shares * MAX_GEMM_SHARE));
  const gsize max_m = MIN (rows_of_b, vulkan_job_fit_rows (job, depth, max_k));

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

  vulkan_job_begin (&job, a);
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
