/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bell.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>

enum
{
  QUIET,
  RUNG,
  ASLEEP,
};

void
simd_bell_init (SimdBell *self)
{
  atomic_init (&self->state, QUIET);
  sem_init (&self->sleep, 0, 0);
}

void
simd_bell_ring (SimdBell *self)
{
  if (atomic_exchange (&self->state, RUNG) == ASLEEP)
    sem_post (&self->sleep);
}

static gboolean
watch (SimdBell *self)
{
  gint64 deadline = g_get_monotonic_time () + SIMD_WATCH_MICROSECONDS;

  do
    {
      for (int i = 0; i < 256; i++)
        {
          if (atomic_load_explicit (&self->state, memory_order_relaxed) == RUNG)
            return TRUE;
          simd_relax ();
        }

      /* The thread that will ring may be waiting for this very CPU. */
      sched_yield ();
    }
  while (g_get_monotonic_time () < deadline);

  return FALSE;
}

void
simd_bell_wait (SimdBell *self)
{
  int quiet = QUIET;

  if (!watch (self) && atomic_compare_exchange_strong (&self->state, &quiet, ASLEEP))
    {
      int cancel_state;

      /* A caller cancelled here would leave the workers a job on a stack that is gone. */
      pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
      while (sem_wait (&self->sleep) != 0 && errno == EINTR)
        continue;
      pthread_setcancelstate (cancel_state, NULL);
    }

  atomic_exchange (&self->state, QUIET);
}
