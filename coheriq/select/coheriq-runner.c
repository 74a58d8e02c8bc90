/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-launch-private.h"
#include "coheriq-runner-private.h"
#include "coheriq/core/coheriq-names-private.h"
#include "coheriq/core/coheriq-paths-private.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#define QUICK_LIMIT_SECONDS 10
#define OTHER_LIMIT_SECONDS 60
/* How many times the reference's longest step an engine gets on top of that. */
#define SLOWNESS_ALLOWED 10
#define MAX_LIMIT_SECONDS 86400

void
coheriq_runner_clear (CoheriqRunner *self)
{
  if (self->child.environment != NULL)
    close (self->child.results_fd);

  g_strfreev (self->child.argv);
  g_strfreev (self->child.environment);
  g_clear_pointer (&self->reference, coheriq_outcome_free);
}

static gboolean
get_limit (CoheriqRunner *self, gboolean is_reference, double *seconds, GError **error)
{
  const char *text = coheriq_getenv ("COHERIQ_PROBE_TIMEOUT");
  g_autofree char *shown = NULL;
  char *end = "";

  if (text != NULL)
    *seconds = g_ascii_strtod (text, &end);
  else
    *seconds = (self->depth == COHERIQ_DEPTH_QUICK ? QUICK_LIMIT_SECONDS : OTHER_LIMIT_SECONDS) +
               SLOWNESS_ALLOWED * (self->reference != NULL ? self->reference->longest_seconds : 0);

  if (*end == '\0' && *seconds > 0 && *seconds <= MAX_LIMIT_SECONDS)
    {
      *seconds *= is_reference ? SLOWNESS_ALLOWED : 1;
      return TRUE;
    }

  shown = coheriq_name_for_display (text != NULL ? text : "");
  g_set_error (
      error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
      _ ("COHERIQ_PROBE_TIMEOUT must be a number of seconds above 0 and up to %d, not “%s”"),
      MAX_LIMIT_SECONDS, shown);
  return FALSE;
}

static void
report_progress (double part, const char *class_name, gpointer user_data)
{
  CoheriqRunner *self = user_data;

  /* An engine with several circuits goes over its steps again. */
  self->fraction = CLAMP ((self->n_done + part) / MAX (self->n_engines, 1), self->fraction, 1);

  if (self->progress != NULL)
    self->progress (self->fraction, self->request, class_name, self->progress_data);
}

static gboolean
get_ready (CoheriqRunner *self, GError **error)
{
  CoheriqChild *child = &self->child;

  child->cancellable = self->cancellable;
  child->on_step = report_progress;
  child->user_data = self;
  if (child->environment != NULL)
    return TRUE;

  child->argv = coheriq_launch_get_argv (self->inventory, error);
  child->results_fd = child->argv != NULL ? coheriq_create_memory_file (error) : -1;
  if (child->results_fd < 0)
    return FALSE;

  child->environment = coheriq_launch_get_environment (self->inventory, self->may_tune);
  return TRUE;
}

/* Runs one helper. It is no error that the helper fails. */
CoheriqOutcome *
coheriq_runner_run (
    CoheriqRunner *self, CoheriqTask task, const char *request, gboolean is_timed, GError **error)
{
  const CoheriqJob job = {
    .domain = self->inventory->domain,
    .request = request,
    .task = task,
    .depth = self->depth,
    .is_timed = is_timed,
    .is_composed = self->installed != NULL
                       ? !coheriq_set_has (self->installed, request)
                       : coheriq_inventory_find (self->inventory, request) == NULL,
    .classes = self->classes,
    .calls = self->calls,
  };

  if (!get_limit (self, task == COHERIQ_TASK_EXPECT, &self->child.limit_seconds, error) ||
      !get_ready (self, error))
    return NULL;

  /* What the domain itself prints is no engine's fault. */
  self->child.may_print = task != COHERIQ_TASK_CHECK || self->reference->has_printed;
  self->request = request;
  report_progress (0, NULL, self);

  return coheriq_child_run (&self->child, &job, error);
}

/* Makes the first miss among the rows the verdict on the whole run. A result that cannot be
 * compared is one too, unless the reference gave it. */
static void
sum_up (CoheriqOutcome *outcome, gboolean is_reference)
{
  for (guint i = 0; i < outcome->rows->len && outcome->verdict->status == COHERIQ_STATUS_OK; i++)
    {
      const CoheriqMeasurement *row = outcome->rows->pdata[i];

      if (row->status != COHERIQ_STATUS_OK &&
          (row->status != COHERIQ_STATUS_UNCHECKED ||
           !(is_reference || g_strcmp0 (row->answered_by, COHERIQ_REFERENCE) == 0)))
        coheriq_measurement_copy_verdict (outcome->verdict, row);
    }
}

