/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shares independent rows out among threads, each with scratch space of its own. A cancelled call
 * stops between two batches of rows. */

#include "rows.h"

#include "memory.h"

#include <stdlib.h>

/* A thread is worth waking for about this many points. */
#define THREAD_COST 16384

/* Rows go out in this many batches for each thread, so that a slow thread holds up little. */
#define BATCHES 16
/* A batch has at most this many points, some milliseconds of work, or else one row. */
#define BATCH_COST ((gsize) 1 << 20)

#define SMALL_SCRATCH 8192

/* Asking for room takes two system calls, which is too slow for a transform that needs less. */
#define UNCHECKED_FFTW_SIZE ((guint64) 256 * 1024)

typedef struct
{
  const Rows *rows;
  guint8 *scratch;
  GCancellable *cancellable;
  gsize batch;
  gsize next;
} Sharing;

guint
rows_count_threads (CoheriqKernelsScheduler *scheduler, gsize n_rows, gsize row_cost)
{
  gsize worth = n_rows / (THREAD_COST / row_cost + 1);
  guint n_threads;
  guint limit;

  if (worth < 2)
    return 1;

  n_threads = coheriq_kernels_scheduler_get_n_threads (scheduler);
  limit = coheriq_kernels_get_thread_limit ();
  return (guint) MIN (worth, MIN (n_threads, limit));
}

/* There is one task for each thread, so scratch space is needed only for as many as are used. */
static void
work (gsize task, guint thread, gpointer user_data)
{
  Sharing *run = user_data;
  const Rows *rows = run->rows;
  gsize begin;

  while ((begin = __atomic_fetch_add (&run->next, run->batch, __ATOMIC_RELAXED)) < rows->n_rows &&
         !g_cancellable_is_cancelled (run->cancellable))
    rows->func (rows->job, begin, MIN (begin + run->batch, rows->n_rows),
                run->scratch + task * rows->scratch_size);
}

/* Takes the memory for @n_threads. */
static gboolean
prepare (Sharing *run, guint n_threads, Reservation *reservation, GError **error)
{
  const Rows *rows = run->rows;
  guint64 fftw_size = n_threads * rows->fftw_size;

  run->scratch = scratch_new (n_threads, rows->scratch_size, error);
  if (run->scratch != NULL && fftw_size > UNCHECKED_FFTW_SIZE &&
      !reservation_take (reservation, fftw_size, MAX (n_threads, rows->threads_per_row), error))
    g_clear_pointer (&run->scratch, free);

  return run->scratch != NULL;
}

G_NO_INLINE static gboolean
run_long (const Rows *self, CoheriqKernelsScheduler *scheduler, GError **error)
{
  g_auto (Reservation) reservation = 0;
  Sharing run = { self, .cancellable = g_cancellable_get_current () };
  guint n_threads = self->n_threads;

  /* Fewer threads need less memory. */
  while (!prepare (&run, n_threads, &reservation, n_threads == 1 ? error : NULL))
    if ((n_threads /= 2) == 0)
      return FALSE;

  run.batch = MIN (n_threads > 1 ? self->n_rows / n_threads / BATCHES : self->n_rows,
                   BATCH_COST / self->row_cost) +
              1;
  if (n_threads > 1)
    coheriq_kernels_scheduler_run (scheduler, n_threads, work, &run);
  else
    work (0, 0, &run);

  free (run.scratch);
  return !g_cancellable_set_error_if_cancelled (run.cancellable, error);
}

gboolean
rows_run (const Rows *self, CoheriqKernelsScheduler *scheduler, GError **error)
{
  _Alignas(64) guint8 small[SMALL_SCRATCH];
  guint8 *scratch = small;

  if (self->n_threads > 1 || self->n_rows * self->row_cost > BATCH_COST / 4 ||
      self->fftw_size > UNCHECKED_FFTW_SIZE)
    return run_long (self, scheduler, error);

  if (self->scratch_size > SMALL_SCRATCH &&
      (scratch = scratch_new (1, self->scratch_size, error)) == NULL)
    return FALSE;

  self->func (self->job, 0, self->n_rows, scratch);

  if (scratch != small)
    free (scratch);
  return TRUE;
}
