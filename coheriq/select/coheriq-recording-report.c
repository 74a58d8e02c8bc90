/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Replays a recording on the engines of its domains, and reports; docs/compare.md has the form. */

#include "config.h"

#include "coheriq-combination-private.h"
#include "coheriq-estimate-private.h"
#include "coheriq-recording-summary-private.h"

#include <glib/gi18n-lib.h>

/* Smaller gains, as fractions of a domain's calls and of the whole run, are not worth advising. */
#define MIN_GAIN_IN_CALLS 0.05
#define MIN_GAIN_IN_RUN 0.01
/* Engines that leave the work to the same base differ by noise. So each engine of a lineage that
 * answers nothing costs this fraction of the gain, when the best is chosen. */
#define IDLE_HANDICAP 0.03

typedef struct
{
  CoheriqRecording *recording;
  const char *const *choices;
  GCancellable *cancellable;
  CoheriqProgressFunc progress;
  gpointer progress_data;

  GArray *candidates;
  /* The interned names of the domains that were called, and how many of them are done. */
  GPtrArray *used;
  guint n_done;
  json_t *rows;
  GArray *options;
} Comparison;

static void
show_progress (double fraction, const char *engine, const char *class_name, gpointer data)
{
  const Comparison *self = data;
  g_autofree char *choice =
      g_strconcat (self->used->pdata[self->n_done], "=", engine, (char *) NULL);

  if (self->progress != NULL)
    self->progress ((self->n_done + fraction) / self->used->len, choice, class_name,
                    self->progress_data);
}

static json_t *
add_row (Comparison *self,
         const CoheriqRecordedCandidate *candidate,
         const char *engine,
         CoheriqStatus status,
         const char *reason)
{
  g_autofree char *name = g_utf8_make_valid (engine, -1);
  g_autofree char *text = reason != NULL ? g_utf8_make_valid (reason, -1) : NULL;
  json_t *row =
      json_pack ("{ss ss ss sI ss ss*}", "domain", candidate->domain->name, "candidate",
                 candidate->name, "engine", name, "calls", (json_int_t) candidate->n_calls,
                 "status", coheriq_status_to_string (status), "reason", text);

  json_array_append_new (self->rows, row);
  return row;
}

/* Gives each of the domain's candidates the same verdict. With no @reason, each has its own. */
static void
add_rows (Comparison *self,
          const CoheriqRecordedDomain *domain,
          const char *engine,
          CoheriqStatus status,
          const char *reason)
{
  for (guint i = 0; i < self->candidates->len; i++)
    {
      const CoheriqRecordedCandidate *candidate =
          &g_array_index (self->candidates, CoheriqRecordedCandidate, i);

      if (candidate->domain == domain)
        add_row (self, candidate, engine, status, reason != NULL ? reason : candidate->reason);
    }
}

static json_t *
counts_to_json (GHashTable *counts)
{
  g_autoptr (GList) keys = g_list_sort (g_hash_table_get_keys (counts), (GCompareFunc) strcmp);
  json_t *object = json_object ();

  for (GList *link = keys; link != NULL; link = link->next)
    json_object_set_new (
        object, link->data,
        json_integer ((json_int_t) GPOINTER_TO_SIZE (g_hash_table_lookup (counts, link->data))));

  return object;
}

static void
add_details (json_t *row, const CoheriqEstimate *e, const CoheriqMeasurement *target)
{
  double n_timed = (double) MAX (e->n_timed, 1);

  json_object_update_new (
      row, json_pack ("{ss ss* sI sI so so sf}", "request", target->request, "circuit",
                      target->circuit, "checked", (json_int_t) e->n_checked, "unchecked",
                      (json_int_t) e->n_unchecked, "answered_by", counts_to_json (e->answers),
                      "declined", counts_to_json (e->declines), "difference", e->difference));

  if (e->status == COHERIQ_STATUS_OK)
    json_object_update_new (row, json_pack ("{sf sf sf}", "speedup",
                                            e->seconds > 0 ? e->reference_seconds / e->seconds : 1,
                                            "ms", e->seconds * 1e3 / n_timed, "reference_ms",
                                            e->reference_seconds * 1e3 / n_timed));

  if (e->miss != NULL)
    json_object_update_new (row,
                            json_pack ("{sI sI ss*}", "missed", (json_int_t) e->n_missed, "call",
                                       (json_int_t) e->miss->call, "arguments", e->miss->workload));
}

