/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lifetime.h"
#include "handshake.h"
#include "init-thread.h"
#include "watchdog.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <stdlib.h>

/* MPI_Finalize () begins by deleting the attributes of MPI_COMM_SELF, whoever calls it. Leaving is
 * a handshake like any other, so ranks that are waiting for this one in a kernel find out. */
static int
handle_finalize (MPI_Comm self, int key, void *value, void *data)
{
  g_autofree char *text = job.exit_status == 0
                              ? g_strdup (_ ("exiting"))
                              : g_strdup_printf (_ ("exiting with status %d"), job.exit_status);

  if (job.size > 1)
    {
      if (g_atomic_int_get (&job.is_busy))
        job_stop (_ ("it is exiting in the middle of a kernel"));

      handshake_at_exit (text, job.exit_status != 0);
    }

  job.has_left = TRUE;
  return MPI_Comm_free (&job.comm);
}

static void
handle_exit (int status, void *data)
{
  if (job.is_forked)
    return;

  job.exit_status = status & 0xff;
  init_thread_finalize ();
}

#ifndef HAVE_ON_EXIT
static void
handle_exit_without_status (void)
{
  handle_exit (job.exit_status, NULL);
}
#endif

static void
handle_fork (void)
{
  job.is_forked = TRUE;
}

static Checking
agree_on_checking (void)
{
  const char *value = secure_getenv ("COHERIQ_MPI_CHECK");
  int checking = CHECK_SAMPLES;

  if (value != NULL && *value != '\0')
    checking = g_str_equal (value, "0") ? CHECK_NOTHING : CHECK_ALL;

  MPI_Allreduce (MPI_IN_PLACE, &checking, 1, MPI_INT, MPI_MAX, job.comm);
  return (Checking) checking;
}

/* Collective. MPI cannot start twice, so the process stays in the job until MPI is finalized, even
 * if this activation fails. */
gboolean
lifetime_begin (GError **error)
{
  static gboolean has_begun;
  g_autoptr (Watchdog) watchdog = NULL;
  int is_initialized;
  int thread_level;
  int key;

  if (!job_check_alive (NULL, error))
    return FALSE;
  if (has_begun)
    return TRUE;

  watchdog = watchdog_start (error);
  if (watchdog == NULL)
    return FALSE;

  MPI_Initialized (&is_initialized);
  if (!is_initialized && !init_thread_start (error))
    return FALSE;

  MPI_Query_thread (&thread_level);
  job.is_bound_to_thread = thread_level < MPI_THREAD_SERIALIZED;

  if (MPI_Comm_dup (MPI_COMM_WORLD, &job.comm) != MPI_SUCCESS)
    job_stop (_ ("MPI has no communicator to spare"));
  MPI_Comm_set_errhandler (job.comm, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank (job.comm, &job.rank);
  MPI_Comm_size (job.comm, &job.size);
  job.checking = agree_on_checking ();

  MPI_Comm_create_keyval (MPI_COMM_NULL_COPY_FN, handle_finalize, &key, NULL);
  MPI_Comm_set_attr (MPI_COMM_SELF, key, NULL);
  pthread_atfork (NULL, NULL, handle_fork);
#ifdef HAVE_ON_EXIT
  on_exit (handle_exit, NULL);
#else
  atexit (handle_exit_without_status);
#endif

  has_begun = TRUE;
  return TRUE;
}
