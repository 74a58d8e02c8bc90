/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels.h"

#include <glib/gi18n-lib.h>

#define CACHE_LINE 64
/* Up to here the coordinates fit on the stack, and one thread is enough. */
#define FEW_POINTS 256
/* A task's points share each tile that they visit. */
#define MIN_TASK_POINTS 32
#define PAIR_WORK_PER_BYTE 2
/* About a millisecond of work, between two looks at the cancellable. */
#define STEP_PAIRS ((gsize) 1 << 22)

typedef struct
{
  const SimdLoops *loops;
  SimdPoints points;
  SimdSplit split;
  double *partials;
  GCancellable *cancellable;
} PairsJob;

static void
pairs_task (gsize task, guint thread, gpointer data)
{
  const PairsJob *job = data;
  /* Later points have more pairs. They go first, so that the threads end together. */
  gsize run = job->split.n_tasks - 1 - task;
  gsize begin = simd_split_get_begin (&job->split, run);
  gsize end = simd_split_get_end (&job->split, run);
  gsize step = (STEP_PAIRS / (end - begin) / SIMD_PAIRS_TILE + 1) * SIMD_PAIRS_TILE;
  gsize first = 0;
  double sum = 0;
  double lost = 0;

  do
    simd_add_compensated (
        &sum, &lost,
        job->loops->potential (&job->points, begin, end, first, MIN (first + step, end)));
  while ((first += step) < end && !g_cancellable_is_cancelled (job->cancellable));

  job->partials[run] = sum;
}

static double
add_few (const SimdType *type, const void *rows, const void *weights, gsize n)
{
  _Alignas(CACHE_LINE) double axes[3 * FEW_POINTS];
  SimdPoints points = { axes, FEW_POINTS, weights };

  type->loops->transpose_points (&points, rows, n);
  return type->loops->potential (&points, 0, n, 0, n);
}

G_NO_INLINE static gboolean
add_many (const SimdType *type,
          const void *rows,
          const void *weights,
          gsize n,
          double *result,
          GError **error)
{
  gsize stride = (n / CACHE_LINE + 1) * CACHE_LINE;
  g_autofree char *memory = g_try_malloc_n (3 * stride + CACHE_LINE, type->size);
  gsize grain = MAX (MIN_TASK_POINTS, n / SIMD_MAX_TASKS + 1);
  double work = 0.5 * (double) n * (double) n * PAIR_WORK_PER_BYTE * type->size;
  double partials[SIMD_MAX_TASKS];
  SimdTotal total = { 0 };
  PairsJob job = {
    type->loops,
    { NULL, stride, weights },
    { n, grain, (n - 1) / grain + 1, (gsize) MIN (work / SIMD_THREAD_WORK, SIMD_MAX_TASKS) },
    partials,
    g_cancellable_get_current (),
  };

  if (memory == NULL)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_FAILED,
                   _ ("Not enough memory for a copy of %zu points"), n);
      return FALSE;
    }

  job.points.axes = memory + -GPOINTER_TO_SIZE (memory) % CACHE_LINE;
  type->loops->transpose_points (&job.points, rows, n);
  if (!simd_split_run (&job.split, pairs_task, &job, job.cancellable, error))
    return FALSE;

  for (gsize i = 0; i < job.split.n_tasks; i++)
    simd_total_add (&total, (SimdNumber){ partials[i], 0 });

  *result = total.sum.re;
  return TRUE;
}

static gboolean
simd_potential (CoheriqKernelsDomain *self,
                CoheriqKernelsArray *points,
                CoheriqKernelsArray *weights,
                double *result,
                GError **error)
{
  g_auto (CoheriqKernelsMapping) rows = { 0 };
  g_auto (CoheriqKernelsMapping) charges = { 0 };
  const SimdType *t = simd_type_of (points);
  gsize n = coheriq_kernels_array_get_n_rows (points);

  if (!simd_map_input (points, &rows, error) ||
      (weights != NULL && !simd_map_input (weights, &charges, error)))
    return FALSE;

  if (n > FEW_POINTS)
    return add_many (t, rows.data, charges.data, n, result, error);

  *result = add_few (t, rows.data, charges.data, n);
  return TRUE;
}

void
simd_install_pairs (CoheriqKernelsDomainClass *klass)
{
  klass->potential = simd_potential;
}
