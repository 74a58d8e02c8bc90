/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-coverage-private.h"
#include "coheriq/core/coheriq-activation.h"
#include "coheriq/core/coheriq-domain.h"
#include "coheriq/core/coheriq-watcher-private.h"

/* The override that wins a candidate. */
typedef struct
{
  CoheriqEngine *owner;
  /* The calls in this step that it took, less those that it declined. Atomic. */
  int n_calls;
  gboolean is_checked;
} Override;

/* Some of the calls of a run. Atomic, since a workload may have threads. */
typedef struct
{
  /* The earliest place in the lineage that answered one, or G_MAXINT. */
  int answered_by;
  gboolean handed_on;
} Calls;

static struct
{
  CoheriqEngine *head;
  GList *lineage;
  GStrv names;
  GHashTable *overrides;

  /* Of the run: the workload's candidate, its calls, and those made inside them. */
  gboolean is_running;
  const char *candidate;
  Calls direct;
  Calls nested;
  /* The first reason for which an engine declined. Atomic and interned. */
  const char *declined;
} state;

static void
count (CoheriqEngine *engine, const char *candidate, int change)
{
  Override *override =
      state.overrides != NULL ? g_hash_table_lookup (state.overrides, candidate) : NULL;

  if (override != NULL && override->owner == engine)
    g_atomic_int_add (&override->n_calls, change);
}

static void
on_begin (CoheriqWatcher *watcher, const CoheriqCall *call)
{
  count (call->engine, call->candidate, 1);
}

static void
on_decline (CoheriqWatcher *watcher,
            CoheriqEngine *engine,
            const char *candidate,
            const char *reason)
{
  count (engine, candidate, -1);
  if (g_atomic_int_get (&state.is_running) && g_atomic_pointer_get (&state.declined) == NULL)
    g_atomic_pointer_set (&state.declined, g_intern_string (reason));
}

static Calls *
classify (const CoheriqCall *call)
{
  if (state.candidate == NULL || g_str_equal (call->candidate, state.candidate))
    return &state.direct;

  /* Making a container for the reference to work in is not doing the work. */
  for (const CoheriqCall *outer = call->outer; outer != NULL; outer = outer->outer)
    if (g_str_equal (outer->candidate, state.candidate) &&
        !coheriq_domain_is_container (COHERIQ_DOMAIN (state.head), call->candidate))
      return &state.nested;

  return NULL;
}

static void
on_end (CoheriqWatcher *watcher, const CoheriqCall *call)
{
  Calls *calls =
      g_atomic_int_get (&state.is_running) && !call->is_passed_on ? classify (call) : NULL;
  int place = calls != NULL ? g_list_index (state.lineage, call->answered_by) : -1;

  if (place < 0)
    return;

  for (int known = G_MAXINT; place < known; known = g_atomic_int_get (&calls->answered_by))
    g_atomic_int_compare_and_exchange (&calls->answered_by, known, place);

  if (call->was_declined || call->answered_by != call->engine)
    g_atomic_int_set (&calls->handed_on, TRUE);
}

/* Call it before @domain is settled, and coheriq_coverage_attach () afterwards. */
gboolean
coheriq_coverage_install (const char *domain, GError **error)
{
  static CoheriqWatcher watcher = { .begin = on_begin, .end = on_end, .decline = on_decline };

  return coheriq_watch_domain (domain, &watcher, error);
}

/* Lists the candidates that an engine of the lineage takes from the reference. */
GStrv
coheriq_list_overrides (CoheriqEngine *head)
{
  g_auto (GStrv) candidates = coheriq_domain_list_candidates (COHERIQ_DOMAIN (head));
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (GStrv name = candidates; *name != NULL; name++)
    if (!g_str_equal (coheriq_engine_get_name (coheriq_engine_get_owner (head, *name)),
                      COHERIQ_REFERENCE))
      g_strv_builder_add (names, *name);

  return g_strv_builder_end (names);
}

void
coheriq_coverage_attach (CoheriqEngine *head)
{
  GHashTable *overrides = g_hash_table_new (g_str_hash, g_str_equal);

  state.head = head;
  state.lineage = coheriq_engine_get_lineage (head);
  state.names = coheriq_list_overrides (head);

  for (GStrv name = state.names; *name != NULL; name++)
    {
      Override override = { coheriq_engine_get_owner (head, *name) };

      g_hash_table_insert (overrides, *name, g_memdup2 (&override, sizeof override));
    }

  state.overrides = overrides;
  coheriq_coverage_set_counting (FALSE);
}

/* While calls are not counted they cost what they do in any program, and so can be timed. */
void
coheriq_coverage_set_counting (gboolean is_counting)
{
  coheriq_watch_set_paused (state.head, !is_counting);
}

gboolean
coheriq_coverage_is_watched (void)
{
  return state.head == NULL || coheriq_engine_is_watched (state.head);
}

void
coheriq_coverage_begin_run (CoheriqWorkload *workload)
{
  state.candidate = g_intern_string (coheriq_workload_get_private (workload)->candidate);
  state.direct = state.nested = (Calls){ G_MAXINT };
  g_atomic_pointer_set (&state.declined, NULL);
  g_atomic_int_set (&state.is_running, TRUE);
}

/* Tells @workload who answered, which it may correct. */
void
coheriq_coverage_end_run (CoheriqWorkload *workload)
{
  const Calls *calls = &state.direct;
  CoheriqEngine *engine;

  g_atomic_int_set (&state.is_running, FALSE);

  /* The reference's code for the candidate may do its work through others. */
  if (!calls->handed_on && calls->answered_by == (int) g_list_length (state.lineage) - 1 &&
      state.nested.answered_by != G_MAXINT)
    calls = &state.nested;

  engine = g_list_nth_data (state.lineage, (guint) calls->answered_by);
  if (!coheriq_coverage_is_watched () && state.candidate != NULL)
    {
      engine = coheriq_engine_get_owner (state.head, state.candidate);
      count (engine, state.candidate, 1);
    }

  coheriq_workload_get_private (workload)->declined = g_atomic_pointer_get (&state.declined);
  g_object_set (workload, "answered-by", engine != NULL ? coheriq_engine_get_name (engine) : NULL,
                "handed-on", calls->handed_on, NULL);
}

/* The calls of a step count only if its result could be compared. */
void
coheriq_coverage_end_step (gboolean was_checked)
{
  for (GStrv name = state.names; *name != NULL; name++)
    {
      Override *override = g_hash_table_lookup (state.overrides, *name);

      override->is_checked |= was_checked && g_atomic_int_get (&override->n_calls) > 0;
      g_atomic_int_set (&override->n_calls, 0);
    }
}

/* Tells whether @engine is the one under test. A hybrid has no code, and stands for its bases. */
gboolean
coheriq_coverage_is_own (const char *engine)
{
  if (g_strcmp0 (engine, coheriq_engine_get_name (state.head)) == 0)
    return TRUE;

  for (GStrv name = state.names; *name != NULL; name++)
    if (coheriq_engine_get_owner (state.head, *name) == state.head)
      return FALSE;

  return engine != NULL && !g_str_equal (engine, COHERIQ_REFERENCE);
}

/* Returns the names of the overrides that no check has reached, as a floating `as`. */
GVariant *
coheriq_coverage_list_unchecked (void)
{
  GVariantBuilder names = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);

  for (GStrv name = state.names; name != NULL && *name != NULL; name++)
    if (!((const Override *) g_hash_table_lookup (state.overrides, *name))->is_checked)
      g_variant_builder_add (&names, "s", *name);

  return g_variant_builder_end (&names);
}
