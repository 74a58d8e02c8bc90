/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Products of matrices, by gemm.comp, gemv.comp and gevm.comp. A product is cut along each of its
 * three lengths until its blocks fit in bindings; the blocks along the inner length accumulate.
 *
 * A block with a small output has too few workgroups to fill a GPU. Its inner length is then split
 * into shares, each with workgroups and an output of its own, and a fold adds those up. */

#include "product.h"

#include "fold.h"

#include <glib/gi18n-lib.h>

/* The inner length of one workgroup. The least is worth an output of its own. The most keeps it
 * short, since it cannot be cut, and a thread's loops within what lavapipe runs to the end. */
#define MIN_GEMV_SHARE ((gsize) 1 << 14)
#define MAX_GEMV_SHARE ((gsize) 1 << 20)
#define MIN_GEMM_SHARE ((gsize) 1 << 9)
#define MAX_GEMM_SHARE ((gsize) 1 << 13)
#define MIN_GEVM_STEPS ((gsize) 1 << 4)
#define MAX_GEVM_SHARE ((gsize) 1 << 14)

#define MAX_GEMM_WIDTH ((gsize) 1 << 16)
#define LOG_GEVM_LANES 5

/* A large GPU is partly idle with fewer workgroups than the first, and full with the second. */
#define MIN_GROUPS 128
#define FULL_GROUPS 512

/* A workgroup's part of the output and of the inner length, as gemm.comp has them. */
typedef struct
{
  gsize m, n, depth;
} Tile;

static const Tile tiles[] = { { 64, 64, 16 }, { 128, 128, 8 }, { 128, 256, 8 } };

/* A block of a product. `top` and `m` count rows, and the others real numbers. */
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

static gsize
get_a_stride (const VulkanJob *job, const VulkanProduct *product)
{
  return (product->transposes_a ? product->m : product->k) * job->parts;
}

static gsize
get_b_stride (const VulkanJob *job, const VulkanProduct *product)
{
  return (product->transposes_b ? product->k : product->n) * job->parts;
}

/* The span of a factor's block, whose sides count real numbers here. */
static VulkanSpan
span_of_factor (
    VulkanJob *job, VulkanChunk *chunk, gsize stride, gsize top, gsize m, gsize left, gsize n)
{
  return vulkan_job_span_rows (job, chunk, top / job->parts * stride + left, m / job->parts, stride,
                               n);
}

static VulkanSpan
span_of_a (VulkanJob *job, const VulkanProduct *product, const Block *block)
{
  const gsize stride = get_a_stride (job, product);
  const gsize top = block->top * job->parts, m = block->m * job->parts;

  return product->transposes_a
             ? span_of_factor (job, product->a, stride, block->done, block->k, top, m)
             : span_of_factor (job, product->a, stride, top, m, block->done, block->k);
}

static VulkanSpan
span_of_b (VulkanJob *job, const VulkanProduct *product, const Block *block)
{
  const gsize stride = get_b_stride (job, product);

  return product->transposes_b ? span_of_factor (job, product->b, stride, block->left, block->n,
                                                 block->done, block->k)
                               : span_of_factor (job, product->b, stride, block->done, block->k,
                                                 block->left, block->n);
}

static Target
begin_block (VulkanJob *job, const VulkanProduct *product, const Block *block, gsize n_shares)
{
  gsize share = vulkan_round_up (vulkan_divide_up (block->k, MAX (n_shares, 1)), 16);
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
  const VulkanFold fold = {
    .to = span_of_output (job, product, block),
    .from = target->span,
    .n_sums = 1,
    .n_terms = target->n_shares,
    .length = block->m * block->n,
    .width = block->n,
    .stride = product->n * job->parts,
    .scale = 1,
    .accumulates = block->done > 0,
  };

  if (target->n_shares == 1)
    return;

  vulkan_fold (job, &fold);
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
multiply_rows (VulkanJob *job, const VulkanProduct *product, const Block *block)
{
  const gsize stride = get_a_stride (job, product);
  const guint log_lanes = choose_log_lanes (job, block->m, block->k);
  const gsize group_rows = (gsize) 1 << (vulkan_log2 (job->device->threads) - log_lanes);
  const gsize n_groups = vulkan_divide_up (block->m, group_rows);
  const Target target = begin_block (
      job, product, block,
      MIN (block->k / MIN_GEMV_SHARE, count_shares (job, n_groups, block->m * block->n)));
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_GEMV,
    .constants = { job->parts == 2, stride % 4 == 0 },
    .spans = { target.span, span_of_a (job, product, block), span_of_b (job, product, block) },
    .words = { block->m, block->k, (guint32) stride, log_lanes, target.accumulates, target.share },
    .n_groups = n_groups * target.n_shares,
    .group_work = group_rows * target.share * job->real_size,
  };

  vulkan_job_dispatch (job, &dispatch);
  end_block (job, product, block, &target);
}

