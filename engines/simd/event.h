/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>
#include <semaphore.h>
#include <stdatomic.h>

/* Long enough to span the gap between two kernels of a loop, and about what a few wake-ups cost. */
#define SIMD_SPIN_MICROSECONDS 100

/* Wakes one thread, which spins for a moment and then sleeps. Any thread may signal it; signals
 * that come before a wait ends count as one. */
typedef struct
{
  atomic_int state;
  sem_t sleep;
} SimdEvent;

void simd_event_init (SimdEvent *self);

void simd_event_signal (SimdEvent *self);

void simd_event_wait (SimdEvent *self);

/* Tells the processor that this thread is only waiting. */
static inline void
simd_relax (void)
{
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause ();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}
