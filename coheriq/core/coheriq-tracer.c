/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The watcher behind the general `trace` engine and `coheriq run --trace`. It counts calls in the
 * command's tally if there is one, and otherwise in the process's own, which it reports at exit. */

#include "config.h"

#include "coheriq-call-private.h"
#include "coheriq-engine-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-trace-format-private.h"
#include "coheriq-trace-report-private.h"
#include "coheriq-tracer-private.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* The limits that docs/trace.md states. */
#define MAX_EXACT_REASONS 16
#define MAX_REASONS 48
#define MAX_REASON_LENGTH 200

typedef struct
{
  CoheriqWatcher watcher;
  /* How many entries of the lineage come before the traced ones, `trace` included. */
  guint n_skipped;

  /* The row that starts this domain's section, and the `generation` that was last counted in it. */
  CoheriqRowKind kind;
  GStrv labels;
  guint64 key;
  guint counted_generation;

  /* Hashes of names, by a candidate's index and by an entry's position. */
  guint64 *candidate_hashes;
  guint64 *engine_hashes;
} Tracer;

/* The thread that holds the gate sets these once. It sets `tally` last, atomically. */
static CoheriqGate gate;
static CoheriqTraceOutput output;
static gboolean is_shared;
static CoheriqTally *tally;

/* It is one more in a forked child than in its parent. */
static guint generation = 1;

/* Counts this process in the tracer's section. A forked child does so only when it makes a call. */
static void
count_process (Tracer *self)
{
  if (__atomic_load_n (&self->counted_generation, __ATOMIC_RELAXED) != generation &&
      __atomic_exchange_n (&self->counted_generation, generation, __ATOMIC_RELAXED) != generation)
    coheriq_tally_add (
        coheriq_tally_insert (tally, self->key, 0, self->kind, (const char *const *) self->labels),
        1, 0);
}

static guint64
make_key (const Tracer *self, CoheriqRowKind kind, guint64 candidate_hash, CoheriqEngine *engine)
{
  const char tag[] = { (char) ('A' + kind), '\0' };

  return coheriq_tally_hash (
      candidate_hash + self->engine_hashes[coheriq_engine_get_position (engine)], tag);
}

static CoheriqTallyRow *
get_row (Tracer *self, CoheriqRowKind kind, const CoheriqCall *call, CoheriqEngine *engine)
{
  const char *labels[] = { call->candidate, coheriq_engine_get_record (engine)->name, NULL };

  return coheriq_tally_insert (tally,
                               make_key (self, kind, self->candidate_hashes[call->index], engine),
                               self->key, kind, labels);
}

/* A call counts if the search for its implementation came through `trace`, or began at the head of
 * a lineage that has none. */
static gboolean
is_traced (const Tracer *self, const CoheriqCall *call)
{
  return coheriq_engine_get_position (call->from) < MAX (self->n_skipped, 1) &&
         coheriq_engine_get_position (call->engine) >= self->n_skipped;
}

static gboolean
is_recursive (const Tracer *self, const CoheriqCall *call)
{
  for (const CoheriqCall *outer = call->outer; outer != NULL; outer = outer->outer)
    if (outer->candidate == call->candidate && is_traced (self, outer))
      return TRUE;

  return FALSE;
}

/* A call is counted as it begins, since the process may be killed in it. */
static void
begin (CoheriqWatcher *watcher, const CoheriqCall *call)
{
  Tracer *self = (Tracer *) watcher;

  if (!is_traced (self, call))
    return;

  count_process (self);
  coheriq_tally_add (get_row (self, COHERIQ_ROW_CALLS, call, call->engine), 1, 0);
}

static void
end (CoheriqWatcher *watcher, const CoheriqCall *call)
{
  Tracer *self = (Tracer *) watcher;
  CoheriqRowKind outcome = call->failed ? COHERIQ_ROW_ERRORS : COHERIQ_ROW_ANSWERS;

  if (!is_traced (self, call))
    return;

  coheriq_tally_add (get_row (self, outcome, call, call->answered_by), 1, 0);

  /* The outer call's time includes that of a recursive one. */
  if (!is_recursive (self, call))
    coheriq_tally_add (get_row (self, COHERIQ_ROW_CALLS, call, call->engine), 0, call->nanoseconds);
}