/* A workgroup reads a strip of the matrix, and a large GPU needs several for each of its cores to
 * keep its memory busy. So the inner length is split unless the strips are very many. */
static void
multiply_columns (VulkanJob *job, const VulkanProduct *product, const Block *block)
{
  const gsize stride = get_a_stride (job, product);
  const gsize width = block->m * job->parts;
  const guint log_lanes = MIN (vulkan_log2 (2 * vulkan_divide_up (width, 4) - 1), LOG_GEVM_LANES);
  const gsize n_strips = vulkan_divide_up (width, (gsize) 4 << log_lanes);
  const gsize least = MIN_GEVM_STEPS * (job->device->threads >> log_lanes) * job->parts;
  const gsize most = MIN (vulkan_job_get_range (job) / width, 2 * FULL_GROUPS / n_strips);
  const Target target = begin_block (job, product, block, MIN (block->k / least, most));
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_GEVM,
    .constants = { job->parts == 2, stride % 4 == 0 },
    .spans = { target.span, span_of_a (job, product, block), span_of_b (job, product, block) },
    .words = { width, block->k / job->parts, (guint32) stride, log_lanes, target.accumulates,
               target.share / job->parts },
    .n_groups = n_strips * target.n_shares,
    .group_work = target.share * 4 * job->real_size << log_lanes,
  };

  vulkan_job_dispatch (job, &dispatch);
  end_block (job, product, block, &target);
}

static gsize
count_tiles (gsize m, gsize n, const Tile *tile)
{
  return vulkan_divide_up (m, tile->m) * vulkan_divide_up (n, tile->n);
}

/* The shared memory for one slice of each factor. Each of its rows has a vector of padding. */
static gsize
measure_slices (const VulkanJob *job, const Tile *tile)
{
  return (tile->m + tile->n + 8) * tile->depth * job->real_size;
}

static gboolean
has_vectors_in_b (const VulkanJob *job, const VulkanProduct *product)
{
  return !product->transposes_b && get_b_stride (job, product) % 4 == 0;
}

/* Large tiles do more for each load, but small ones win where large ones would not fill the GPU. */
static const Tile *
choose_tile (const VulkanJob *job, const VulkanProduct *product)
{
  const VulkanDevice *device = job->device;
  const gsize m = product->m, n = product->n * job->parts;
  const Tile *tile = &tiles[job->real_size == sizeof (float) ? G_N_ELEMENTS (tiles) - 1 : 0];

  /* The largest leaves no registers for the addresses of single numbers. */
  if (tile > tiles && !has_vectors_in_b (job, product))
    tile--;

  for (; tile > tiles; tile--)
    if (device->options->gemm_tile != 0
            ? tile->n <= device->options->gemm_tile
            : 2 * m > tile->m && 2 * n > tile->n && !device->prefers_small_tiles &&
                  count_tiles (m, n, tile) >= MIN (MIN_GROUPS, device->max_groups))
      break;

  return tile;
}

