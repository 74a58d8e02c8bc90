/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The seam through which calls are watched.
 *
 * In a watched lineage, each entry's table holds the domain's watching functions instead of the
 * implementations. Those bracket the real implementation with coheriq_call_begin () and
 * coheriq_call_end (), which tell the watchers. An unwatched lineage never comes here. */

#include "config.h"

#include "coheriq-call-private.h"
#include "coheriq-engine-private.h"
#include "coheriq-error-private.h"
#include "coheriq-paths-private.h"

#include <glib/gi18n-lib.h>
#include <time.h>

/* Where the search for one candidate leads from one entry. */
typedef struct
{
  const CoheriqCandidate *candidate;
  CoheriqEngine *owner;
  /* For a typed candidate: the owner's implementation, and what stands in for it in the table. */
  const CoheriqImplementation *real;
  CoheriqImplementation watched;
} Route;

typedef struct
{
  const GSList *watchers;
  gboolean has_calls;
  gboolean needs_time;
  gboolean is_paused;
} Lineage;

struct _CoheriqWatchedEntry
{
  Lineage *lineage;
  guint position;
  Route routes[];
};

typedef struct
{
  CoheriqCall call;
  const Lineage *lineage;
  const Route *route;
  guint64 start;
} Frame;

/* The thread's calls in progress, the innermost first. They are on the heap, so that an
 * implementation that leaves by longjmp () or switches coroutines leaves no dangling pointer. */
static _Thread_local CoheriqCall *innermost;

static guint64
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return (guint64) time.tv_sec * 1000000000 + (guint64) time.tv_nsec;
}

/* Returns FALSE if the domain has typed candidates without watching functions. */
gboolean
coheriq_engine_can_be_watched (CoheriqEngine *self)
{
  const GPtrArray *candidates = coheriq_engine_get_record (self)->domain->candidates;

  for (guint i = 0; i < candidates->len; i++)
    {
      const CoheriqCandidate *candidate = candidates->pdata[i];

      if (candidate->class_offset != 0 && candidate->watched == NULL)
        return FALSE;
    }

  return TRUE;
}

/* Returns how many entries come before @self, in a lineage that has watchers. */
guint
coheriq_engine_get_position (CoheriqEngine *self)
{
  return coheriq_engine_get_watched (self)->position;
}

/* The entries after @entry are done already. */
static void
find_route (Route *route, CoheriqEngine *entry, const CoheriqCandidate *candidate)
{
  CoheriqEngine *after_owner;

  route->candidate = candidate;
  route->owner = coheriq_engine_get_owner (entry, candidate->name);
  if (candidate->class_offset == 0)
    return;

  route->real = coheriq_engine_get_implementation (entry, candidate->class_offset);
  route->watched = (CoheriqImplementation){ candidate->watched, entry, NULL };

  after_owner = coheriq_engine_get_next (route->owner, G_OBJECT_TYPE (route->owner));
  if (after_owner != NULL)
    route->watched.next =
        &coheriq_engine_get_watched (after_owner)->routes[candidate->index].watched;
}

static void
fill_tables (CoheriqEngine *head, gboolean is_watched)
{
  guint n_candidates = coheriq_engine_get_record (head)->domain->candidates->len;
  g_autoptr (GList) entries = coheriq_engine_get_lineage (head);

  for (const GList *link = entries; link != NULL; link = link->next)
    for (guint i = 0; i < n_candidates; i++)
      {
        const Route *route = &coheriq_engine_get_watched (link->data)->routes[i];

        if (route->real != NULL)
          coheriq_engine_set_implementation (link->data, route->candidate->class_offset,
                                             is_watched ? &route->watched : route->real);
      }
}