static char *
shorten_reason (const char *reason)
{
  char *text = g_utf8_make_valid (*reason != '\0' ? reason : _ ("It gave no reason"), -1);

  if (g_utf8_strlen (text, -1) > MAX_REASON_LENGTH)
    *g_utf8_offset_to_pointer (text, MAX_REASON_LENGTH) = '\0';

  return text;
}

/* Puts N for each run of digits, in place. */
static void
hide_numbers (char *text)
{
  const char *from = text;

  while (*from != '\0')
    {
      gsize n_digits = strspn (from, G_CSET_DIGITS);

      *text++ = (char) (n_digits > 0 ? 'N' : *from);
      from += MAX (n_digits, 1);
    }

  *text = '\0';
}

/* Counts a reason, which is the last of @labels, unless it would be a new one past @limit. */
static gboolean
count_reason (Tracer *self, CoheriqTallyRow *declines, const char *const *labels, guint limit)
{
  guint64 key = coheriq_tally_hash (__atomic_load_n (&declines->key, __ATOMIC_RELAXED), labels[2]);
  CoheriqTallyRow *row = coheriq_tally_find (tally, key);

  if (row == NULL)
    {
      /* Reasons leave room for the rows of calls. */
      if (limit != G_MAXUINT && (__atomic_load_n (&declines->amount, __ATOMIC_RELAXED) >= limit ||
                                 coheriq_tally_is_half_full (tally)))
        return FALSE;

      coheriq_tally_add (declines, 0, 1);
      row = coheriq_tally_insert (tally, key, self->key, COHERIQ_ROW_REASON, labels);
    }

  coheriq_tally_add (row, 1, 0);
  return TRUE;
}

static void
decline (CoheriqWatcher *watcher, CoheriqEngine *engine, const char *candidate, const char *reason)
{
  Tracer *self = (Tracer *) watcher;
  const char *labels[] = { *candidate != '\0' ? candidate : "?", coheriq_engine_get_name (engine),
                           NULL, NULL };
  guint64 key =
      make_key (self, COHERIQ_ROW_DECLINES, coheriq_tally_hash (self->key, candidate), engine);
  g_autofree char *text = NULL;
  CoheriqTallyRow *declines;

  if (coheriq_engine_get_position (engine) < self->n_skipped)
    return;

  count_process (self);
  declines = coheriq_tally_insert (tally, key, self->key, COHERIQ_ROW_DECLINES, labels);
  if (declines == NULL)
    return;

  coheriq_tally_add (declines, 1, 0);

  labels[2] = text = shorten_reason (reason);
  if (count_reason (self, declines, labels, MAX_EXACT_REASONS))
    return;

  /* A reason that holds a length must not crowd out the others. */
  hide_numbers (text);
  if (count_reason (self, declines, labels, MAX_REASONS))
    return;

  labels[2] = _ ("(other reasons)");
  count_reason (self, declines, labels, G_MAXUINT);
}

static void
transfer (CoheriqWatcher *watcher, guint64 to_device, guint64 to_host)
{
  Tracer *self = (Tracer *) watcher;
  const char *labels[] = { NULL };

  count_process (self);
  coheriq_tally_add (coheriq_tally_insert (tally, coheriq_tally_hash (self->key, ""), self->key,
                                           COHERIQ_ROW_TRANSFERS, labels),
                     to_device, to_host);
}

/* A child reports its own calls, and not its parent's once more. */
static void
after_fork_in_child (void)
{
  generation++;
  if (!is_shared)
    coheriq_tally_reset (tally);
}

static void
report_at_exit (void)
{
  coheriq_trace_output_write (&output, tally, getpid (), FALSE);
}

