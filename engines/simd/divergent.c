/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels.h"

#define COORDINATE_WORK 32
/* Nearly every point has left the ball by then. */
#define USUAL_DIMS 8

typedef struct
{
  const SimdLoops *loops;
  guint64 first;
  guint dims;
  guint64 seed;
  SimdSplit split;
  guint64 *partials;
} BallJob;

static void
ball_task (gsize task, guint thread, gpointer data)
{
  const BallJob *job = data;

  job->partials[task] = job->loops->ball_hits (
      job->first + simd_split_get_begin (&job->split, task),
      job->first + simd_split_get_end (&job->split, task), job->dims, job->seed);
}

G_NO_INLINE static guint64
count_many (BallJob job)
{
  guint64 partials[SIMD_MAX_TASKS];
  guint64 hits = 0;

  job.partials = partials;
  simd_split_run (&job.split, ball_task, &job);
  for (gsize i = 0; i < job.split.n_tasks; i++)
    hits += partials[i];

  return hits;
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

  if (simd_is_small (n, work))
    *hits = loops->ball_hits (first, first + n, dims, seed);
  else
    *hits = count_many ((BallJob){ loops, first, dims, seed, simd_split (n, work) });

  return TRUE;
}

void
simd_install_divergent (CoheriqKernelsDomainClass *klass)
{
  klass->ball_hits = simd_ball_hits;
}
