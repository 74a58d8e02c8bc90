/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Memory is read once. A thread draws the next block, posts its sum, adds up the sums of the blocks
 * before it, and then scans the block, which is still in its cache. Every thread adds the same sums
 * in the same order, so it does not matter which one gets a block. */

#include "kernels.h"

#include "event.h"

#include <glib/gi18n-lib.h>
#include <sched.h>

#define BLOCK_BYTES (64 * 1024)
#define WORK_PER_BYTE 4
/* About as long as it takes to sum a block. */
#define MAX_SPINS 256

typedef struct
{
  SimdNumber sum;
  atomic_bool is_posted;
} Block;

typedef struct
{
  const SimdType *type;
  SimdSpan span;
  gsize n;
  gsize block_length;
  gsize n_blocks;
  Block *blocks;
  gboolean is_uncached;
  guint n_threads;
  GCancellable *cancellable;
  /* Blocks are drawn in order, so those before a thread's own are with threads that have begun. */
  atomic_size_t n_drawn;
} ScanJob;

static gsize
get_length (const ScanJob *job, gsize block)
{
  return MIN (job->block_length, job->n - block * job->block_length);
}

static SimdNumber
sum_block (const ScanJob *job, gsize block)
{
  return job->type->loops->sum ((const char *) job->span.x + block * (gsize) BLOCK_BYTES, NULL,
                                get_length (job, block));
}

/* A thread that is late has probably lost its CPU, and the others would stand still with it. So
 * they sum its block themselves, unless it is about to overwrite that. */
static SimdNumber
fetch_sum (const ScanJob *job, gsize block)
{
  for (guint i = 1; !atomic_load_explicit (&job->blocks[block].is_posted, memory_order_acquire);
       i++)
    if (i % MAX_SPINS != 0)
      simd_relax ();
    else if (job->span.x != job->span.out)
      return sum_block (job, block);
    else
      sched_yield ();

  return job->blocks[block].sum;
}

/* Threads mostly take turns. Fetching the next block while this one is written keeps memory busy in
 * both directions. */
static const void *
guess_next_block (const ScanJob *job, gsize block)
{
  gsize next = block + job->n_threads;

  if (!job->is_uncached || next + 1 >= job->n_blocks)
    return NULL;

  return (const char *) job->span.x + next * (gsize) BLOCK_BYTES;
}

static void
scan_task (gsize task, guint thread, gpointer data)
{
  ScanJob *job = data;
  SimdSpan span = job->span;
  SimdTotal total = { 0 };
  gsize n_added = 0;
  gsize block;

  /* A block that is drawn must be posted, since other threads may wait for it. */
  while (!g_cancellable_is_cancelled (job->cancellable) &&
         (block = atomic_fetch_add_explicit (&job->n_drawn, 1, memory_order_relaxed)) <
             job->n_blocks)
    {
      job->blocks[block].sum = sum_block (job, block);
      atomic_store_explicit (&job->blocks[block].is_posted, TRUE, memory_order_release);

      for (; n_added < block; n_added++)
        simd_total_add (&total, fetch_sum (job, n_added));

      span.x = (const char *) job->span.x + block * (gsize) BLOCK_BYTES;
      span.out = (char *) job->span.out + block * (gsize) BLOCK_BYTES;
      span.y = guess_next_block (job, block);
      span.a = total.sum.re;
      span.b = total.sum.im;
      job->type->loops->cumsum (&span, get_length (job, block));
    }
}

G_NO_INLINE static gboolean
scan_large (const SimdType *type, SimdSpan span, gsize n, GError **error)
{
  gsize block_length = BLOCK_BYTES / type->size;
  gsize n_blocks = (n - 1) / block_length + 1;
  gsize max_threads = simd_split (n, WORK_PER_BYTE * type->size).max_threads;
  g_autofree Block *blocks = g_try_new0 (Block, n_blocks);
  ScanJob job = {
    type,
    span,
    n,
    block_length,
    n_blocks,
    blocks,
    2 * n * type->size > simd_cache_size,
    simd_pool_count_allowed_threads (),
    g_cancellable_get_current (),
  };

  if (blocks == NULL)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY,
                   _ ("Not enough memory for a kernel’s scratch space"));
      return FALSE;
    }

  job.span.stream = simd_should_stream (&span, (guint64) 2 * n * type->size);
  simd_pool_run (job.n_threads, max_threads, scan_task, &job, job.cancellable);
  return !g_cancellable_set_error_if_cancelled (job.cancellable, error);
}

static gboolean
simd_cumsum (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *out,
             GError **error)
{
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  const SimdType *t = simd_type_of (x);
  gsize n = coheriq_kernels_array_get_n_elements (x);
  SimdSpan span;

  if (!simd_map_input (x, &source, error) || !simd_map_output (out, &target, error))
    return FALSE;

  span = (SimdSpan){ source.data, NULL, target.data };
  if (!simd_is_small (n, WORK_PER_BYTE * t->size))
    return scan_large (t, span, n, error);

  t->loops->cumsum (&span, n);
  return TRUE;
}

void
simd_install_scan (CoheriqKernelsDomainClass *klass)
{
  klass->cumsum = simd_cumsum;
}
