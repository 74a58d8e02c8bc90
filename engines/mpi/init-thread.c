/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "init-thread.h"
#include "job.h"

#include <glib/gi18n-lib.h>
#include <semaphore.h>

static GThread *thread;
static gboolean is_usable;
static sem_t has_initialized;
static sem_t must_finalize;

static void
wait_for (sem_t *semaphore)
{
  while (sem_wait (semaphore) != 0)
    ;
}

static gpointer
run (gpointer unused)
{
  int level = MPI_THREAD_SINGLE;
  int status = MPI_Init_thread (NULL, NULL, MPI_THREAD_SERIALIZED, &level);
  int is_finalized;

  is_usable = status == MPI_SUCCESS && level >= MPI_THREAD_SERIALIZED;
  sem_post (&has_initialized);
  if (is_usable)
    wait_for (&must_finalize);

  MPI_Finalized (&is_finalized);
  if (status == MPI_SUCCESS && !is_finalized)
    MPI_Finalize ();

  return NULL;
}

gboolean
init_thread_start (GError **error)
{
  g_autoptr (GError) cause = NULL;

  sem_init (&has_initialized, 0, 0);
  sem_init (&must_finalize, 0, 0);

  thread = g_thread_try_new ("coheriq-mpi", run, NULL, &cause);
  if (thread == NULL)
    return job_refuse (NULL, cause->message, error);

  wait_for (&has_initialized);
  if (is_usable)
    return TRUE;

  init_thread_finalize ();
  return job_refuse (NULL, _ ("MPI could not be initialized with MPI_THREAD_SERIALIZED"), error);
}

void
init_thread_finalize (void)
{
  /* MPI_Abort () may call exit () on this very thread. */
  if (thread == NULL || thread == g_thread_self ())
    return;

  sem_post (&must_finalize);
  g_thread_join (g_steal_pointer (&thread));
}
