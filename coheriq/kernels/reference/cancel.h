/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* How the reference stops when the thread's current GCancellable is cancelled.
 *
 * Every loop over a call's data is a FOR_EACH. These count their iterations together, and look at
 * the cancellable after each step of them. Once it is cancelled no loop starts another step, so the
 * kernel runs out by itself. RUN compiles a kernel a second time without any of this, for calls
 * that are short or have no cancellable. */

#include "number.h"

#include <gio/gio.h>

/* Under a millisecond of most loops, and some tens of those that miss the cache each time. */
#define STEP_ITERATIONS ((guint64) 1 << 18)

typedef struct
{
  GCancellable *cancellable;
  guint64 n_iterations;
  gboolean is_cancelled;
} Cancel;

/* @work is about how many iterations the call takes. The first loop looks before it starts. */
GENERIC Cancel
cancel_begin (guint64 work)
{
  return (Cancel){ work > STEP_ITERATIONS ? g_cancellable_get_current () : NULL, STEP_ITERATIONS };
}

/* Returns whether the call ran to its end. */
GENERIC gboolean
cancel_end (const Cancel *self, GError **error)
{
  if (G_LIKELY (!self->is_cancelled))
    return TRUE;

  g_cancellable_set_error_if_cancelled (self->cancellable, error);
  return FALSE;
}

/* Returns how far a loop that has reached @i may go before it asks again. @self may be NULL. */
GENERIC guint64
cancel_get_step_end (Cancel *self, guint64 i, guint64 end)
{
  guint64 length;

  if (self == NULL || i >= end)
    return end;

  length = MIN (end - i, STEP_ITERATIONS);
  self->n_iterations += length;
  if (G_LIKELY (self->n_iterations <= STEP_ITERATIONS))
    return i + length;

  self->is_cancelled = self->is_cancelled || g_cancellable_is_cancelled (self->cancellable);
  if (self->is_cancelled)
    return i;

  self->n_iterations = length;
  return i + length;
}

/* It is two loops, so `break` does not leave it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares @i. */
#define FOR_EACH(i, begin, end, cancel)                                                     \
  for (guint64 i = (begin), i##_end; (i##_end = cancel_get_step_end (cancel, i, end)) > i;) \
    for (; i < i##_end; i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Calls the GENERIC @function for @dtype, with a Cancel or NULL after its other arguments. Gives
 * whether it ran to its end. */
#define RUN(work, error, function, dtype, ...)               \
  G_GNUC_EXTENSION ({                                        \
    Cancel cancel_ = cancel_begin (work);                    \
    gboolean is_whole_ = TRUE;                               \
    if (G_LIKELY (cancel_.cancellable == NULL))              \
      SPECIALIZE (function, dtype, __VA_ARGS__, NULL);       \
    else                                                     \
      {                                                      \
        SPECIALIZE (function, dtype, __VA_ARGS__, &cancel_); \
        is_whole_ = cancel_end (&cancel_, error);            \
      }                                                      \
    is_whole_;                                               \
  })
