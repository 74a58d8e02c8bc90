/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides what to measure, and turns what the helpers report into the passport's entries. */

#include "config.h"

#include "coheriq-exam-private.h"
#include "coheriq-launch-private.h"
#include "coheriq-passport-private.h"
#include "coheriq-probe-private.h"
#include "coheriq-turn-private.h"
#include "coheriq-workload.h"
#include "coheriq/core/coheriq-activation.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  CoheriqExam exam;
  CoheriqStore *store;
  /* The reference's outcome, once anything has needed it. */
  JsonObject *expected;
} Round;

static void
round_clear (Round *self)
{
  coheriq_exam_clear (&self->exam);
  g_clear_pointer (&self->expected, json_object_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Round, round_clear)

static void
merge_files (JsonObject *entry, JsonObject *outcome)
{
  g_autoptr (GPtrArray) more = coheriq_json_get_strings (outcome, "files");
  g_autoptr (GPtrArray) known = coheriq_json_get_strings (entry, "files");
  JsonArray *files = known->len > 0 ? json_object_get_array_member (entry, "files")
                                    : coheriq_json_set_array (entry, "files");

  for (guint i = 0; i < more->len; i++)
    if (!g_ptr_array_find_with_equal_func (known, more->pdata[i], g_str_equal, NULL))
      json_array_add_string_element (files, more->pdata[i]);
}

/* An engine that failed anywhere gets no time at all. */
static void
record (JsonObject *circuit, JsonObject *outcome)
{
  g_autoptr (GPtrArray) rows = coheriq_json_get_objects (outcome, "rows");
  JsonArray *kept;

  coheriq_json_copy (circuit, outcome, "status", "reason", "class", "workload", "size", "error",
                     "bound", NULL);
  if (!coheriq_json_has_string (outcome, "status", "ok"))
    return;

  coheriq_json_set_string (circuit, "location", COHERIQ_HOST_LOCATION);
  for (guint i = 0; i < rows->len; i++)
    if (json_object_has_member (rows->pdata[i], "ms") &&
        coheriq_json_has_string (circuit, "location", COHERIQ_HOST_LOCATION))
      coheriq_json_set_string (circuit, "location",
                               coheriq_json_get_string (rows->pdata[i], "location", NULL));

  kept = coheriq_json_set_array (circuit, "rows");
  for (guint i = 0; i < rows->len; i++)
    {
      JsonObject *row;

      if (!json_object_has_member (rows->pdata[i], "ms") ||
          (coheriq_json_has_string (rows->pdata[i], "class", COHERIQ_TRANSFER) &&
           coheriq_json_has_string (circuit, "location", COHERIQ_HOST_LOCATION)))
        continue;

      row = json_object_new ();
      coheriq_json_copy (row, rows->pdata[i], "class", "size", "bytes", "ms", "spread", "judged",
                         "answered_by", "handed_on", NULL);
      json_array_add_object_element (kept, row);
    }
}

static JsonObject *
add_circuit (JsonObject *entry)
{
  JsonObject *circuit = json_object_new ();

  json_array_add_object_element (coheriq_json_set_array (entry, "circuits"), circuit);
  return circuit;
}

static JsonObject *
examine_reference (Round *self, GError **error)
{
  JsonObject *circuit;
  JsonObject *entry;

  self->expected = coheriq_exam_run_reference (&self->exam, TRUE, error);
  if (self->expected == NULL)
    return NULL;

  entry = json_object_new ();
  json_object_set_boolean_member (entry, "automatic", TRUE);
  json_array_add_string_element (coheriq_json_set_array (entry, "lineage"), COHERIQ_REFERENCE);
  merge_files (entry, self->expected);

  circuit = add_circuit (entry);
  coheriq_json_set_count (circuit, "index", 0);
  coheriq_json_set_string (circuit, "name", "cpu");
  coheriq_json_set_string (circuit, "kind", "host");
  record (circuit, self->expected);

  return entry;
}

static gboolean
has_tried (JsonObject *outcome, JsonObject *miss)
{
  g_autoptr (GPtrArray) rows = coheriq_json_get_objects (outcome, "rows");

  for (guint i = 0; i < rows->len; i++)
    if (coheriq_json_has_string (rows->pdata[i], "class",
                                 coheriq_json_get_string (miss, "class", NULL)) &&
        coheriq_json_has_string (rows->pdata[i], "workload",
                                 coheriq_json_get_string (miss, "workload", NULL)) &&
        coheriq_json_get_count (rows->pdata[i], "size") == coheriq_json_get_count (miss, "size"))
      return TRUE;

  return FALSE;
}

/* A build that was wrong at a size which this round left out is still wrong. */
static JsonObject *
choose_verdict (Round *self, const char *engine, JsonObject *circuit, JsonObject *outcome)
{
  g_autoptr (GPtrArray) earlier =
      coheriq_json_get_objects (coheriq_store_get_entry (self->store, engine), "circuits");

  for (guint i = 0; i < earlier->len; i++)
    if (coheriq_json_get_count (earlier->pdata[i], "index") ==
            coheriq_json_get_count (circuit, "index") &&
        coheriq_json_has_string (earlier->pdata[i], "status", "wrong") &&
        !has_tried (self->expected, earlier->pdata[i]))
      return earlier->pdata[i];

  return outcome;
}

static gboolean
examine_circuit (
    Round *self, const char *engine, JsonObject *entry, JsonObject *circuit, GError **error)
{
  g_autofree char *request = coheriq_get_request (engine, entry, circuit);
  g_autoptr (JsonObject) outcome = NULL;

  if (self->expected == NULL)
    {
      self->exam.n_engines++;
      self->expected = coheriq_exam_run_reference (&self->exam, FALSE, error);
      self->exam.n_done++;
    }
  if (self->expected != NULL)
    outcome = coheriq_exam_run_engine (&self->exam, request, TRUE, error);
  if (outcome == NULL)
    return FALSE;

  record (circuit, choose_verdict (self, engine, circuit, outcome));
  merge_files (entry, outcome);
  return TRUE;
}

static JsonObject *
examine_engine (Round *self, const char *engine, gboolean is_named, GError **error)
{
  g_autoptr (JsonObject) entry = coheriq_exam_survey (&self->exam, engine, error);
  g_autoptr (GPtrArray) circuits = coheriq_json_get_objects (entry, "circuits");

  if (entry == NULL)
    return NULL;

  if (!coheriq_json_has_string (entry, "status", "ok"))
    {
      record (add_circuit (entry), entry);
      return g_steal_pointer (&entry);
    }

  for (guint i = 0; i < circuits->len; i++)
    {
      const char *excuse = coheriq_explain_exclusion (entry, circuits->pdata[i]);

      if (excuse != NULL && !is_named)
        coheriq_json_set_string (circuits->pdata[i], "status", "skipped");
      else if (!examine_circuit (self, engine, entry, circuits->pdata[i], error))
        return NULL;
    }

  return g_steal_pointer (&entry);
}

/* Returns the names of the engines to measure, the reference first if it is one. */
static GPtrArray *
list_due (CoheriqStore *store, const CoheriqProbeOptions *options)
{
  g_autoptr (GPtrArray) automatic = coheriq_store_list_automatic (store);
  gboolean is_lazy = (options->flags & COHERIQ_PROBE_FLAGS_IF_NEEDED) != 0;
  GPtrArray *due = g_ptr_array_new ();

  /* Named engines are ranked among the others, so those must be there too. */
  for (guint i = 0; i < automatic->len; i++)
    {
      const char *name = automatic->pdata[i];
      gboolean is_asked = options->engines == NULL || g_strv_contains (options->engines, name);

      if ((is_asked && !is_lazy) || g_strcmp0 (name, options->suspect) == 0 ||
          coheriq_store_is_due (store, name))
        g_ptr_array_add (due, (gpointer) name);
    }

  for (const char *const *name = options->engines; name != NULL && *name != NULL; name++)
    if (!g_ptr_array_find_with_equal_func (due, *name, g_str_equal, NULL) &&
        (!is_lazy || coheriq_store_is_due (store, *name)))
      g_ptr_array_add (due, (gpointer) *name);

  return due;
}

/* A probe of everything leaves no figures of an earlier one beside its own. */
static void
forget_named (CoheriqStore *store, GPtrArray *measured)
{
  g_autoptr (GPtrArray) shown = coheriq_passport_list_engines (store);

  for (guint i = 0; i < shown->len; i++)
    if (!g_ptr_array_find_with_equal_func (measured, shown->pdata[i], g_str_equal, NULL))
      json_object_remove_member (store->entries, shown->pdata[i]);
}

static const char *
choose_panel (CoheriqStore *store, CoheriqProbeFlags flags)
{
  gboolean is_full = flags == COHERIQ_PROBE_FLAGS_NONE;

  /* A newcomer is compared at the sizes that the others were. */
  if (flags == COHERIQ_PROBE_FLAGS_IF_NEEDED)
    is_full = coheriq_json_has_string (coheriq_store_get_entry (store, COHERIQ_REFERENCE), "panel",
                                       "full");

  return is_full ? "full" : "quick";
}

static gboolean
measure (CoheriqStore *store, const CoheriqProbeOptions *options, GError **error)
{
  g_autoptr (GPtrArray) due = list_due (store, options);
  g_auto (Round) round = { .store = store,
                           .exam = {
                               .search = store->search,
                               .panel = choose_panel (store, options->flags),
                               .may_tune = options->flags == COHERIQ_PROBE_FLAGS_NONE,
                               .cancellable = options->cancellable,
                               .progress = options->progress,
                               .progress_data = options->progress_data,
                               .n_engines = due->len,
                           } };

  /* A mistyped name is refused before anything is measured. */
  for (guint i = 0; i < due->len; i++)
    if (!coheriq_search_has (store->search, due->pdata[i]))
      {
        g_autoptr (JsonObject) found = coheriq_exam_survey (&round.exam, due->pdata[i], error);

        if (found == NULL)
          return FALSE;
      }

  for (guint i = 0; i < due->len; i++, round.exam.n_done++)
    {
      const char *name = due->pdata[i];
      gboolean is_named = options->engines != NULL && g_strv_contains (options->engines, name);
      g_autoptr (JsonObject) entry = g_str_equal (name, COHERIQ_REFERENCE)
                                         ? examine_reference (&round, error)
                                         : examine_engine (&round, name, is_named, error);

      if (entry == NULL)
        return FALSE;

      coheriq_json_set_string (entry, "panel", round.exam.panel);
      coheriq_store_set_entry (store, name, entry);

      /* Written as it goes: a named engine may itself follow the passport. */
      if (options->engines != NULL && i + 1 < due->len)
        coheriq_store_write (store);
    }

  if (options->engines == NULL && (options->flags & COHERIQ_PROBE_FLAGS_IF_NEEDED) == 0)
    forget_named (store, due);

  if (due->len > 0)
    coheriq_store_write (store);

  return TRUE;
}

/* Measures what @options ask for into @store, and saves it. */
gboolean
coheriq_probe_update (CoheriqStore *store, const CoheriqProbeOptions *options, GError **error)
{
  g_autoptr (GPtrArray) due = list_due (store, options);
  g_autoptr (CoheriqTurn) turn = NULL;

  if (due->len == 0)
    return TRUE;

  if (!coheriq_check_may_launch (error))
    return FALSE;

  turn = coheriq_turn_take (store->path, options->cancellable, error);
  if (turn == NULL)
    return FALSE;

  /* Whoever had the turn may have done the work. */
  coheriq_store_read (store);
  return measure (store, options, error);
}

/**
 * coheriq_probe:
 * @domain: the name of a domain that supplies workloads
 * @engines: (nullable) (array zero-terminated=1): the engines to measure, as [func@enable_engine]
 *   takes them; %NULL for all that may be chosen automatically
 * @flags: how to probe
 * @cancellable: (nullable): a cancellable
 * @progress: (nullable) (scope call) (closure progress_data): called as the work goes on
 * @progress_data: data for @progress
 * @error: return location for an error
 *
 * Checks and times engines on each of their circuits, and saves the passport. Beside @engines, it
 * measures whatever the passport lacks. It waits while another of the user's processes probes.
 *
 * Each engine runs in a helper process, so this loads none and settles nothing. An engine that
 * fails is no error: its rows say what happened. Neither is a passport that cannot be saved.
 *
 * Returns: (transfer full): the passport
 *
 * Since: 1.0
 */
CoheriqPassport *
coheriq_probe (const char *domain,
               const char *const *engines,
               CoheriqProbeFlags flags,
               GCancellable *cancellable,
               CoheriqProgressFunc progress,
               gpointer progress_data,
               GError **error)
{
  const CoheriqProbeOptions options = {
    .engines = engines != NULL && engines[0] != NULL ? engines : NULL,
    .flags = flags,
    .cancellable = cancellable,
    .progress = progress,
    .progress_data = progress_data,
  };
  g_auto (CoheriqSearch) search = { 0 };
  g_autoptr (CoheriqStore) store = NULL;

  g_return_val_if_fail (domain != NULL, NULL);

  search.domain = coheriq_load_domain (domain, error);
  if (search.domain == NULL || !coheriq_check_has_workloads (search.domain, error))
    return NULL;

  store = coheriq_store_open (&search);
  return coheriq_probe_update (store, &options, error) ? coheriq_passport_new (store, TRUE) : NULL;
}
