/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>
#include <semaphore.h>
#include <stdatomic.h>

/* Long enough to span the gap between two kernels of a loop, and about what a few wake-ups cost. */
#define SIMD_WATCH_MICROSECONDS 100

/* Wakes one thread, which watches it for a moment and then sleeps. Any thread may ring it; rings
 * that come before a wait ends count as one. */
typedef struct
{
  atomic_int state;
  sem_t sleep;
} SimdBell;

void simd_bell_init (SimdBell *self);

void simd_bell_ring (SimdBell *self);

void simd_bell_wait (SimdBell *self);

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