/* Has the calls of a lineage, which is about to be published, reported to @watchers for good. */
void
coheriq_watch_lineage (CoheriqEngine *head, const GSList *watchers)
{
  const GPtrArray *candidates = coheriq_engine_get_record (head)->domain->candidates;
  g_autoptr (GList) entries = coheriq_engine_get_lineage (head);
  Lineage *lineage = g_new0 (Lineage, 1);
  guint position = g_list_length (entries);

  lineage->watchers = watchers;
  lineage->has_calls = coheriq_engine_can_be_watched (head);
  for (; watchers != NULL; watchers = watchers->next)
    lineage->needs_time |= ((const CoheriqWatcher *) watchers->data)->needs_time;

  for (const GList *link = g_list_last (entries); link != NULL; link = link->prev)
    {
      CoheriqWatchedEntry *watched = g_malloc0 (sizeof *watched + candidates->len * sizeof (Route));

      watched->lineage = lineage;
      watched->position = --position;
      for (guint i = 0; i < candidates->len; i++)
        find_route (&watched->routes[i], link->data, candidates->pdata[i]);
      coheriq_engine_set_watched (link->data, watched);
    }

  if (lineage->has_calls)
    fill_tables (head, TRUE);
}

void
coheriq_watch_set_paused (CoheriqEngine *head, gboolean is_paused)
{
  if (!coheriq_engine_is_watched (head))
    return;

  coheriq_engine_get_watched (head)->lineage->is_paused = is_paused;
  fill_tables (head, !is_paused);
  coheriq_engine_publish (head);
}

/* Calls a function of each watcher that has it. */
#define TELL(lineage, function, ...)                                                         \
  for (const GSList *link = (lineage)->is_paused ? NULL : (lineage)->watchers; link != NULL; \
       link = link->next)                                                                    \
    {                                                                                        \
      CoheriqWatcher *watcher = link->data;                                                  \
                                                                                             \
      if (watcher->function != NULL)                                                         \
        watcher->function (watcher, __VA_ARGS__);                                            \
    }

CoheriqCall *
coheriq_call_begin (CoheriqEngine *from, guint candidate, gconstpointer arguments)
{
  const CoheriqWatchedEntry *entry = coheriq_engine_get_watched (from);
  const Route *route;
  CoheriqCall *outer = innermost;
  Frame *frame;

  g_return_val_if_fail (entry != NULL, NULL);
  g_return_val_if_fail (candidate < coheriq_engine_get_record (from)->domain->candidates->len,
                        NULL);

  route = &entry->routes[candidate];
  if (entry->lineage->is_paused && route->real == NULL)
    return NULL;

  frame = g_new (Frame, 1);
  frame->lineage = entry->lineage;
  frame->route = route;
  frame->call = (CoheriqCall){
    .outer = outer,
    .is_passed_on = outer != NULL && outer->candidate == route->candidate->name &&
                    coheriq_engine_get_position (outer->engine) < entry->position,
    .candidate = route->candidate->name,
    .index = candidate,
    .arguments = arguments,
    .from = from,
    .engine = route->owner,
    .answered_by = route->owner,
  };
  innermost = &frame->call;

  TELL (frame->lineage, begin, &frame->call)
  frame->start = frame->lineage->needs_time ? now () : 0;

  return &frame->call;
}

const CoheriqImplementation *
coheriq_call_get_implementation (CoheriqCall *call)
{
  return ((Frame *) call)->route->real;
}

/* Takes @call off the thread's list. It is the innermost one, unless coroutines share the thread.
 */
static gboolean
unlink_call (CoheriqCall *call)
{
  if (innermost == call)
    {
      innermost = call->outer;
      return TRUE;
    }

  for (CoheriqCall *inner = innermost; inner != NULL; inner = inner->outer)
    if (inner->outer == call)
      {
        inner->outer = call->outer;
        inner->is_passed_on = FALSE;
        return TRUE;
      }

  return FALSE;
}

