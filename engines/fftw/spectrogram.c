/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One frame at a time is windowed, transformed, squared and summed into bands, in scratch space
 * that stays in the cache. Memory sees the signal read once and the output written once. */

#include "bank.h"
#include "powers.h"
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

/* The next frame's new samples arrive while this one is transformed. */
static inline void
prefetch (const Real *x, gsize n)
{
  for (gsize i = 0; i < n; i += whole_lines (1))
    __builtin_prefetch (x + i, 0, 2);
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
  gsize n_fresh = MIN (self->hop, self->width);
  Real *frame = scratch;
  Real *terms = frame + part_length (self);

  for (gsize i = begin; i < end; i++)
    {
      const Real *x = (const Real *) self->x + i * self->hop;
      Real *out = (Real *) self->out + i * self->n_columns;

      apply_window (x, self->window, frame, self->width);
      if (i + 1 < end)
        prefetch (x + self->hop + self->width - n_fresh, n_fresh);

      powers_take (job->plan, frame, terms, self->bank != NULL ? frame : out);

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
  g_autoptr (Plan) plan = powers_get_plan (self->width, error);
  g_auto (Bank) bank = { 0 };
  guint n_threads;

  if (plan == NULL || (self->bank != NULL && !bank_init (&bank, self->bank, self->width / 2 + 1,
                                                         self->n_columns, self->n_frames, error)))
    return FALSE;

  n_threads = team_count_threads (scheduler, self->n_frames,
                                  self->width + bank.n_weights / WEIGHTS_PER_POINT);

  return team_run (scheduler, n_threads, self->n_frames, 2 * part_length (self) * sizeof (Real),
                   do_frames, &(Job){ self, plan, &bank }, error);
}
