/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-declarations-private.h"
#include "coheriq-runner-private.h"

static gboolean
verify_target (CoheriqRunner *runner, const CoheriqTarget *target, GListStore *list, GError **error)
{
  CoheriqMeasurement *summary = target->summary;
  g_autoptr (CoheriqOutcome) outcome = NULL;

  if (summary->status != COHERIQ_STATUS_OK)
    {
      g_list_store_append (list, summary);
      return TRUE;
    }

  outcome = coheriq_runner_check (runner, summary->request, error);
  if (outcome == NULL)
    return FALSE;

  coheriq_outcome_list_checks (outcome, summary, list);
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
static CoheriqOutcome *
inspect_request (CoheriqRunner *runner, const char *request, GError **error)
{
  g_autoptr (CoheriqOutcome) outcome = coheriq_runner_inspect (runner, request, error);
  g_autoptr (CoheriqPassport) passport = NULL;

  if (outcome == NULL || !outcome->needs_passport)
    return g_steal_pointer (&outcome);

  passport = coheriq_probe (runner->inventory->domain, NULL, COHERIQ_PROBE_FLAGS_IF_NEEDED,
                            runner->cancellable, NULL, NULL, error);
  return passport != NULL ? coheriq_runner_inspect (runner, request, error) : NULL;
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
 * names one. Every workload runs at all its sizes, but of the full panel only at the first.
 * If @engine goes by the passport, what that lacks is measured first.
 *
 * Checking goes on after a miss. If the engine cannot start, crashes or hangs, the last item for
 * that circuit says so.
 *
 * Returns: (transfer full): a [class@Measurement] for each check; the engine is right if all of
 * them are `ok`, as far as checks reach: see [property@Measurement:unchecked]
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
  g_autoptr (GPtrArray) classes = g_ptr_array_new ();
  g_autoptr (CoheriqInventory) inventory = NULL;
  g_auto (CoheriqRunner) runner = {
    .depth = COHERIQ_DEPTH_VERIFY,
    .classes = classes,
    .cancellable = cancellable,
    .progress = progress,
    .progress_data = progress_data,
  };
  g_autoptr (CoheriqOutcome) found = NULL;
  g_autofree char *request = NULL;

  g_return_val_if_fail (domain != NULL, NULL);
  g_return_val_if_fail (engine != NULL, NULL);

  runner.inventory = inventory = coheriq_inventory_new (domain, error);
  if (inventory == NULL || !coheriq_check_has_workloads (domain, error))
    return NULL;

  request = resolve (domain, engine, cancellable, error);
  found = request != NULL ? inspect_request (&runner, request, error) : NULL;
  if (found == NULL)
    return NULL;

  runner.n_engines = found->entry->targets->len;
  for (guint i = 0; i < found->entry->targets->len; i++, runner.n_done++)
    if (!verify_target (&runner, found->entry->targets->pdata[i], list, error))
      return NULL;

  return G_LIST_MODEL (g_steal_pointer (&list));
}
