/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shares the frames of a call out among threads. For a mean, each signal is cut into segments that
 * depend on the problem alone, so the number of threads changes no result. */

#include "memory.h"
#include "plan.h"
#include "rows.h"

#include <stdlib.h>

/* A weight of the bank takes about this fraction of the time of a point of a transform. */
#define WEIGHTS_PER_POINT 8
/* Finding a bank's zeros takes about as long as applying the whole matrix this many times. */
#define MIN_BANK_USES 8
/* The lanes of a longer transform would not stay in the second cache. */
#define MAX_FRAME_IN_LANES 16384

#define MAX_SEGMENTS 256
#define MIN_SEGMENT_POINTS ((gsize) 1 << 16)

typedef struct
{
  Frames frames;
  FramesLoop loop;
  /* The frames that one of the threads' rows stands for: a group of lanes, or a segment. */
  gsize unit;
  /* For a mean: how many segments a signal has, and a row of totals for each. */
  gsize n_segments;
  double *totals;
} Job;

static void
do_frames (gconstpointer data, gsize begin, gsize end, gpointer scratch)
{
  const Job *job = data;
  const ShortTime *call = job->frames.call;

  job->loop (&job->frames, begin * job->unit,
             MIN (end * job->unit, call->n_signals * call->n_frames), NULL, scratch);
}

static void
do_segments (gconstpointer data, gsize begin, gsize end, gpointer scratch)
{
  const Job *job = data;
  const ShortTime *call = job->frames.call;

  for (gsize i = begin; i < end; i++)
    {
      gsize start = i / job->n_segments * call->n_frames;
      gsize first = i % job->n_segments * job->unit;
      double *totals = job->totals + i * call->n_columns;

      memset (totals, 0, call->n_columns * sizeof *totals);
      job->loop (&job->frames, start + first, start + MIN (first + job->unit, call->n_frames),
                 totals, scratch);
    }
}

static void
store_means (const Job *job)
{
  const ShortTime *call = job->frames.call;

  for (gsize i = 0; i < call->n_signals * call->n_columns; i++)
    {
      const double *totals = job->totals + i / call->n_columns * job->n_segments * call->n_columns;
      double total = 0;

      for (gsize segment = 0; segment < job->n_segments; segment++)
        total += totals[segment * call->n_columns + i % call->n_columns];
      ((Real *) call->out)[i] = (Real) (total / (double) call->n_frames);
    }
}

/* @rows are made for groups of frames, and become segments. */
static gboolean
run_mean (Job *job, Rows *rows, CoheriqKernelsScheduler *scheduler, GError **error)
{
  const ShortTime *call = job->frames.call;
  gsize n_groups = (call->n_frames - 1) / job->unit + 1;
  gsize length = MAX ((n_groups - 1) / MAX (MAX_SEGMENTS / call->n_signals, 1),
                      MIN_SEGMENT_POINTS / rows->row_cost) +
                 1;
  gboolean is_done;

  job->unit *= length;
  job->n_segments = (n_groups - 1) / length + 1;
  rows->func = do_segments;
  rows->n_rows = call->n_signals * job->n_segments;
  rows->row_cost *= MIN (length, n_groups);
  rows->n_threads = rows_count_threads (scheduler, rows->n_rows, rows->row_cost);

  job->totals = scratch_new (rows->n_rows, call->n_columns * sizeof (double), error);
  is_done = job->totals != NULL && rows_run (rows, scheduler, error);
  if (is_done)
    store_means (job);

  free (job->totals);
  return is_done;
}

gboolean
TYPED (short_time_run) (const ShortTime *self, CoheriqKernelsScheduler *scheduler, GError **error)
{
  gboolean is_mean = self->spectrum == COHERIQ_KERNELS_SPECTRUM_MEAN_POWER && self->n_frames > 1;
  gsize n_frames = self->n_signals * self->n_frames;
  gboolean uses_lanes = 2 * (is_mean ? self->n_frames : n_frames) > lane_loops->n_lanes &&
                        self->n <= MAX_FRAME_IN_LANES;
  g_autoptr (Plan) plan = plan_get (
      &(Problem){ self->n, uses_lanes ? METHOD_LANES : METHOD_FFTW, REAL_FORWARD, FALSE, 1 },
      error);
  g_auto (Bank) bank = { self->bank, self->n / 2 + 1, self->n_columns };
  Job job = { { self, &bank }, lane_loops->run_frames_singly, 1 };
  Rows rows = { do_frames, &job };
  gsize n_reals = 2 * whole_lines (self->n + 2) + self->n_columns;

  if (plan == NULL || (self->bank != NULL && (uses_lanes || n_frames >= MIN_BANK_USES) &&
                       !bank_find_runs (&bank, error)))
    return FALSE;

  job.frames.handle = plan->handle;
  if (uses_lanes)
    {
      job.frames.plan = plan->tables;
      job.loop = lane_loops->run_frames_in_lanes;
      job.unit = lane_loops->n_lanes;
      n_reals = lane_plan_get_scratch_size (plan->tables) / sizeof (Real) +
                (2 * self->n_columns + self->width + self->n / 2 + 1) * job.unit;
    }

  rows.scratch_size = whole_lines (n_reals) * sizeof (Real);
  rows.fftw_size = plan->run_size;
  rows.row_cost = job.unit * (self->n + bank.n_weights / WEIGHTS_PER_POINT);
  if (is_mean)
    return run_mean (&job, &rows, scheduler, error);

  rows.n_rows = (n_frames - 1) / job.unit + 1;
  rows.n_threads = rows_count_threads (scheduler, rows.n_rows, rows.row_cost);
  return rows_run (&rows, scheduler, error);
}
