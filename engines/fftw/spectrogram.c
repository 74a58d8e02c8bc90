/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One frame at a time is windowed, transformed, squared and summed into bands, in scratch space
 * that stays in the cache. Memory sees the signal read once and the output written once. */

#include "frame.h"
#include "plan.h"
#include "rows.h"

/* A weight of the bank takes about this fraction of the time of a point of a transform. */
#define WEIGHTS_PER_POINT 8

typedef struct
{
  const Spectrogram *spectrogram;
  const Plan *plan;
  const Bank *bank;
  const FrameLoops *loops;
} Job;

/* The next frame's new samples arrive while this one is transformed. */
static inline void
prefetch (const Real *x, gsize n)
{
  for (gsize i = 0; i < n; i += whole_lines (1))
    __builtin_prefetch (x + i, 0, 2);
}

/* Scratch space is two parts of this size: for a frame and then its powers, and for its terms. */
static gsize
part_length (const Spectrogram *self)
{
  return whole_lines (self->width + 2 * BANK_STEP);
}

/* @terms is aligned scratch space for the half spectrum. @out may be @frame. */
static void
take_powers (const Job *job, const Real *frame, Real *terms, Real *out)
{
  const Plan *plan = job->plan;

  plan_execute (plan, frame, terms);

  if (plan->problem.kind == KIND_PAIRED)
    job->loops->part_and_square (terms, plan->roots, out, plan->problem.n);
  else
    for (gsize k = 0; k <= plan->problem.n / 2; k++)
      out[k] = terms[2 * k] * terms[2 * k] + terms[2 * k + 1] * terms[2 * k + 1];
}

static void
do_frames (gconstpointer data, gsize begin, gsize end, gpointer scratch)
{
  const Job *job = data;
  const Spectrogram *self = job->spectrogram;
  gsize n_bins = self->width / 2 + 1;
  gsize n_fresh = MIN (self->hop, self->width);
  Real *frame = scratch;
  Real *terms = frame + part_length (self);

  for (gsize i = begin; i < end; i++)
    {
      const Real *x = (const Real *) self->x + i * self->hop;
      Real *out = (Real *) self->out + i * self->n_columns;

      job->loops->apply_window (x, self->window, frame, self->width);
      if (i + 1 < end)
        prefetch (x + self->hop + self->width - n_fresh, n_fresh);

      take_powers (job, frame, terms, self->bank != NULL ? frame : out);

      if (self->bank != NULL)
        {
          memset (frame + n_bins, 0, BANK_STEP * sizeof (Real));
          job->loops->apply_bank (job->bank, frame, out);
        }
    }
}

static Plan *
get_plan (gsize width, GError **error)
{
  if (width % 2 == 0)
    return plan_get (&(Problem){ width / 2, KIND_PAIRED, FALSE, 1 }, error);

  return plan_get (&(Problem){ width, KIND_REAL, FALSE, 1 }, error);
}

static const FrameLoops *
get_loops (const Spectrogram *self)
{
#ifdef HAVE_AVX2
  if (self->may_use_avx2)
    return &TYPED (frame_loops_avx2);
#endif

  return &TYPED (frame_loops_baseline);
}

gboolean
TYPED (spectrogram_run) (const Spectrogram *self,
                         CoheriqKernelsScheduler *scheduler,
                         GError **error)
{
  g_autoptr (Plan) plan = get_plan (self->width, error);
  g_auto (Bank) bank = { 0 };
  gsize cost;

  if (plan == NULL || (self->bank != NULL && !bank_init (&bank, self->bank, self->width / 2 + 1,
                                                         self->n_columns, self->n_frames, error)))
    return FALSE;

  cost = self->width + bank.n_weights / WEIGHTS_PER_POINT;

  return rows_run (&(Rows){ do_frames, &(Job){ self, plan, &bank, get_loops (self) },
                            self->n_frames, cost,
                            rows_count_threads (scheduler, self->n_frames, cost),
                            2 * part_length (self) * sizeof (Real), plan->run_size },
                   scheduler, error);
}