static guint
count_idle (const GPtrArray *lineage, const GPtrArray *rows)
{
  g_autoptr (GPtrArray) idle = g_ptr_array_copy ((GPtrArray *) lineage, NULL, NULL);

  g_ptr_array_remove (idle, (gpointer) g_intern_string (COHERIQ_REFERENCE));
  for (guint i = 0; i < rows->len; i++)
    g_ptr_array_remove (idle, (gpointer) ((CoheriqMeasurement *) rows->pdata[i])->answered_by);

  return idle->len;
}

static void
add_outcome (Comparison *self,
             CoheriqReplay *replay,
             const CoheriqTarget *inspected,
             const CoheriqOutcome *outcome)
{
  const CoheriqRecordedDomain *domain = replay->domain;
  const CoheriqMeasurement *target = inspected->summary;
  CoheriqOption option = { domain->name, target->request };
  gboolean is_right = outcome->verdict->status == COHERIQ_STATUS_OK;
  double in_calls = 0;

  for (guint i = 0; i < self->candidates->len; i++)
    {
      const CoheriqRecordedCandidate *candidate =
          &g_array_index (self->candidates, CoheriqRecordedCandidate, i);
      g_auto (CoheriqEstimate) estimate = { 0 };

      if (candidate->domain != domain)
        continue;

      coheriq_estimate_init (&estimate, replay, outcome, candidate->name);
      add_details (add_row (self, candidate, target->engine, estimate.status, estimate.reason),
                   &estimate, target);
      is_right &= estimate.miss == NULL;
      option.gain += estimate.gain;
      in_calls += estimate.reference_seconds;
    }

  /* No variable overrules a program that enables an engine itself. */
  if (!is_right || !g_str_equal (domain->engine, COHERIQ_REFERENCE))
    return;

  /* Each process starts the engine, and those that run side by side do so at once. */
  option.gain = option.gain / self->recording->parallelism -
                outcome->startup_seconds *
                    MAX ((double) domain->n_processes / self->recording->parallelism, 1);
  if (option.gain > MAX (MIN_GAIN_IN_CALLS * in_calls / self->recording->parallelism,
                         MIN_GAIN_IN_RUN * self->recording->seconds))
    {
      option.score =
          option.gain / (1 + IDLE_HANDICAP * count_idle (inspected->entry->lineage, outcome->rows));
      option.settled = g_variant_ref (outcome->settled);
      g_array_append_val (self->options, option);
    }
}

static gboolean
compare_engine (
    Comparison *self, CoheriqReplay *replay, const char *engine, gboolean is_named, GError **error)
{
  g_autoptr (CoheriqOutcome) inspection = coheriq_runner_inspect (&replay->runner, engine, error);

  for (guint i = 0; inspection != NULL && i < inspection->entry->targets->len; i++)
    {
      const CoheriqTarget *target = inspection->entry->targets->pdata[i];
      const CoheriqMeasurement *summary = target->summary;
      g_autoptr (CoheriqOutcome) outcome = NULL;

      if (summary->status != COHERIQ_STATUS_OK)
        add_rows (self, replay->domain, engine, summary->status, summary->reason);
      else if (target->exclusion != NULL && !is_named)
        add_rows (self, replay->domain, engine, COHERIQ_STATUS_SKIPPED, target->exclusion);
      else if ((outcome = coheriq_replay_check (replay, summary->request, error)) != NULL)
        add_outcome (self, replay, target, outcome);
      else
        return FALSE;
    }

  return inspection != NULL;
}

/* Returns a set of the engines that are named for @domain, or NULL if it is left out. */
static GPtrArray *
list_named (const Comparison *self, const char *domain)
{
  GPtrArray *named = g_ptr_array_new ();
  gboolean is_wanted = self->choices == NULL || self->choices[0] == NULL;

  for (const char *const *pair = self->choices; pair != NULL && *pair != NULL; pair += 2)
    if (g_str_equal (pair[0], domain))
      {
        is_wanted = TRUE;
        if (*pair[1] != '\0')
          coheriq_set_add (named, pair[1]);
      }

  if (!is_wanted)
    g_clear_pointer (&named, g_ptr_array_unref);

  return named;
}

