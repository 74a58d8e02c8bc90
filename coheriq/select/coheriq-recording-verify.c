/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-replay-private.h"
#include "coheriq/core/coheriq-error.h"
#include "coheriq/core/coheriq-names-private.h"

#include <glib/gi18n-lib.h>

/* Adds a check for each of the calls that no engine can be held to. */
static void
add_unchecked (CoheriqReplay *replay, GPtrArray *rows)
{
  for (guint i = 0; i < replay->expected->len; i++)
    {
      const CoheriqMeasurement *expected = replay->expected->pdata[i];

      if (expected != NULL && expected->status != COHERIQ_STATUS_OK)
        {
          g_ptr_array_add (rows, coheriq_measurement_new (NULL));
          coheriq_measurement_copy_verdict (rows->pdata[rows->len - 1], expected);
        }
    }

  for (guint i = 0; i < replay->recording->groups->len; i++)
    {
      const CoheriqRecordedGroup *group = replay->recording->groups->pdata[i];

      if (group->domain == replay->domain && group->n_unstored > 0)
        {
          CoheriqMeasurement *row = coheriq_measurement_new (NULL);

          row->class_name = group->candidate;
          coheriq_measurement_set_status (row, COHERIQ_STATUS_UNCHECKED, group->reason);
          g_ptr_array_add (rows, row);
        }
    }
}

static gboolean
verify_target (CoheriqReplay *replay, CoheriqMeasurement *summary, GListStore *list, GError **error)
{
  g_autoptr (CoheriqOutcome) outcome = NULL;

  if (summary->status != COHERIQ_STATUS_OK)
    {
      g_list_store_append (list, summary);
      return TRUE;
    }

  outcome = coheriq_replay_check (replay, summary->request, error);
  if (outcome == NULL)
    return FALSE;

  add_unchecked (replay, outcome->rows);
  coheriq_outcome_list_checks (outcome, summary, list);
  return TRUE;
}

static gboolean
check_has_calls (CoheriqRecording *self, const char *name, GError **error)
{
  const CoheriqRecordedDomain *domain = coheriq_recording_find_domain (self, name);
  g_autofree char *shown = coheriq_name_for_display (name);
  const char *reason = domain != NULL ? domain->reason : NULL;

  if (coheriq_recording_has_calls (self, domain))
    return TRUE;

  for (guint i = 0; i < self->groups->len && reason == NULL; i++)
    if (((CoheriqRecordedGroup *) self->groups->pdata[i])->domain == domain)
      reason = ((CoheriqRecordedGroup *) self->groups->pdata[i])->reason;

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
               _ ("The recording holds no calls of domain “%s”%s%s"), shown,
               reason != NULL ? ". " : "", reason != NULL ? reason : "");
  return FALSE;
}

/**
 * coheriq_recording_verify:
 * @self: a recording
 * @domain: the name of a domain whose calls it holds
 * @engine: an engine's name, `a+b` or `a@circuit`
 * @cancellable: (nullable): a cancellable
 * @progress: (nullable) (scope call) (closure progress_data): called as the work goes on
 * @progress_data: data for @progress
 * @error: return location for an error
 *
 * Does [func@verify] with the recorded calls in place of the domain's workloads. A check's class is
 * its candidate, and its workload shows the arguments. This process need not know the domain.
 *
 * Returns: (transfer full): a [class@Measurement] for each check
 *
 * Since: 1.1
 */
GListModel *
coheriq_recording_verify (CoheriqRecording *self,
                          const char *domain,
                          const char *engine,
                          GCancellable *cancellable,
                          CoheriqProgressFunc progress,
                          gpointer progress_data,
                          GError **error)
{
  g_autoptr (GListStore) list = g_list_store_new (COHERIQ_TYPE_MEASUREMENT);
  g_auto (CoheriqReplay) replay = {
    self,
    .runner = { .depth = COHERIQ_DEPTH_VERIFY,
                .cancellable = cancellable,
                .progress = progress,
                .progress_data = progress_data,
                .n_engines = 2 },
  };
  g_autoptr (CoheriqOutcome) found = NULL;

  g_return_val_if_fail (COHERIQ_IS_RECORDING (self), NULL);
  g_return_val_if_fail (domain != NULL, NULL);
  g_return_val_if_fail (engine != NULL, NULL);

  replay.domain = coheriq_recording_find_domain (self, domain);
  if (!check_has_calls (self, domain, error) || !coheriq_replay_start (&replay, error) ||
      (found = coheriq_runner_inspect (&replay.runner, engine, error)) == NULL ||
      !coheriq_replay_run_reference (&replay, error))
    return NULL;

  replay.runner.n_engines = found->entry->targets->len + 1;
  for (guint i = 0; i < found->entry->targets->len; i++)
    {
      replay.runner.n_done++;
      if (!verify_target (&replay, ((CoheriqTarget *) found->entry->targets->pdata[i])->summary,
                          list, error))
        return NULL;
    }

  return G_LIST_MODEL (g_steal_pointer (&list));
}
