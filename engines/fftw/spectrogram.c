/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One frame at a time is windowed, transformed, squared and summed into bands, in scratch space
 * that stays in the cache. Memory sees the signal read once and the output written once. */

#include "bank.h"
#include "plan.h"
#include "team.h"

/* A weight of the bank takes about this fraction of the time of a point of a transform. */
#define WEIGHTS_PER_POINT 8

typedef struct
{
  const Spectrogram *spectrogram;
  const Plan *plan;
  const Bank *bank;
} Job;

static void
apply_window (const Real *x, const Real *window, Real *out, gsize n)
{
  gsize i = 0;

#pragma GCC unroll 4
  for (; i + LANES <= n; i += LANES)
    *(Vector *) (out + i) = *(const Vector *) (x + i) * *(const Vector *) (window + i);
  for (; i < n; i++)
    out[i] = x[i] * window[i];
}

static void
take_powers (const Real *terms, Real *out, gsize n)
{
  gsize i = 0;

#pragma GCC unroll 2
  for (; i + LANES <= n; i += LANES)
    {
      const Vector *parts = (const Vector *) (terms + 2 * i);
      Vector a = parts[0] * parts[0];
      Vector b = parts[1] * parts[1];

#if PRECISION == 32
      *(Vector *) (out + i) =
          (Vector){ a[0], a[2], b[0], b[2] } + (Vector){ a[1], a[3], b[1], b[3] };
#else
      *(Vector *) (out + i) = (Vector){ a[0], b[0] } + (Vector){ a[1], b[1] };
#endif
    }
  for (; i < n; i++)
    out[i] = terms[2 * i] * terms[2 * i] + terms[2 * i + 1] * terms[2 * i + 1];
}

/* Scratch space has two parts of this size: one for a frame and then its powers, one for its terms.
 */
static gsize
part_length (const Spectrogram *self)
{
  return whole_lines (self->width + 2 * LANES);
}

static void
do_frames (gconstpointer data, gsize begin, gsize end, gpointer scratch)
{
  const Job *job = data;
  const Spectrogram *self = job->spectrogram;
  gsize n_bins = self->width / 2 + 1;
  Real *frame = scratch;
  Real *terms = frame + part_length (self);

  for (gsize i = begin; i < end; i++)
    {
      Real *out = (Real *) self->out + i * self->n_columns;

      apply_window ((const Real *) self->x + i * self->hop, self->window, frame, self->width);
      plan_execute (job->plan, frame, terms);
      take_powers (terms, self->bank != NULL ? frame : out, n_bins);

      if (self->bank != NULL)
        {
          memset (frame + n_bins, 0, sizeof (Vector));
          bank_apply (job->bank, frame, out);
        }
    }
}

gboolean
TYPED (spectrogram_run) (const Spectrogram *self,
                         CoheriqKernelsScheduler *scheduler,
                         GError **error)
{
  g_autoptr (Plan) plan = plan_get (&(Problem){ self->width, TRUE, FALSE, 1 }, error);
  g_auto (Bank) bank = { 0 };
  guint n_threads;

  if (plan == NULL || (self->bank != NULL &&
                       !bank_init (&bank, self->bank, self->width / 2 + 1, self->n_columns, error)))
    return FALSE;

  n_threads = team_count_threads (scheduler, self->n_frames,
                                  self->width + bank.n_weights / WEIGHTS_PER_POINT);

  return team_run (scheduler, n_threads, self->n_frames, 2 * part_length (self) * sizeof (Real),
                   do_frames, &(Job){ self, plan, &bank }, error);
}
