/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "job.h"
#include "meeting.h"
#include "watchdog.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

Job job;

static gboolean has_joined;
static gboolean has_left;
static gboolean owns_mpi;
static gboolean is_forked;
static gboolean is_bound_to_thread;
static int is_busy;
static int exit_status;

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
  MPI_Abort (MPI_COMM_WORLD, exit_status != 0 ? exit_status : EXIT_FAILURE);
  _Exit (EXIT_FAILURE);
}

/* MPI_Finalize () begins by deleting the attributes of MPI_COMM_SELF, whoever calls it. Leaving is
 * a meeting like any other, so ranks that are waiting for this one in a kernel find out. */
static int
say_goodbye (MPI_Comm self, int key, void *value, void *data)
{
  g_autofree char *text = exit_status == 0
                              ? g_strdup (_ ("exiting"))
                              : g_strdup_printf (_ ("exiting with status %d"), exit_status);

  if (job.size > 1)
    {
      if (g_atomic_int_get (&is_busy))
        job_stop (_ ("it is exiting in the middle of a kernel"));

      meet_at_exit (text, exit_status != 0);
    }

  has_left = TRUE;
  return MPI_Comm_free (&job.comm);
}

static void
handle_exit (int status, void *data)
{
  if (is_forked || has_left)
    return;

  exit_status = status & 0xff;
  if (owns_mpi)
    MPI_Finalize ();
}

#ifndef HAVE_ON_EXIT
static void
handle_exit_without_status (void)
{
  handle_exit (0, NULL);
}
#endif

static void
handle_fork (void)
{
  is_forked = TRUE;
}

/* The code is not one of those that hand a call on: no rank may go on alone. */
static gboolean
refuse (const char *call, const char *reason, GError **error)
{
  if (call != NULL)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE, "%s: %s", call, reason);
  else
    g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE, reason);

  return FALSE;
}

static gboolean
check_alive (const char *call, GError **error)
{
  int is_finalized;

  if (is_forked)
    return refuse (call, _ ("a forked child is not a rank of the MPI job; use its parent"), error);

  MPI_Finalized (&is_finalized);
  if (is_finalized || has_left)
    return refuse (call, _ ("MPI has been finalized, and cannot start again"), error);

  return TRUE;
}

/* Starts nothing. */
gboolean
job_check_joinable (GError **error)
{
  return check_alive (NULL, error);
}

static gboolean
wants_checking (void)
{
  const char *value = secure_getenv ("COHERIQ_MPI_CHECK");

  return value != NULL && *value != '\0' && !g_str_equal (value, "0");
}

/* Collective. MPI cannot start twice, so the process stays in the job until MPI is finalized, even
 * if this activation fails. */
gboolean
job_join (GError **error)
{
  g_autoptr (Watchdog) watchdog = NULL;
  int is_initialized;
  int thread_level;
  int key;

  if (!job_check_joinable (error))
    return FALSE;
  if (has_joined)
    return TRUE;

  watchdog = watchdog_start (error);
  if (watchdog == NULL)
    return FALSE;

  MPI_Initialized (&is_initialized);
  owns_mpi = !is_initialized;
  if (owns_mpi && MPI_Init_thread (NULL, NULL, MPI_THREAD_SERIALIZED, &thread_level) != MPI_SUCCESS)
    return refuse (NULL, _ ("MPI could not be initialized"), error);

  MPI_Query_thread (&thread_level);
  is_bound_to_thread = thread_level < MPI_THREAD_SERIALIZED;

  if (MPI_Comm_dup (MPI_COMM_WORLD, &job.comm) != MPI_SUCCESS)
    job_stop (_ ("MPI has no communicator to spare"));
  MPI_Comm_set_errhandler (job.comm, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank (job.comm, &job.rank);
  MPI_Comm_size (job.comm, &job.size);

  job.is_checking = wants_checking ();
  MPI_Allreduce (MPI_IN_PLACE, &job.is_checking, 1, MPI_INT, MPI_LOR, job.comm);

  MPI_Comm_create_keyval (MPI_COMM_NULL_COPY_FN, say_goodbye, &key, NULL);
  MPI_Comm_set_attr (MPI_COMM_SELF, key, NULL);
  pthread_atfork (NULL, NULL, handle_fork);
#ifdef HAVE_ON_EXIT
  on_exit (handle_exit, NULL);
#else
  atexit (handle_exit_without_status);
#endif

  has_joined = TRUE;
  return TRUE;
}

/* Begins a collective call. A job of one rank sends nothing, so none of the limits apply to it. */
gboolean
job_enter (const char *call, GError **error)
{
  int may_call = TRUE;

  if (job.size == 1)
    return TRUE;

  if (G_UNLIKELY (is_forked || has_left))
    return check_alive (call, error);

  if (is_bound_to_thread)
    MPI_Is_thread_main (&may_call);
  if (!may_call)
    return refuse (call,
                   _ ("MPI was initialized for its main thread alone; call from that thread, or "
                      "ask for MPI_THREAD_SERIALIZED"),
                   error);

  if (!g_atomic_int_compare_and_exchange (&is_busy, FALSE, TRUE))
    job_stop (_ ("%s was called while another thread was in a collective call; under “mpi”, "
                 "threads must take turns"),
              call);

  job.n_calls++;
  return TRUE;
}

void
job_leave (void)
{
  g_atomic_int_set (&is_busy, FALSE);
}