/* A process that cannot reach the command's tally, as on another machine, must still run. */
static CoheriqTally *
join_command (void)
{
  static gboolean has_failed;
  const char *path = coheriq_getenv (COHERIQ_TRACE_COUNTERS);
  g_autoptr (GError) error = NULL;
  CoheriqTally *shared;

  if (path == NULL || has_failed)
    return NULL;

  shared = coheriq_tally_open (path, &error);
  has_failed = shared == NULL;
  if (has_failed)
    g_message (_ ("This process is missing from the command’s trace. %s"), error->message);

  return shared;
}

static gboolean
open_tally (gboolean is_asked_for, GError **error)
{
  CoheriqTally *opened = join_command ();

  is_shared = opened != NULL;
  if (!is_shared && !is_asked_for)
    return TRUE;

  if (!is_shared)
    {
      g_clear_pointer (&output.path, g_free);
      if (!coheriq_trace_output_init (&output, error) ||
          (opened = coheriq_tally_new_private (error)) == NULL)
        return FALSE;
    }

  __atomic_store_n (&tally, opened, __ATOMIC_RELEASE);

  pthread_atfork (NULL, NULL, after_fork_in_child);
  if (!is_shared)
    (void) atexit (report_at_exit);

  return TRUE;
}

/* Returns the position after that of the general `trace`, or zero if the lineage has none. */
static guint
find_trace (CoheriqEngine *head)
{
  const GPtrArray *lineage = coheriq_engine_get_record (head)->lineage;

  for (guint i = 0; i < lineage->len; i++)
    if (coheriq_registry_is_trace_engine (lineage->pdata[i]))
      return i + 1;

  return 0;
}

/* Does all of tracing a lineage that can fail, before any of its engines starts. */
gboolean
coheriq_tracer_prepare (CoheriqEngine *head, GError **error)
{
  gboolean is_ready = TRUE;

  if (coheriq_gate_enter (&gate))
    {
      is_ready = tally != NULL || open_tally (find_trace (head) > 0, error);
      coheriq_gate_leave (&gate);
    }

  return is_ready;
}

/* Returns the watcher for a lineage that was prepared and has started; NULL if it is not traced. */
CoheriqWatcher *
coheriq_tracer_start (CoheriqEngine *head)
{
  const CoheriqEngineRecord *record = coheriq_engine_get_record (head);
  const GPtrArray *candidates = record->domain->candidates;
  g_autoptr (GStrvBuilder) labels = NULL;
  guint n_skipped = find_trace (head);
  Tracer *self;

  if (__atomic_load_n (&tally, __ATOMIC_ACQUIRE) == NULL || (n_skipped == 0 && !is_shared))
    return NULL;

  self = g_new0 (Tracer, 1);
  self->watcher = (CoheriqWatcher){ begin, end, decline, transfer, .needs_time = TRUE };
  self->n_skipped = n_skipped;
  self->kind = coheriq_engine_can_be_watched (head) ? COHERIQ_ROW_LINEAGE : COHERIQ_ROW_UNWATCHED;
  self->key = coheriq_tally_hash (self->kind, record->domain->name);
  self->engine_hashes = g_new0 (guint64, record->lineage->len);
  self->candidate_hashes = g_new (guint64, candidates->len);

  labels = g_strv_builder_new ();
  g_strv_builder_add (labels, record->domain->name);
  for (guint i = n_skipped; i < record->lineage->len; i++)
    {
      const char *name = ((const CoheriqEngineRecord *) record->lineage->pdata[i])->name;

      g_strv_builder_add (labels, name);
      self->key = coheriq_tally_hash (self->key, name);
      self->engine_hashes[i] = coheriq_tally_hash (0, name);
    }
  self->labels = g_strv_builder_end (labels);

  for (guint i = 0; i < candidates->len; i++)
    self->candidate_hashes[i] =
        coheriq_tally_hash (self->key, ((const CoheriqCandidate *) candidates->pdata[i])->name);

  count_process (self);
  return &self->watcher;
}
