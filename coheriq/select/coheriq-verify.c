/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-exam-private.h"
#include "coheriq-measurement-private.h"
#include "coheriq/core/coheriq-activation.h"

static void
append (
    GListStore *list, const char *engine, JsonObject *entry, JsonObject *circuit, JsonObject *row)
{
  g_autoptr (CoheriqMeasurement) measurement = coheriq_measurement_new (engine, entry, circuit);

  coheriq_measurement_read (measurement, row);
  g_list_store_append (list, measurement);
}

static gboolean
verify_circuit (CoheriqExam *exam,
                const char *engine,
                JsonObject *entry,
                JsonObject *circuit,
                GListStore *list,
                GError **error)
{
  g_autofree char *request = coheriq_get_request (engine, entry, circuit);
  g_autoptr (JsonObject) outcome = coheriq_exam_run_engine (exam, request, FALSE, error);
  g_autoptr (GPtrArray) rows = coheriq_json_get_objects (outcome, "rows");

  if (outcome == NULL)
    return FALSE;

  if (!coheriq_json_has_string (outcome, "status", "ok"))
    g_ptr_array_add (rows, outcome);

  for (guint i = 0; i < rows->len; i++)
    append (list, engine, entry, circuit, rows->pdata[i]);

  return TRUE;
}

static char *
resolve (const char *domain, const char *engine, GCancellable *cancellable, GError **error)
{
  g_autoptr (CoheriqPassport) passport = NULL;

  if (!g_str_equal (engine, COHERIQ_AUTO))
    return g_strdup (engine);

  passport =
      coheriq_probe (domain, NULL, COHERIQ_PROBE_FLAGS_IF_NEEDED, cancellable, NULL, NULL, error);
  return passport != NULL ? coheriq_passport_choose (passport, NULL, error) : NULL;
}

/* An engine that follows the passport must be checked with the bases that a program would give it,
 * and its helper cannot measure them. */
static JsonObject *
survey (CoheriqExam *exam, const char *request, GError **error)
{
  g_autoptr (JsonObject) entry = coheriq_exam_survey (exam, request, error);
  g_autoptr (CoheriqPassport) passport = NULL;

  if (!coheriq_json_get_flag (entry, "needs_passport"))
    return g_steal_pointer (&entry);

  passport = coheriq_probe (exam->search->domain->name, NULL, COHERIQ_PROBE_FLAGS_IF_NEEDED,
                            exam->cancellable, NULL, NULL, error);
  return passport != NULL ? coheriq_exam_survey (exam, request, error) : NULL;
}

/**
 * coheriq_verify:
 * @domain: the name of a domain that supplies workloads
 * @engine: anything that [func@enable_engine] takes
 * @cancellable: (nullable): a cancellable
 * @progress: (nullable) (scope call) (closure progress_data): called as the work goes on
 * @progress_data: data for @progress
 * @error: return location for an error
 *
 * Checks @engine against the reference, in helper processes, on each of its circuits unless it
 * names one. Every workload runs at its awkward sizes, its quick ones and the first of its full
 * ones. If @engine goes by the passport, what that lacks is measured first.
 *
 * Checking goes on after a miss. If the engine cannot start, crashes or hangs, the last item for
 * that circuit says so.
 *
 * Returns: (transfer full): a [class@Measurement] for each check; the engine is right if all of
 * them are `ok`
 *
 * Since: 1.0
 */
GListModel *
coheriq_verify (const char *domain,
                const char *engine,
                GCancellable *cancellable,
                CoheriqProgressFunc progress,
                gpointer progress_data,
                GError **error)
{
  g_autoptr (GListStore) list = g_list_store_new (COHERIQ_TYPE_MEASUREMENT);
  g_auto (CoheriqSearch) search = { 0 };
  g_auto (CoheriqExam) exam = { &search, "verify", FALSE, cancellable, progress, progress_data };
  g_autoptr (JsonObject) expected = NULL;
  g_autoptr (GPtrArray) circuits = NULL;
  g_autoptr (JsonObject) entry = NULL;
  g_autofree char *request = NULL;

  g_return_val_if_fail (domain != NULL, NULL);
  g_return_val_if_fail (engine != NULL, NULL);

  search.domain = coheriq_load_domain (domain, error);
  if (search.domain == NULL || !coheriq_check_has_workloads (search.domain, error))
    return NULL;

  request = resolve (domain, engine, cancellable, error);
  entry = request != NULL ? survey (&exam, request, error) : NULL;
  if (entry == NULL)
    return NULL;

  if (!coheriq_json_has_string (entry, "status", "ok"))
    {
      append (list, request, NULL, NULL, entry);
      return G_LIST_MODEL (g_steal_pointer (&list));
    }

  circuits = coheriq_json_get_objects (entry, "circuits");
  exam.n_engines = 1 + circuits->len;

  expected = coheriq_exam_run_reference (&exam, FALSE, error);
  if (expected == NULL)
    return NULL;

  for (guint i = 0; i < circuits->len; i++)
    {
      exam.n_done++;
      if (!verify_circuit (&exam, request, entry, circuits->pdata[i], list, error))
        return NULL;
    }

  return G_LIST_MODEL (g_steal_pointer (&list));
}
