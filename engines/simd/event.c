/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "event.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>

enum
{
  CLEAR,
  SIGNALLED,
  ASLEEP,
};

void
simd_event_init (SimdEvent *self)
{
  atomic_init (&self->state, CLEAR);
  sem_init (&self->sleep, 0, 0);
}

void
simd_event_signal (SimdEvent *self)
{
  if (atomic_exchange (&self->state, SIGNALLED) == ASLEEP)
    sem_post (&self->sleep);
}

static gboolean
spin (SimdEvent *self)
{
  gint64 deadline = g_get_monotonic_time () + SIMD_SPIN_MICROSECONDS;

  do
    {
      for (int i = 0; i < 256; i++)
        {
          if (atomic_load_explicit (&self->state, memory_order_relaxed) == SIGNALLED)
            return TRUE;
          simd_relax ();
        }

      /* The thread that will signal may be waiting for this very CPU. */
      sched_yield ();
    }
  while (g_get_monotonic_time () < deadline);

  return FALSE;
}

void
simd_event_wait (SimdEvent *self)
{
  int expected = CLEAR;

  if (!spin (self) && atomic_compare_exchange_strong (&self->state, &expected, ASLEEP))
    {
      int cancel_state;

      /* A caller cancelled here would leave the workers a job on a stack that is gone. */
      pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
      while (sem_wait (&self->sleep) != 0 && errno == EINTR)
        continue;
      pthread_setcancelstate (cancel_state, NULL);
    }

  atomic_exchange (&self->state, CLEAR);
}
