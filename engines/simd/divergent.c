/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels.h"

#define COORDINATE_WORK 32
/* Nearly every point has left the ball by then. */
#define USUAL_DIMS 8
/* Some milliseconds of work, between two looks at the cancellable. */
#define STEP_POINTS ((guint64) 1 << 20)

typedef struct
{
  const SimdLoops *loops;
  guint64 first;
  guint dims;
  guint64 seed;
  SimdSplit split;
  GCancellable *cancellable;
  guint64 *partials;
} BallJob;

static void
ball_task (gsize task, guint thread, gpointer data)
{
  const BallJob *job = data;
  guint64 begin = job->first + simd_split_get_begin (&job->split, task);
  guint64 end = job->first + simd_split_get_end (&job->split, task);
  guint64 hits = 0;

  do
    hits += job->loops->ball_hits (begin, MIN (begin + STEP_POINTS, end), job->dims, job->seed);
  while ((begin += STEP_POINTS) < end && !g_cancellable_is_cancelled (job->cancellable));

  job->partials[task] = hits;
}

G_NO_INLINE static gboolean
count_many (BallJob job, guint64 *hits, GError **error)
{
  guint64 partials[SIMD_MAX_TASKS];

  job.cancellable = g_cancellable_get_current ();
  job.partials = partials;
  if (!simd_split_run (&job.split, ball_task, &job, job.cancellable, error))
    return FALSE;

  *hits = 0;
  for (gsize i = 0; i < job.split.n_tasks; i++)
    *hits += partials[i];

  return TRUE;
}

static gboolean
simd_ball_hits (CoheriqKernelsDomain *self,
                guint64 first,
                guint64 n,
                guint dims,
                guint64 seed,
                guint64 *hits,
                GError **error)
{
  const SimdLoops *loops = simd_types[COHERIQ_KERNELS_DTYPE_FLOAT64].loops;
  guint work = COORDINATE_WORK * MIN (dims, USUAL_DIMS);

  if (!simd_is_small (n, work))
    return count_many ((BallJob){ loops, first, dims, seed, simd_split (n, work) }, hits, error);

  *hits = loops->ball_hits (first, first + n, dims, seed);
  return TRUE;
}

void
simd_install_divergent (CoheriqKernelsDomainClass *klass)
{
  klass->ball_hits = simd_ball_hits;
}
