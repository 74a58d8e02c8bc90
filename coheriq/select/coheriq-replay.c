/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Unlike a workload, a program's call was not written to be run again. So the reference may fail
 * it, or answer differently each time, and the call is then unchecked. No engine is blamed. */

#include "config.h"

#include "coheriq-launch-private.h"
#include "coheriq-recording-file-private.h"
#include "coheriq-replay-launch-private.h"
#include "coheriq-replay-private.h"

#include <glib/gi18n-lib.h>

/* Every call is checked. So many of each group are also repeated, to be timed. */
#define MAX_TIMED_IN_GROUP 8
#define MAX_TIMED 256

/* How often the reference must repeat a quick call's result before an engine's miss counts. */
#define N_CONFIRMATIONS 8
#define QUICK_CALL_MS 10

static void
unref_row (gpointer row)
{
  g_clear_object (&row);
}

void
coheriq_replay_clear (CoheriqReplay *self)
{
  g_clear_pointer (&self->runner.classes, g_ptr_array_unref);
  coheriq_runner_clear (&self->runner);
  g_clear_pointer (&self->inspection, coheriq_outcome_free);
  g_clear_pointer (&self->expected, g_ptr_array_unref);
  g_clear_pointer (&self->inventory, coheriq_inventory_free);
  g_clear_pointer (&self->calls, g_array_unref);
  g_clear_pointer (&self->confirmed, g_hash_table_unref);
}

/* The timed calls of a group are evenly spaced, from its first, which holds any warming up. */
static void
list_calls (CoheriqReplay *self)
{
  CoheriqRecording *recording = self->recording;
  g_autofree guint64 *totals = g_new0 (guint64, recording->groups->len);
  g_autofree guint64 *positions = g_new0 (guint64, recording->groups->len);
  guint n_groups = 0;
  guint n_timed;

  for (guint i = 0; i < recording->calls->len; i++)
    if (coheriq_recording_get_call (recording, i)->group->domain == self->domain)
      n_groups += totals[coheriq_recording_get_call (recording, i)->group->index]++ == 0;

  n_timed = CLAMP (MAX_TIMED / MAX (n_groups, 1), 1, MAX_TIMED_IN_GROUP);
  for (guint i = 0; i < recording->calls->len; i++)
    {
      guint group = coheriq_recording_get_call (recording, i)->group->index;
      CoheriqReplayed item = { i };

      if (totals[group] == 0)
        continue;

      item.is_timed = self->runner.depth != COHERIQ_DEPTH_VERIFY &&
                      positions[group]++ * n_timed % totals[group] < n_timed;
      g_array_append_val (self->calls, item);
    }
}

/* Finds a helper that can load the domain, and with that the engines. */
gboolean
coheriq_replay_start (CoheriqReplay *self, GError **error)
{
  CoheriqRunner *runner = &self->runner;

  self->inventory = g_new (CoheriqInventory, 1);
  *self->inventory = (CoheriqInventory){ .domain = self->domain->name,
                                         .candidates = g_ptr_array_new (),
                                         .engines = g_ptr_array_new () };
  self->expected = g_ptr_array_new_with_free_func (unref_row);
  g_ptr_array_set_size (self->expected, (int) self->recording->calls->len);
  self->confirmed = g_hash_table_new (NULL, NULL);
  self->calls = g_array_new (FALSE, FALSE, sizeof (CoheriqReplayed));
  list_calls (self);

  runner->inventory = self->inventory;
  runner->classes = g_ptr_array_new ();
  runner->calls = self->calls;
  runner->child.recording_fd = self->recording->fd;
  if (!coheriq_check_may_launch (error))
    return FALSE;

  /* The results are as large as the recording, so they go to the disk too. */
  runner->child.results_fd = coheriq_create_temporary_file (error);
  if (runner->child.results_fd < 0)
    return FALSE;

  runner->child.environment = g_new0 (char *, 1);
  self->inspection =
      coheriq_find_replay_helper (runner, self->domain, self->recording->is_fresh, error);
  runner->installed = self->inspection != NULL ? self->inspection->installed : NULL;

  return self->inspection != NULL;
}

/* Drops the rows that are not those of @calls, since an engine may write into the helper's pipe. */
static CoheriqOutcome *
run (CoheriqReplay *self, CoheriqTask task, const char *request, GArray *calls, GError **error)
{
  CoheriqOutcome *outcome;
  guint n_rows = 0;

  self->runner.calls = calls;
  outcome = coheriq_runner_run (&self->runner, task, request,
                                self->runner.depth != COHERIQ_DEPTH_VERIFY, error);
  self->runner.calls = self->calls;
  if (outcome == NULL)
    return NULL;

  while (n_rows < MIN (outcome->rows->len, calls->len) &&
         ((CoheriqMeasurement *) outcome->rows->pdata[n_rows])->call ==
             g_array_index (calls, CoheriqReplayed, n_rows).call)
    n_rows++;
  g_ptr_array_set_size (outcome->rows, (int) n_rows);

  if (n_rows == calls->len)
    outcome->verdict->class_name = NULL;
  else
    outcome->verdict->call = g_array_index (calls, CoheriqReplayed, n_rows).call;

  if (outcome->verdict->status == COHERIQ_STATUS_MISSING)
    outcome->verdict->status = COHERIQ_STATUS_UNAVAILABLE;

  return outcome;
}

