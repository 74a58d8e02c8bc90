/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Memory is read once. A thread takes the next block, sums it, adds that to the total of the blocks
 * before it, passes the total on, and then scans the block, which is still in its cache. */

#include "kernels.h"

#include "bell.h"

#include <sched.h>

#define BLOCK_BYTES (64 * 1024)
#define WORK_PER_BYTE 4

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps writers apart. */
typedef struct
{
  const SimdType *type;
  SimdSpan span;
  gsize n;
  gsize block_length;
  /* Tasks come in any order, so each draws its block here. The blocks before it are then in the
   * hands of running threads, and waiting for them is safe. */
  _Alignas(128) atomic_size_t n_drawn;
  _Alignas(128) atomic_size_t n_summed;
  SimdTotal total;
} ScanJob;

static void
scan_task (gsize task, guint thread, gpointer data)
{
  ScanJob *job = data;
  gsize block = atomic_fetch_add_explicit (&job->n_drawn, 1, memory_order_relaxed);
  gsize begin = block * job->block_length;
  gsize n = MIN (job->block_length, job->n - begin);
  SimdSpan span = job->span;
  SimdNumber sum;

  span.x = (const char *) span.x + begin * job->type->size;
  span.out = (char *) span.out + begin * job->type->size;
  sum = job->type->loops->sum (span.x, NULL, n);

  for (guint i = 1; atomic_load_explicit (&job->n_summed, memory_order_acquire) != block; i++)
    if (i % 256 == 0)
      sched_yield ();
    else
      simd_relax ();

  span.a = job->total.sum.re;
  span.b = job->total.sum.im;
  simd_total_add (&job->total, sum);
  atomic_store_explicit (&job->n_summed, block + 1, memory_order_release);

  job->type->loops->cumsum (&span, n);
}

G_NO_INLINE static void
scan_large (const SimdType *type, SimdSpan span, gsize n)
{
  ScanJob job = { type, span, n, BLOCK_BYTES / type->size };

  job.span.stream = simd_should_stream (&span, (guint64) 2 * n * type->size);
  simd_pool_run ((n - 1) / job.block_length + 1,
                 simd_split (n, WORK_PER_BYTE * type->size).n_shares, scan_task, &job);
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
  if (simd_is_small (n, WORK_PER_BYTE * t->size))
    t->loops->cumsum (&span, n);
  else
    scan_large (t, span, n);

  return TRUE;
}

void
simd_install_scan (CoheriqKernelsDomainClass *klass)
{
  klass->cumsum = simd_cumsum;
}
