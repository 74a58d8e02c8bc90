/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* How a call is cut into tasks. The cuts depend on the problem alone, and partial results are
 * combined in order, so the thread count changes no result. */

#include "loops.h"
#include "pool.h"

#include <math.h>

/* Work is counted in bytes that a core could move through its cache in the same time. */
#define SIMD_TASK_WORK ((guint64) 128 * 1024)
/* A thread is worth waking for this much. */
#define SIMD_THREAD_WORK (2 * SIMD_TASK_WORK)
/* Few enough for partial results to fit on the stack. */
#define SIMD_MAX_TASKS 1024

typedef struct
{
  guint64 n;
  guint64 grain;
  gsize n_tasks;
  gsize max_threads;
} SimdSplit;

/* Whether @n items of @work each are best done at once by the caller. */
static inline gboolean
simd_is_small (guint64 n, guint work)
{
  return n < 2 * SIMD_THREAD_WORK && n * work < 2 * SIMD_THREAD_WORK;
}

/* Tasks start at multiples of 64 items, which keeps them on the cache lines of an aligned array. */
static inline SimdSplit
simd_split (guint64 n, guint work)
{
  guint64 grain = (MAX (SIMD_TASK_WORK / work, n / SIMD_MAX_TASKS) / 64 + 1) * 64;

  return (SimdSplit){ n, grain, (gsize) ((n + grain - 1) / grain),
                      (gsize) MIN (n / (SIMD_THREAD_WORK / work), SIMD_MAX_TASKS) };
}

static inline guint64
simd_split_get_begin (const SimdSplit *self, gsize task)
{
  return task * self->grain;
}

static inline guint64
simd_split_get_end (const SimdSplit *self, gsize task)
{
  return MIN ((task + 1) * self->grain, self->n);
}

/* Fails if the call is cancelled, and some tasks may then not have run. One that can take longer
 * than 0.1 s looks at @cancellable itself. */
static inline gboolean
simd_split_run (const SimdSplit *self,
                CoheriqKernelsTaskFunc func,
                gpointer data,
                GCancellable *cancellable,
                GError **error)
{
  simd_pool_run (self->n_tasks, self->max_threads, func, data, cancellable);

  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

/* A compensated sum of the tasks' partial results. */
typedef struct
{
  SimdNumber sum;
  SimdNumber lost;
} SimdTotal;

static inline void
simd_add_compensated (double *sum, double *lost, double term)
{
  double corrected = term + *lost;
  double before = *sum;

  *sum += corrected;
  *lost = isfinite (*sum) ? corrected - (*sum - before) : 0;
}

static inline void
simd_total_add (SimdTotal *self, SimdNumber term)
{
  simd_add_compensated (&self->sum.re, &self->lost.re, term.re);
  simd_add_compensated (&self->sum.im, &self->lost.im, term.im);
}
