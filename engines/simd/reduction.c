/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels.h"

typedef SimdNumber (*Combine) (const SimdNumber *partials, gsize n);

typedef struct
{
  SimdReduceLoop loop;
  const char *x;
  const char *y;
  guint size;
  SimdSplit split;
  SimdNumber *partials;
} ReduceJob;

static SimdNumber
add_partials (const SimdNumber *partials, gsize n)
{
  SimdTotal total = { 0 };

  for (gsize i = 0; i < n; i++)
    simd_total_add (&total, partials[i]);

  return total.sum;
}

static SimdNumber
find_largest_partial (const SimdNumber *partials, gsize n)
{
  SimdNumber best = partials[0];

  for (gsize i = 1; i < n; i++)
    if (partials[i].re > best.re || isnan (partials[i].re))
      best = partials[i];

  return best;
}

static void
reduce_task (gsize task, guint thread, gpointer data)
{
  const ReduceJob *job = data;
  gsize begin = simd_split_get_begin (&job->split, task);
  gsize offset = begin * job->size;

  job->partials[task] = job->loop (job->x + offset, job->y != NULL ? job->y + offset : NULL,
                                   simd_split_get_end (&job->split, task) - begin);
}

G_NO_INLINE static gboolean
reduce_large (ReduceJob job, Combine combine, double *real, double *imag, GError **error)
{
  SimdNumber partials[SIMD_MAX_TASKS];
  SimdNumber result;

  job.partials = partials;
  if (!simd_split_run (&job.split, reduce_task, &job, g_cancellable_get_current (), error))
    return FALSE;

  result = combine (partials, job.split.n_tasks);
  *real = result.re;
  *imag = result.im;
  return TRUE;
}

/* @y is NULL for a loop that has one input. */
G_ALWAYS_INLINE static inline gboolean
reduce (SimdReduceLoop loop,
        Combine combine,
        const void *x,
        const void *y,
        gsize n,
        guint size,
        double *real,
        double *imag,
        GError **error)
{
  guint work = y != NULL ? 2 * size : size;
  SimdNumber result;

  if (!simd_is_small (n, work))
    return reduce_large ((ReduceJob){ loop, x, y, size, simd_split (n, work) }, combine, real, imag,
                         error);

  result = loop (x, y, n);
  *real = result.re;
  *imag = result.im;
  return TRUE;
}

static gboolean
simd_sum (
    CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *real, double *imag, GError **error)
{
  g_auto (CoheriqKernelsMapping) source = { 0 };
  const SimdType *t = simd_type_of (x);

  if (!simd_map_input (x, &source, error))
    return FALSE;

  return reduce (t->loops->sum, add_partials, source.data, NULL,
                 coheriq_kernels_array_get_n_elements (x), t->size, real, imag, error);
}

static gboolean
simd_dot (CoheriqKernelsDomain *self,
          CoheriqKernelsArray *x,
          CoheriqKernelsArray *y,
          double *real,
          double *imag,
          GError **error)
{
  g_auto (CoheriqKernelsMapping) first = { 0 };
  g_auto (CoheriqKernelsMapping) second = { 0 };
  const SimdType *t = simd_type_of (x);

  if (!simd_map_input (x, &first, error) || !simd_map_input (y, &second, error))
    return FALSE;

  return reduce (t->loops->dot, add_partials, first.data, second.data,
                 coheriq_kernels_array_get_n_elements (x), t->size, real, imag, error);
}

static gboolean
simd_max (CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *result, GError **error)
{
  g_auto (CoheriqKernelsMapping) source = { 0 };
  const SimdType *t = simd_type_of (x);

  if (!simd_map_input (x, &source, error))
    return FALSE;

  return reduce (t->loops->max, find_largest_partial, source.data, NULL,
                 coheriq_kernels_array_get_n_elements (x), t->size, result, &(double){ 0 }, error);
}

void
simd_install_reduction (CoheriqKernelsDomainClass *klass)
{
  klass->sum = simd_sum;
  klass->dot = simd_dot;
  klass->max = simd_max;
}
