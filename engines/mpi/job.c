/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "job.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <stdlib.h>

Job job;

/* Prints the cause, and ends every rank with a failure. */
void
job_stop (const char *format, ...)
{
  g_autofree char *cause = NULL;
  va_list arguments;

  va_start (arguments, format);
  cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_printerr (_ ("coheriq: rank %d stops the job: %s\n"), job.rank, cause);
  (void) fflush (NULL);
  MPI_Abort (MPI_COMM_WORLD, job.exit_status != 0 ? job.exit_status : EXIT_FAILURE);
  _Exit (EXIT_FAILURE);
}

/* The code is not one of those that hand a call on: no rank may go on alone. */
gboolean
job_refuse (const char *call, const char *reason, GError **error)
{
  if (call != NULL)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE, "%s: %s", call, reason);
  else
    g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE, reason);

  return FALSE;
}

gboolean
job_check_alive (const char *call, GError **error)
{
  int is_finalized;

  if (job.is_forked)
    return job_refuse (call, _ ("a forked child is not a rank of the MPI job; use its parent"),
                       error);

  MPI_Finalized (&is_finalized);
  if (is_finalized || job.has_left)
    return job_refuse (call, _ ("MPI has been finalized, and cannot start again"), error);

  return TRUE;
}

/* Begins a collective call. A job of one rank sends nothing, so none of the limits apply to it. */
gboolean
job_enter (const char *call, GError **error)
{
  int may_call = TRUE;

  if (job.size == 1)
    return TRUE;

  if (G_UNLIKELY (job.is_forked || job.has_left))
    return job_check_alive (call, error);

  if (job.is_bound_to_thread)
    MPI_Is_thread_main (&may_call);
  if (!may_call)
    return job_refuse (
        call,
        _ ("MPI was initialized for its main thread alone; call from that thread, or "
           "ask for MPI_THREAD_SERIALIZED"),
        error);

  if (!g_atomic_int_compare_and_exchange (&job.is_busy, FALSE, TRUE))
    job_stop (_ ("%s was called while another thread was in a collective call; under “mpi”, "
                 "threads must take turns"),
              call);

  job.n_calls++;
  return TRUE;
}

void
job_leave (void)
{
  g_atomic_int_set (&job.is_busy, FALSE);
}

/* Hides the thread's current cancellable from the engines after this one, since a rank that stopped
 * alone would leave the others waiting. Returns NULL if there is nothing to hide. */
CancellationMask *
job_mask_cancellation (void)
{
  GCancellable *mask;

  if (job.size == 1 || g_cancellable_get_current () == NULL)
    return NULL;

  mask = g_cancellable_new ();
  g_cancellable_push_current (mask);
  return mask;
}

void
job_unmask_cancellation (CancellationMask *mask)
{
  g_cancellable_pop_current (mask);
  g_object_unref (mask);
}
