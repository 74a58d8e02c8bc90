/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-call.h"

/* One run of one implementation. */
struct _CoheriqCall
{
  /* The call, of any domain, that this thread was in when it made this one, or NULL. */
  CoheriqCall *outer;
  /* Whether `outer` is of the same candidate, and its engine is passing it on to this one. */
  gboolean is_passed_on;

  /* The name lasts as long as the process. The index is the one of coheriq_call_begin (). */
  const char *candidate;
  guint index;
  gconstpointer arguments;

  /* The entry where the search began, and the one whose implementation runs. */
  CoheriqEngine *from;
  CoheriqEngine *engine;

  /* These are final at the end. The answer came from `engine`, unless that passed the call on. */
  CoheriqEngine *answered_by;
  /* Whether `engine`, or one that the call was passed on to, declined it with a reason. */
  gboolean was_declined;
  gboolean failed;
  /* Zero unless a watcher needs the time. */
  guint64 nanoseconds;
};

/* Embed it in a structure that lasts as long as the process. Each function may be NULL, and runs
 * on the calling thread, so on several at once. None may use the domain. */
typedef struct _CoheriqWatcher CoheriqWatcher;
struct _CoheriqWatcher
{
  void (*begin) (CoheriqWatcher *self, const CoheriqCall *call);
  void (*end) (CoheriqWatcher *self, const CoheriqCall *call);
  void (*decline) (CoheriqWatcher *self,
                   CoheriqEngine *engine,
                   const char *candidate,
                   const char *reason);
  void (*transfer) (CoheriqWatcher *self, guint64 to_device, guint64 to_host);
  gboolean needs_time;
};

/* Has @watcher told of each call of @domain, which must be unsettled. It gets no calls from a
 * domain that was compiled against 1.0: ask coheriq_engine_is_watched () once that is active. */
gboolean coheriq_watch_domain (const char *domain, CoheriqWatcher *watcher, GError **error);

/* Stops or resumes watching the active lineage that starts at @head, while no call is running.
 * Paused, typed dispatch costs what unwatched dispatch does. */
void coheriq_watch_set_paused (CoheriqEngine *head, gboolean is_paused);

/* What records the domains of a process under `coheriq record`. */
typedef struct
{
  gboolean (*is_recorded) (const char *domain);
  /* Called as a recorded domain is settled. The name lasts as long as the process. */
  CoheriqWatcher *(*start) (const char *domain, gboolean can_be_watched);
} CoheriqCapturer;

/* Measured selection calls this as the library is loaded. */
void coheriq_set_capturer (const CoheriqCapturer *functions);
