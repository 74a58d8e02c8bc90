/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shares independent rows out among threads, each with scratch space of its own. */

#include "team.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

/* A thread is worth waking for about this many points. */
#define THREAD_COST 16384

/* Rows go out in this many batches for each thread, so that a slow thread holds up little. */
#define BATCHES 16

#define SMALL_SCRATCH 8192

typedef struct
{
  TeamFunc func;
  gconstpointer job;
  guint8 *scratch;
  gsize scratch_size;
  gsize n_rows;
  gsize batch;
  gsize next;
} Team;

/* The memory is aligned to a cache line, and free() takes it back. */
gpointer
scratch_new (gsize n_blocks, gsize block_size, GError **error)
{
  gpointer memory;
  gsize size;

  if (g_size_checked_mul (&size, n_blocks, block_size) &&
      posix_memalign (&memory, 64, MAX (size, 1)) == 0)
    return memory;

  g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY,
               _ ("There is not enough memory for a transform’s scratch space"));
  return NULL;
}

/* @row_cost is about the length of a transform that takes as long as a row does. */
guint
team_count_threads (CoheriqKernelsScheduler *scheduler, gsize n_rows, gsize row_cost)
{
  gsize worth = n_rows / (THREAD_COST / row_cost + 1);

  return worth < 2 ? 1 : (guint) MIN (worth, coheriq_kernels_scheduler_get_n_threads (scheduler));
}

/* A task is a member of the team, so scratch space is needed only for as many as there are. */
static void
work (gsize task, guint thread, gpointer user_data)
{
  Team *team = user_data;
  gsize begin;

  while ((begin = __atomic_fetch_add (&team->next, team->batch, __ATOMIC_RELAXED)) < team->n_rows)
    team->func (team->job, begin, MIN (begin + team->batch, team->n_rows),
                team->scratch + task * team->scratch_size);
}

/* @scratch_size is a whole number of cache lines. */
gboolean
team_run (CoheriqKernelsScheduler *scheduler,
          guint n_threads,
          gsize n_rows,
          gsize scratch_size,
          TeamFunc func,
          gconstpointer job,
          GError **error)
{
  Team team = { func, job, NULL, scratch_size, n_rows };

  if (n_threads == 1 && scratch_size <= SMALL_SCRATCH)
    {
      _Alignas(64) guint8 scratch[SMALL_SCRATCH];

      func (job, 0, n_rows, scratch);
      return TRUE;
    }

  team.scratch = scratch_new (n_threads, scratch_size, error);
  if (team.scratch == NULL)
    return FALSE;

  team.batch = n_rows / n_threads / BATCHES + 1;
  if (n_threads > 1)
    coheriq_kernels_scheduler_run (scheduler, n_threads, work, &team);
  else
    func (job, 0, n_rows, team.scratch);

  free (team.scratch);
  return TRUE;
}
