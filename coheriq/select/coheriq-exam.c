/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-child-private.h"
#include "coheriq-declarations-private.h"
#include "coheriq-exam-private.h"
#include "coheriq-launch-private.h"
#include "coheriq/core/coheriq-activation.h"
#include "coheriq/core/coheriq-engine-info-private.h"
#include "coheriq/core/coheriq-limits-private.h"
#include "coheriq/core/coheriq-names-private.h"
#include "coheriq/core/coheriq-paths-private.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/mman.h>

#define QUICK_LIMIT_SECONDS 10
#define OTHER_LIMIT_SECONDS 60
/* How many times the reference's longest step an engine gets on top of that. */
#define SLOWNESS_ALLOWED 10
#define MAX_LIMIT_SECONDS 86400

void
coheriq_exam_clear (CoheriqExam *self)
{
  g_strfreev (self->argv);
  g_clear_pointer (&self->results, g_io_channel_unref);
}

gboolean
coheriq_check_has_workloads (const CoheriqDomainRecord *domain, GError **error)
{
  if (coheriq_get_workloads_func (domain->name, NULL) != NULL)
    return TRUE;

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
               _ ("Domain “%s” supplies no workloads, so its engines cannot be checked or timed"),
               domain->name);
  return FALSE;
}

/* Returns what enables @engine on @circuit, one of those in its @entry. */
char *
coheriq_get_request (const char *engine, JsonObject *entry, JsonObject *circuit)
{
  g_autoptr (GPtrArray) circuits = coheriq_json_get_objects (entry, "circuits");

  if (coheriq_json_get_flag (entry, "composed") ||
      (circuit == circuits->pdata[0] && !coheriq_json_has_string (circuit, "kind", "software")))
    return g_strdup (engine);

  return g_strdup_printf ("%s@%u", engine, (guint) coheriq_json_get_count (circuit, "index"));
}

static gboolean
get_limit (CoheriqExam *self, gboolean is_reference, double *seconds, GError **error)
{
  const char *text = coheriq_getenv ("COHERIQ_PROBE_TIMEOUT");
  g_autofree char *shown = NULL;
  char *end = "";

  if (text != NULL)
    *seconds = g_ascii_strtod (text, &end);
  else
    *seconds = (g_str_equal (self->panel, "quick") ? QUICK_LIMIT_SECONDS : OTHER_LIMIT_SECONDS) +
               SLOWNESS_ALLOWED * self->reference_seconds;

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
report_progress (JsonObject *step, gpointer user_data)
{
  CoheriqExam *self = user_data;
  double part =
      coheriq_json_get_number (step, "step") / MAX (coheriq_json_get_number (step, "steps"), 1);

  /* An engine with several circuits goes over its steps again. */
  self->fraction = CLAMP ((self->n_done + part) / MAX (self->n_engines, 1), self->fraction, 1);

  if (self->progress != NULL)
    self->progress (self->fraction, self->request, coheriq_json_get_string (step, "class", NULL),
                    self->progress_data);
}

static gboolean
get_ready (CoheriqExam *self, GError **error)
{
  int fd;

  if (self->argv == NULL)
    self->argv = coheriq_launch_get_argv (self->search->domain, error);
  if (self->argv == NULL || self->results != NULL)
    return self->argv != NULL;

  fd = coheriq_move_fd_up (memfd_create ("coheriq-results", MFD_CLOEXEC));
  if (fd < 0)
    {
      g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE, g_strerror (errno));
      return FALSE;
    }

  self->results = g_io_channel_unix_new (fd);
  g_io_channel_set_close_on_unref (self->results, TRUE);
  return TRUE;
}

static CoheriqEngineInfo *
find_info (CoheriqExam *self, const char *engine)
{
  return g_hash_table_lookup (coheriq_search_get_catalog (self->search)->chosen, engine);
}