static void
multiply_tiles (VulkanJob *job, const VulkanProduct *product, const Block *block)
{
  const Tile *tile = choose_tile (job, product);
  const gsize a_stride = get_a_stride (job, product);
  const gsize b_stride = get_b_stride (job, product);
  const gboolean a_has_vectors = product->transposes_a && job->parts == 1 && a_stride % 4 == 0;
  const gboolean b_has_vectors = has_vectors_in_b (job, product);
  const gsize n_tiles = count_tiles (block->m, block->n, tile);
  const Target target = begin_block (
      job, product, block,
      MIN (block->k / MIN_GEMM_SHARE, count_shares (job, n_tiles, block->m * block->n)));
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_GEMM,
    .constants = { job->parts == 2, b_has_vectors ? 1 + a_has_vectors : 0, tile - tiles,
                   2 * measure_slices (job, tile) <= job->device->shared_size ? 2 : 1 },
    .spans = { target.span, span_of_a (job, product, block), span_of_b (job, product, block) },
    .words = { block->m, block->k, block->n, (guint32) a_stride, (guint32) b_stride,
               (guint32) target.stride, product->transposes_a, product->transposes_b,
               target.accumulates, target.share },
    .n_groups = n_tiles * target.n_shares,
    .group_work = tile->m * tile->n * (target.share + tiles[0].m),
  };

  if (measure_slices (job, tile) > job->device->shared_size)
    vulkan_job_decline (job, _ ("the device has too little shared memory for double precision"));

  vulkan_job_dispatch (job, &dispatch);
  end_block (job, product, block, &target);
}

/* The inner length at which a workgroup's share would be too long. */
static gsize
limit_depth (VulkanJob *job, const VulkanProduct *product)
{
  const gsize m = product->m, width = product->n * job->parts;

  if (product->n > 1)
    return MAX_GEMM_SHARE *
           count_shares (job, count_tiles (m, width, choose_tile (job, product)), m * width);
  if (product->transposes_a)
    return MAX_GEVM_SHARE *
           count_shares (job, vulkan_divide_up (m * width, 4 << LOG_GEVM_LANES), m * width);

  return MAX_GEMV_SHARE * count_shares (job, m, m * width);
}

/* Lowers @length to the rows of a matrix that a binding holds, times @unit. */
static gsize
fit (VulkanJob *job, gsize length, gsize stride, gsize width, gsize unit)
{
  return MIN (length, vulkan_job_fit_rows (job, stride, width) * unit);
}

/* Keeps whole the vectors of four numbers that shaders load. */
static gsize
align (gsize length, gsize whole)
{
  return length < whole && length > 4 ? length - length % 4 : length;
}

static Block
choose_largest_block (VulkanJob *job, const VulkanProduct *product)
{
  const gsize parts = job->parts;
  const gsize half_range = vulkan_job_get_range (job) / 2;
  const gsize a_stride = get_a_stride (job, product), b_stride = get_b_stride (job, product);
  const gsize depth = product->k * parts, width = product->n * parts;
  gsize m = MIN (product->m, half_range / 2);
  gsize k = MIN (depth, MIN (half_range, limit_depth (job, product)));
  gsize n = MIN (width, MIN (half_range, MAX_GEMM_WIDTH));

  if (product->transposes_a)
    k = fit (job, k, a_stride, m * parts, parts);
  if (product->transposes_b)
    n = fit (job, n, b_stride, k, parts);
  else
    k = fit (job, k, b_stride, n, parts);
  if (!product->transposes_a)
    m = fit (job, m, a_stride, k, 1);
  m = fit (job, m, width, n, 1);

  return (Block){ .m = align (m, product->m), .k = align (k, depth), .n = align (n, width) };
}

void
vulkan_multiply_matrices (VulkanJob *job, const VulkanProduct *given)
{
  VulkanProduct product = *given;
  gsize depth, width;
  Block most;

  /* A row times a matrix is the matrix's transpose times a column. */
  if (given->m == 1 && given->n > 1)
    product = (VulkanProduct){ given->b, given->a, given->c, given->c_first,
                               given->n, given->k, 1,        !given->transposes_b };

  /* A vector and its transpose lie alike in memory. */
  product.transposes_a = product.transposes_a && product.m > 1;
  product.transposes_b = product.transposes_b && product.n > 1;

  depth = product.k * job->parts;
  width = product.n * job->parts;
  most = choose_largest_block (job, &product);

  for (gsize top = 0; top < product.m; top += most.m)
    for (gsize left = 0; left < width; left += most.n)
      for (gsize done = 0; done < depth && vulkan_job_is_well (job); done += most.k)
        {
          const Block block = { top,  MIN (product.m - top, most.m),
                                done, MIN (depth - done, most.k),
                                left, MIN (width - left, most.n) };

          if (product.n > 1)
            multiply_tiles (job, &product, &block);
          else if (product.transposes_a)
            multiply_columns (job, &product, &block);
          else
            multiply_rows (job, &product, &block);
        }
}