/* Notes what came of the reference's run of @call. */
static void
expect (CoheriqReplay *self, guint call, CoheriqMeasurement *row)
{
  const CoheriqRecordedCall *recorded = coheriq_recording_get_call (self->recording, call);
  CoheriqMeasurement *kept;
  g_autofree char *reason = NULL;

  if (row->status == COHERIQ_STATUS_OK || row->status == COHERIQ_STATUS_UNCHECKED)
    kept = g_object_ref (row);
  else
    {
      reason = g_strdup_printf (row->status == COHERIQ_STATUS_WRONG
                                    ? _ ("The reference does not repeat its own result. %s")
                                    : _ ("The reference cannot replay it. %s"),
                                row->reason != NULL ? row->reason : "");
      kept = coheriq_measurement_new (NULL);
      coheriq_measurement_set_status (kept, COHERIQ_STATUS_UNCHECKED, reason);
      kept->class_name = recorded->group->candidate;
      kept->workload = row->call == call ? row->workload : NULL;
      kept->size = recorded->size;
      kept->call = call;
    }

  g_clear_object (&self->expected->pdata[call]);
  self->expected->pdata[call] = kept;
}

/* A candidate that ends the helper is given up, and another helper takes the remaining calls. */
static void
take_results (CoheriqReplay *self, const CoheriqOutcome *outcome, GArray *left)
{
  const char *fatal = outcome->verdict->class_name;
  guint n_left = 0;

  for (guint i = 0; i < left->len; i++)
    {
      CoheriqReplayed item = g_array_index (left, CoheriqReplayed, i);
      const char *candidate =
          coheriq_recording_get_call (self->recording, item.call)->group->candidate;

      if (i < outcome->rows->len)
        expect (self, item.call, outcome->rows->pdata[i]);
      else if (fatal != NULL && candidate != fatal && i > outcome->rows->len)
        g_array_index (left, CoheriqReplayed, n_left++) = item;
      else
        {
          if (outcome->verdict->status == COHERIQ_STATUS_OK)
            outcome->verdict->status = COHERIQ_STATUS_FAILED;
          expect (self, item.call, outcome->verdict);
        }
    }

  g_array_set_size (left, n_left);
}

/* Gets the results that engines are held to. */
gboolean
coheriq_replay_run_reference (CoheriqReplay *self, GError **error)
{
  g_autoptr (GArray) left = g_array_copy (self->calls);

  do
    {
      CoheriqOutcome *outcome = run (self, COHERIQ_TASK_EXPECT, COHERIQ_REFERENCE, left, error);
      CoheriqOutcome *earlier = self->runner.reference;

      if (outcome == NULL)
        return FALSE;

      take_results (self, outcome, left);
      self->runner.reference = outcome;
      if (earlier != NULL)
        {
          outcome->has_printed |= earlier->has_printed;
          outcome->longest_seconds = MAX (outcome->longest_seconds, earlier->longest_seconds);
          coheriq_outcome_free (earlier);
        }
    }
  while (left->len > 0);

  return TRUE;
}

/* A result may depend on chance, the time or the process. So the reference has to match its own
 * result, in another process, on each call that an engine missed. */
static gboolean
confirm_misses (CoheriqReplay *self, const GPtrArray *rows, GError **error)
{
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (CoheriqReplayed));
  g_autoptr (CoheriqOutcome) outcome = NULL;

  for (guint i = 0; i < rows->len; i++)
    {
      const CoheriqMeasurement *row = rows->pdata[i];
      const CoheriqMeasurement *expected = self->expected->pdata[row->call];
      CoheriqReplayed item = { row->call, expected->offset };
      /* Where many are missed, each can be run once, and chance will still show. */
      guint n_runs = expected->first_ms < QUICK_CALL_MS && calls->len < MAX_TIMED * N_CONFIRMATIONS
                         ? N_CONFIRMATIONS
                         : 1;

      if (row->status == COHERIQ_STATUS_WRONG &&
          g_hash_table_add (self->confirmed, GUINT_TO_POINTER (row->call)))
        while (n_runs-- > 0)
          g_array_append_val (calls, item);
    }

  if (calls->len == 0)
    return TRUE;

  outcome = run (self, COHERIQ_TASK_CHECK, COHERIQ_REFERENCE, calls, error);
  for (guint i = 0; outcome != NULL && i < outcome->rows->len; i++)
    {
      CoheriqMeasurement *row = outcome->rows->pdata[i];

      if (row->status != COHERIQ_STATUS_OK)
        expect (self, row->call, row);
    }

  return outcome != NULL;
}

/* Runs @request on each call that can be checked. If it dies in one, the verdict has its class and
 * its number, and the later calls have no rows. */
CoheriqOutcome *
coheriq_replay_check (CoheriqReplay *self, const char *request, GError **error)
{
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (CoheriqReplayed));
  g_autoptr (CoheriqOutcome) outcome = NULL;

  for (guint i = 0; i < self->calls->len; i++)
    {
      CoheriqReplayed item = g_array_index (self->calls, CoheriqReplayed, i);
      const CoheriqMeasurement *expected = self->expected->pdata[item.call];

      item.offset = expected->offset;
      if (expected->status == COHERIQ_STATUS_OK)
        g_array_append_val (calls, item);
    }

  outcome = run (self, COHERIQ_TASK_CHECK, request, calls, error);
  if (outcome == NULL || !confirm_misses (self, outcome->rows, error))
    return NULL;

  for (guint i = outcome->rows->len; i > 0; i--)
    {
      const CoheriqMeasurement *row = outcome->rows->pdata[i - 1];

      if (((CoheriqMeasurement *) self->expected->pdata[row->call])->status != COHERIQ_STATUS_OK)
        g_ptr_array_remove_index (outcome->rows, i - 1);
    }

  return g_steal_pointer (&outcome);
}