static JsonObject *
run (CoheriqExam *self, const char *task, const char *request, gboolean is_timed, GError **error)
{
  gboolean is_reference = g_str_equal (task, "expect");
  g_autoptr (JsonObject) job = json_object_new ();
  g_auto (GStrv) environment = NULL;
  JsonObject *outcome;
  CoheriqChild child = {
    /* What the domain itself prints is no engine's fault. */
    .may_print = is_reference || self->reference_prints || g_str_equal (task, "survey"),
    .cancellable = self->cancellable,
    .started_step = report_progress,
    .user_data = self,
  };

  if (!get_limit (self, is_reference, &child.limit_seconds, error) || !get_ready (self, error))
    return NULL;

  coheriq_json_set_string (job, "version", COHERIQ_VERSION);
  coheriq_json_set_string (job, "domain", self->search->domain->name);
  coheriq_json_set_string (job, "request", request);
  coheriq_json_set_string (job, "task", task);
  coheriq_json_set_string (job, "panel", self->panel);
  json_object_set_boolean_member (job, "timed", is_timed);
  json_object_set_boolean_member (job, "as_written", find_info (self, request) == NULL);

  child.argv = self->argv;
  child.environment = environment = coheriq_launch_get_environment (job, self->may_tune);
  child.results_fd = g_io_channel_unix_get_fd (self->results);

  self->request = request;
  report_progress (NULL, self);
  outcome = coheriq_child_run (&child, error);

  if (is_reference)
    {
      self->reference_prints = child.has_printed;
      self->reference_seconds = child.longest_seconds;
    }

  return outcome;
}

/* Makes the first miss among the rows the verdict on the whole run. */
static void
sum_up (JsonObject *outcome)
{
  g_autoptr (GPtrArray) rows = coheriq_json_get_objects (outcome, "rows");

  for (guint i = 0; i < rows->len && coheriq_json_has_string (outcome, "status", "ok"); i++)
    if (!coheriq_json_has_string (rows->pdata[i], "status", "ok"))
      coheriq_json_copy (outcome, rows->pdata[i], "status", "reason", "class", "workload", "size",
                         "error", "bound", NULL);
}

/* Gets the results that engines are held to. It is an error that the reference fails. */
JsonObject *
coheriq_exam_run_reference (CoheriqExam *self, gboolean is_timed, GError **error)
{
  g_autoptr (JsonObject) outcome = run (self, "expect", COHERIQ_REFERENCE, is_timed, error);
  const char *reason;

  if (outcome == NULL)
    return NULL;

  sum_up (outcome);
  if (coheriq_json_has_string (outcome, "status", "ok"))
    return g_steal_pointer (&outcome);

  reason = coheriq_json_get_string (outcome, "reason", "");
  if (json_object_has_member (outcome, "class"))
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("The reference of domain “%s” fails its own workload “%s” at size %.0f. %s"),
                 self->search->domain->name, coheriq_json_get_string (outcome, "class", ""),
                 coheriq_json_get_number (outcome, "size"), reason);
  else
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("Cannot run the reference of domain “%s”. %s"), self->search->domain->name,
                 reason);

  return NULL;
}

/* Finds the lineage and circuits of @request. It is an error that nothing has that name. */
JsonObject *
coheriq_exam_survey (CoheriqExam *self, const char *request, GError **error)
{
  const CoheriqEngineInfo *info = find_info (self, request);
  g_autoptr (JsonObject) outcome = NULL;
  gboolean is_missing;

  if (strlen (request) > COHERIQ_MAX_REQUEST_BYTES)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE_NOT_FOUND,
                   _ ("An engine’s name is longer than the limit of %d bytes"),
                   COHERIQ_MAX_REQUEST_BYTES);
      return NULL;
    }

  outcome = run (self, "survey", request, FALSE, error);
  if (outcome == NULL)
    return NULL;

  is_missing = coheriq_json_has_string (outcome, "status", "missing");
  if (is_missing && info == NULL)
    {
      g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE_NOT_FOUND,
                           coheriq_json_get_string (outcome, "reason", ""));
      return NULL;
    }

  /* The helper may also have found a plugin that the program's own engine shadows. */
  if (is_missing ||
      (info != NULL && info->keys == NULL && coheriq_json_get_flag (outcome, "has_plugin")))
    {
      coheriq_json_set_string (outcome, "status", "unavailable");
      coheriq_json_set_string (
          outcome, "reason",
          _ ("It exists only in the calling process, so a helper process cannot check or time it"));
    }

  if (info == NULL)
    json_object_set_boolean_member (outcome, "composed", TRUE);

  return g_steal_pointer (&outcome);
}

/* Runs @request against the results of coheriq_exam_run_reference (). */
JsonObject *
coheriq_exam_run_engine (CoheriqExam *self, const char *request, gboolean is_timed, GError **error)
{
  JsonObject *outcome = run (self, "check", request, is_timed, error);

  if (coheriq_json_has_string (outcome, "status", "missing"))
    coheriq_json_set_string (outcome, "status", "unavailable");
  if (outcome != NULL && is_timed)
    sum_up (outcome);

  return outcome;
}