void
coheriq_call_end (CoheriqCall *call, gboolean failed)
{
  const Frame *frame = (Frame *) call;

  if (call == NULL)
    return;

  call->nanoseconds = frame->lineage->needs_time ? now () - frame->start : 0;
  call->failed = failed;

  if (call->is_passed_on)
    {
      call->outer->answered_by = call->answered_by;
      call->outer->was_declined |= call->was_declined;
    }

  TELL (frame->lineage, end, call)

  /* If a coroutine moved here from another thread, that thread's list still has the call. */
  if (unlink_call (call))
    g_free (call);
}

/**
 * coheriq_engine_is_watched:
 * @self: an engine
 *
 * Tells a language binding whether to report the calls of @self's lineage, because it is traced or
 * verified. Once a domain is settled, the answer for its lineage never changes.
 *
 * Returns: whether calls are watched
 *
 * Since: 1.1
 */
gboolean
coheriq_engine_is_watched (CoheriqEngine *self)
{
  const CoheriqWatchedEntry *entry;

  g_return_val_if_fail (COHERIQ_IS_ENGINE (self), FALSE);

  entry = coheriq_engine_get_watched (self);
  return entry != NULL && entry->lineage->has_calls;
}

/**
 * coheriq_engine_decline:
 * @self: an engine
 * @candidate: the name of the candidate whose call it is in
 * @reason: why the engine does not answer this call, such as “needs a contiguous array”
 * @error: return location for an error
 *
 * Notes that the engine leaves a call to the next implementation, which it then calls itself. It
 * must not have changed anything yet. Reports count the reasons.
 *
 * If the variable `COHERIQ_STRICT` is set to anything but `0`, this fails with
 * `COHERIQ_ERROR_DECLINED`, and the engine passes that to its caller instead.
 *
 * Returns: whether the engine may call the next implementation
 *
 * Since: 1.1
 */
gboolean
coheriq_engine_decline (CoheriqEngine *self,
                        const char *candidate,
                        const char *reason,
                        GError **error)
{
  const char *strict = coheriq_getenv ("COHERIQ_STRICT");
  const CoheriqWatchedEntry *entry;

  g_return_val_if_fail (COHERIQ_IS_ENGINE (self), FALSE);
  g_return_val_if_fail (candidate != NULL, FALSE);
  g_return_val_if_fail (reason != NULL, FALSE);

  entry = coheriq_engine_get_watched (self);
  if (entry != NULL)
    {
      if (innermost != NULL && innermost->engine == self)
        innermost->was_declined = TRUE;

      TELL (entry->lineage, decline, self, candidate, reason)
    }

  if (strict == NULL || g_str_equal (strict, "0"))
    return TRUE;

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DECLINED,
               _ ("Engine “%s” would hand %s on, which COHERIQ_STRICT forbids: %s"),
               coheriq_engine_get_name (self), candidate, reason);
  return FALSE;
}

/**
 * coheriq_engine_decline_or_exit:
 * @self: an engine
 * @candidate: the name of the candidate whose call it is in
 * @reason: why the engine does not answer this call
 *
 * Like [method@Engine.decline], for a candidate that has no `GError`. Under `COHERIQ_STRICT` it
 * prints the error and ends the process with status 1.
 *
 * Since: 1.1
 */
void
coheriq_engine_decline_or_exit (CoheriqEngine *self, const char *candidate, const char *reason)
{
  GError *error = NULL;

  if (!coheriq_engine_decline (self, candidate, reason, &error) && error != NULL)
    coheriq_exit_with_error (error);
}

/**
 * coheriq_engine_count_transfer:
 * @self: an engine
 * @to_device: how many bytes it copies from the host's memory to its device
 * @to_host: how many it copies back
 *
 * Adds to the bytes that a trace reports as moved. An engine may call it on any thread.
 *
 * Since: 1.1
 */
void
coheriq_engine_count_transfer (CoheriqEngine *self, guint64 to_device, guint64 to_host)
{
  const CoheriqWatchedEntry *entry;

  g_return_if_fail (self != NULL);

  entry = coheriq_engine_get_watched (self);
  if (entry != NULL)
    TELL (entry->lineage, transfer, to_device, to_host)
}