/* Gets the results that engines are held to. It is an error that the reference fails. */
gboolean
coheriq_runner_run_reference (CoheriqRunner *self, gboolean is_timed, GError **error)
{
  const CoheriqMeasurement *verdict;
  const char *reason;

  g_assert (self->reference == NULL);

  self->reference =
      coheriq_runner_run (self, COHERIQ_TASK_EXPECT, COHERIQ_REFERENCE, is_timed, error);
  if (self->reference == NULL)
    return FALSE;

  sum_up (self->reference, TRUE);
  verdict = self->reference->verdict;
  reason = verdict->reason != NULL ? verdict->reason : "";

  if (verdict->status == COHERIQ_STATUS_OK)
    return TRUE;

  if (verdict->class_name != NULL && !verdict->was_killed)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("The reference of domain “%s” fails its own workload “%s” at size %.0f. %s"),
                 self->inventory->domain, verdict->class_name, (double) verdict->size, reason);
  else
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("Cannot run the reference of domain “%s”. %s"), self->inventory->domain,
                 reason);

  return FALSE;
}

/* Finds what @request is, and its circuits. If it cannot run, its one target has none and says why.
 * It is an error that nothing has that name. */
CoheriqOutcome *
coheriq_runner_inspect (CoheriqRunner *self, const char *request, GError **error)
{
  CoheriqEngineInfo *info = coheriq_inventory_find (self->inventory, request);
  g_autoptr (CoheriqOutcome) outcome =
      coheriq_runner_run (self, COHERIQ_TASK_INSPECT, request, FALSE, error);
  gboolean is_missing;

  if (outcome == NULL)
    return NULL;

  is_missing = outcome->verdict->status == COHERIQ_STATUS_MISSING;
  if (is_missing && info == NULL)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE_NOT_FOUND, "%s",
                   outcome->verdict->reason);
      return NULL;
    }

  /* The helper may also have found a plugin that the program's own engine shadows. */
  if (is_missing ||
      (info != NULL && !coheriq_engine_info_has_plugin_file (info) && outcome->has_plugin_file))
    coheriq_measurement_set_status (
        outcome->verdict, COHERIQ_STATUS_UNAVAILABLE,
        _ ("It exists only in the calling process, so a helper process cannot check or time it"));

  if (outcome->verdict->status != COHERIQ_STATUS_OK)
    {
      g_ptr_array_set_size (outcome->entry->targets, 0);
      coheriq_measurement_copy_verdict (coheriq_entry_add_target (outcome->entry, NULL)->summary,
                                        outcome->verdict);
    }

  return g_steal_pointer (&outcome);
}

/* Holds @request to the reference, which is run first if it has not been. Unless this is verifying,
 * it times @request too, and the verdict sums up the rows. */
CoheriqOutcome *
coheriq_runner_check (CoheriqRunner *self, const char *request, GError **error)
{
  gboolean is_timed = self->depth != COHERIQ_DEPTH_VERIFY;
  CoheriqOutcome *outcome;

  if (self->reference == NULL)
    {
      self->n_engines++;
      if (!coheriq_runner_run_reference (self, FALSE, error))
        return NULL;
      self->n_done++;
    }

  outcome = coheriq_runner_run (self, COHERIQ_TASK_CHECK, request, is_timed, error);
  if (outcome != NULL && outcome->verdict->status == COHERIQ_STATUS_MISSING)
    outcome->verdict->status = COHERIQ_STATUS_UNAVAILABLE;
  if (outcome != NULL && is_timed)
    sum_up (outcome, FALSE);

  return outcome;
}

/* Appends the rows to @list as checks of the target that has @summary, and a verdict of failure. */
void
coheriq_outcome_list_checks (CoheriqOutcome *outcome, CoheriqMeasurement *summary, GListStore *list)
{
  if (outcome->verdict->status != COHERIQ_STATUS_OK)
    g_ptr_array_add (outcome->rows, g_object_ref (outcome->verdict));

  summary->unchecked = g_steal_pointer (&outcome->unchecked);
  summary->watched = outcome->is_watched;
  for (guint i = 0; i < outcome->rows->len; i++)
    {
      coheriq_measurement_set_owner (outcome->rows->pdata[i], summary);
      g_list_store_append (list, outcome->rows->pdata[i]);
    }
}
