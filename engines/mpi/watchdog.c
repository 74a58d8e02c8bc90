/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "watchdog.h"

#include <coheriq/coheriq.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <stdlib.h>

#define VARIABLE "COHERIQ_MPI_JOIN_TIMEOUT"
#define DEFAULT_SECONDS 120

struct _Watchdog
{
  guint64 seconds;
  GAsyncQueue *stop;
  GThread *thread;
};

static gpointer
watch (gpointer data)
{
  Watchdog *self = data;

  if (g_async_queue_timeout_pop (self->stop, self->seconds * G_USEC_PER_SEC) != NULL)
    return NULL;

  /* MPI cannot be called from here. A launcher ends the job when a rank fails. */
  g_printerr (_ ("coheriq: not all ranks have enabled the engine “mpi” within %u s. One may have "
                 "exited; if it only needs longer, raise %s\n"),
              (guint) self->seconds, VARIABLE);
  (void) fflush (NULL);
  _Exit (EXIT_FAILURE);
}

Watchdog *
watchdog_start (GError **error)
{
  const char *text = secure_getenv (VARIABLE);
  Watchdog watchdog = { DEFAULT_SECONDS };
  g_autoptr (GError) cause = NULL;
  Watchdog *self;

  if (text != NULL && *text != '\0' &&
      !g_ascii_string_to_unsigned (text, 10, 1, G_MAXINT, &watchdog.seconds, NULL))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                   _ ("%s must be a whole number of seconds, at least 1"), VARIABLE);
      return NULL;
    }

  self = g_memdup2 (&watchdog, sizeof watchdog);
  self->stop = g_async_queue_new ();
  self->thread = g_thread_try_new ("coheriq-mpi", watch, self, &cause);
  if (self->thread != NULL)
    return self;

  g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE, cause->message);
  g_async_queue_unref (self->stop);
  g_free (self);
  return NULL;
}

void
watchdog_stop (Watchdog *self)
{
  g_async_queue_push (self->stop, self);
  g_thread_join (self->thread);
  g_async_queue_unref (self->stop);
  g_free (self);
}
