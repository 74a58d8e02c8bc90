/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-error.h"
#include "coheriq-lock-private.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>

#define FORKED_MESSAGE                                                                            \
  N_ ("This process was forked while another thread was setting up a domain or an engine, so it " \
      "can use only the domains that were settled by then. Settle each domain before starting "   \
      "threads, or start a new program instead of forking")

typedef struct _CoheriqVisitor
{
  CoheriqGate *awaited;
  guint setup_depth;
} CoheriqVisitor;

/* Not GMutex, whose futexes ThreadSanitizer cannot see. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t gate_opened = PTHREAD_COND_INITIALIZER;
static _Thread_local CoheriqVisitor this_thread;

/* Guarded by the mutex. */
static guint total_setup_depth;
static gboolean was_forked_in_setup;
static const char *forked_message;

void
coheriq_lock (void)
{
  pthread_mutex_lock (&mutex);
}

void
coheriq_unlock (void)
{
  pthread_mutex_unlock (&mutex);
}

/* Takes the mutex, and first gets ready what the child needs in order to give its error without
 * taking a lock of GLib's or gettext's. */
static void
before_fork (void)
{
  const char *translated;

  coheriq_lock ();
  if (was_forked_in_setup || total_setup_depth == this_thread.setup_depth)
    return;
  coheriq_unlock ();

  translated = _ (FORKED_MESSAGE);
  /* GLib before 2.76 takes a GError from a cache of this thread's, which this fills. */
  g_slice_free (GError, g_slice_new (GError));

  coheriq_lock ();
  forked_message = translated;
}

static void
after_fork_in_child (void)
{
  if (total_setup_depth > this_thread.setup_depth)
    was_forked_in_setup = TRUE;

  /* A broadcast could wait for the parent's waiting threads to wake. */
  pthread_cond_init (&gate_opened, NULL);
  coheriq_unlock ();
}

/* A fork takes the mutex, so that the child finds it free and the tables whole. It does not wait
 * for set-up to end, which may need the forking thread's own locks, such as Python's GIL. */
__attribute__ ((constructor)) static void
guard_forks (void)
{
  pthread_atfork (before_fork, coheriq_unlock, after_fork_in_child);
}

gboolean
coheriq_setup_begin (CoheriqSetup *setup, GError **error)
{
  coheriq_lock ();
  *setup = !was_forked_in_setup;
  if (*setup)
    {
      total_setup_depth++;
      this_thread.setup_depth++;
    }
  coheriq_unlock ();

  if (!*setup)
    g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_FORKED, forked_message);

  return *setup;
}

void
coheriq_setup_end (CoheriqSetup setup)
{
  coheriq_lock ();
  total_setup_depth--;
  this_thread.setup_depth--;
  coheriq_unlock ();
}

static gboolean
waits_for_this_thread (const CoheriqGate *gate)
{
  while (gate != NULL && gate->owner != NULL)
    {
      if (gate->owner == &this_thread)
        return TRUE;

      gate = gate->owner->awaited;
    }

  return FALSE;
}

static void
wake_waiters (GCancellable *cancellable, gpointer user_data)
{
  coheriq_lock ();
  pthread_cond_broadcast (&gate_opened);
  coheriq_unlock ();
}

/* Waits until @gate is open, and takes it. Returns FALSE instead if its owner is this thread, waits
 * for this thread or did not survive a fork, or if the wait is cancelled. */
gboolean
coheriq_gate_enter_cancellable (CoheriqGate *gate, GCancellable *cancellable)
{
  gulong handler = cancellable != NULL
                       ? g_cancellable_connect (cancellable, G_CALLBACK (wake_waiters), NULL, NULL)
                       : 0;
  gboolean entered;

  coheriq_lock ();

  while (gate->owner != NULL && !was_forked_in_setup && !waits_for_this_thread (gate) &&
         !g_cancellable_is_cancelled (cancellable))
    {
      this_thread.awaited = gate;
      pthread_cond_wait (&gate_opened, &mutex);
      this_thread.awaited = NULL;
    }

  entered = gate->owner == NULL;
  if (entered)
    gate->owner = &this_thread;

  coheriq_unlock ();
  g_cancellable_disconnect (cancellable, handler);

  return entered;
}

gboolean
coheriq_gate_enter (CoheriqGate *gate)
{
  return coheriq_gate_enter_cancellable (gate, NULL);
}

void
coheriq_gate_leave (CoheriqGate *gate)
{
  coheriq_lock ();
  gate->owner = NULL;
  pthread_cond_broadcast (&gate_opened);
  coheriq_unlock ();
}
