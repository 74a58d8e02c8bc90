/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-lock-private.h"

#include <pthread.h>

typedef struct _CoheriqVisitor
{
  CoheriqGate *awaited;
} CoheriqVisitor;

/* Not GMutex, whose futexes ThreadSanitizer cannot see. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t gate_opened = PTHREAD_COND_INITIALIZER;
static _Thread_local CoheriqVisitor this_thread;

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

/* So that a child never inherits the mutex from a thread that was only asking a question. */
__attribute__ ((constructor)) static void
guard_forks (void)
{
  pthread_atfork (coheriq_lock, coheriq_unlock, coheriq_unlock);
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

/* Waits until @gate is open, and takes it. Returns FALSE instead if its owner is this thread, or
 * waits for this thread. */
gboolean
coheriq_gate_enter (CoheriqGate *gate)
{
  gboolean entered;

  coheriq_lock ();

  while (gate->owner != NULL && !waits_for_this_thread (gate))
    {
      this_thread.awaited = gate;
      pthread_cond_wait (&gate_opened, &mutex);
      this_thread.awaited = NULL;
    }

  entered = gate->owner == NULL;
  if (entered)
    gate->owner = &this_thread;

  coheriq_unlock ();

  return entered;
}

void
coheriq_gate_leave (CoheriqGate *gate)
{
  coheriq_lock ();
  gate->owner = NULL;
  pthread_cond_broadcast (&gate_opened);
  coheriq_unlock ();
}