/* Whatever goes wrong is in the rows, since the program's run may have been long. */
static void
compare_domain (Comparison *self, const CoheriqRecordedDomain *domain, GPtrArray *engines)
{
  g_auto (CoheriqReplay) replay = {
    self->recording,
    domain,
    { .cancellable = self->cancellable, .progress = show_progress, .progress_data = self },
  };
  g_autoptr (GError) error = NULL;
  gboolean is_named = engines->len > 0;
  gboolean has_calls = coheriq_recording_has_calls (self->recording, domain);
  const char *reason = domain->reason;

  if (has_calls && coheriq_replay_start (&replay, &error))
    {
      if (!is_named)
        coheriq_set_add_all (engines, replay.inspection->automatic);
      if (!is_named)
        g_ptr_array_remove (engines, (gpointer) g_intern_string (COHERIQ_REFERENCE));

      replay.runner.n_engines = engines->len + 1;
      if (engines->len == 0)
        reason = _ ("No engine is installed for the domain");
      else
        coheriq_replay_run_reference (&replay, &error);
    }

  reason = error != NULL ? error->message : reason;
  if (engines->len == 0)
    add_rows (self, domain, COHERIQ_REFERENCE, COHERIQ_STATUS_UNCHECKED, reason);

  for (guint i = 0; i < engines->len; i++)
    {
      g_autoptr (GError) failure = NULL;

      replay.runner.n_done++;
      if (!has_calls || reason != NULL)
        add_rows (self, domain, engines->pdata[i], COHERIQ_STATUS_UNCHECKED, reason);
      else if (!compare_engine (self, &replay, engines->pdata[i], is_named, &failure))
        add_rows (self, domain, engines->pdata[i], COHERIQ_STATUS_UNAVAILABLE, failure->message);
    }
}

static void
option_clear (gpointer data)
{
  g_variant_unref (((CoheriqOption *) data)->settled);
}

static void
add_advice (const Comparison *self, json_t *report)
{
  double seconds = self->recording->seconds;
  json_t *best = json_object ();
  g_autoptr (GPtrArray) chosen = coheriq_combine (self->options, self->used);
  double gain = 0;

  for (guint i = 0; i < chosen->len; i++)
    {
      const CoheriqOption *option = chosen->pdata[i];

      json_object_set_new (best, option->domain, json_string (option->request));
      gain += option->gain;
    }

  json_object_set_new (report, "best", best);
  json_object_set_new (
      report, "speedup",
      json_real (gain > 0 ? MAX (seconds, gain) / MAX (seconds - gain, gain * 1e-6) : 1));
}

/**
 * coheriq_recording_compare:
 * @self: a recording
 * @choices: (nullable) (array zero-terminated=1): a domain's name, then an engine to replay it on,
 *   and so on; an empty name stands for all the engines that may be chosen automatically. With
 *   %NULL or no items, each domain is replayed on all of those.
 * @cancellable: (nullable): a cancellable
 * @progress: (nullable) (scope call) (closure progress_data): called as the work goes on
 * @progress_data: data for @progress
 * @error: return location for an error
 *
 * Checks and times engines on the recorded calls, each in a helper process, and works out which
 * would speed the program up the most. An engine that fails is no error: its rows say what
 * happened.
 *
 * Returns: (transfer full): the JSON that `coheriq compare --report` writes
 *
 * Since: 1.1
 */
char *
coheriq_recording_compare (CoheriqRecording *self,
                           const char *const *choices,
                           GCancellable *cancellable,
                           CoheriqProgressFunc progress,
                           gpointer progress_data,
                           GError **error)
{
  g_autoptr (GArray) options = g_array_new (FALSE, FALSE, sizeof (CoheriqOption));
  g_autoptr (GPtrArray) used = g_ptr_array_new ();
  g_autoptr (GArray) candidates = NULL;
  json_auto_t *report = NULL;
  Comparison comparison = { self,          choices,      cancellable,       progress,
                            progress_data, .used = used, .options = options };

  g_return_val_if_fail (COHERIQ_IS_RECORDING (self), NULL);
  g_return_val_if_fail (choices == NULL || g_strv_length ((GStrv) choices) % 2 == 0, NULL);

  g_array_set_clear_func (options, option_clear);
  comparison.candidates = candidates = coheriq_recording_list_candidates (self);
  for (guint i = 0; i < candidates->len; i++)
    coheriq_set_add (used, g_array_index (candidates, CoheriqRecordedCandidate, i).domain->name);

  report = coheriq_recording_summarize (self);
  comparison.rows = json_array ();
  json_object_set_new (report, "rows", comparison.rows);

  for (; comparison.n_done < used->len; comparison.n_done++)
    {
      const char *domain = used->pdata[comparison.n_done];
      g_autoptr (GPtrArray) engines = list_named (&comparison, domain);

      if (engines != NULL)
        compare_domain (&comparison, coheriq_recording_find_domain (self, domain), engines);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
    }

  add_advice (&comparison, report);
  return coheriq_json_to_text (report);
}
