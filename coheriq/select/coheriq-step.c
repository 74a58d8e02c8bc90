/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A step solves its problem and checks the answer. At a timed size it then repeats the run and
 * checks again. At a quick size it ends with a problem from another seed, which shows an engine
 * that answers from what it kept of the first. A replayed call has no other problem. */

#include "config.h"

#include "coheriq-answer-private.h"
#include "coheriq-coverage-private.h"
#include "coheriq-result-private.h"
#include "coheriq-step-private.h"
#include "coheriq-timing-private.h"
#include "coheriq/core/coheriq-activation.h"
#include "coheriq/core/coheriq-error.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#define SEED 20011
#define QUICK_BUDGET_SECONDS 0.01
#define FULL_BUDGET_SECONDS 0.06
/* The reference tunes nothing, so a run of its code that is this long need not be repeated. */
#define LONG_RUN_SECONDS 0.5

typedef struct
{
  const CoheriqStep *step;
  const CoheriqJob *job;
  CoheriqWorkload *workload;
  gboolean is_repeated;
  /* How long the latest checked run took. */
  double seconds;
  double first_seconds;
  /* Why a result could not be compared. The step goes on, since it may yet be wrong. */
  GError *unchecked;
} Run;

static gboolean
solve (Run *self, guint32 seed, CoheriqAnswer *answer, GError **error)
{
  const CoheriqWorkloadClass *klass = COHERIQ_WORKLOAD_GET_CLASS (self->workload);
  gboolean has_run;

  coheriq_coverage_set_counting (TRUE);
  if (!klass->prepare (self->workload, self->step->size, seed, error) ||
      !coheriq_answer_fetch_arguments (answer, self->workload, error))
    return FALSE;

  coheriq_coverage_begin_run (self->workload);
  self->seconds = coheriq_get_seconds ();
  has_run = klass->run (self->workload, error);
  self->seconds = coheriq_get_seconds () - self->seconds;
  coheriq_coverage_end_run (self->workload);
  if (self->first_seconds == 0)
    self->first_seconds = self->seconds;

  if (!has_run || !coheriq_answer_fetch_result (answer, self->workload, error) ||
      !coheriq_answer_fetch_arguments (answer, self->workload, error))
    return FALSE;

  /* What a judge calls is checked by nothing, unless the judge is the whole check. */
  coheriq_coverage_set_counting (coheriq_workload_checks_itself (self->workload));
  return TRUE;
}

static gboolean
check (Run *self, const CoheriqAnswer *answer, const CoheriqAnswer *expected, GError **error)
{
  g_autoptr (GError) verdict = NULL;

  if (coheriq_answer_check (answer, expected, self->workload, &verdict))
    return TRUE;

  if (verdict->code != COHERIQ_RESULT_ERROR_UNCHECKED)
    {
      g_propagate_error (error, g_steal_pointer (&verdict));
      return FALSE;
    }

  if (self->unchecked == NULL)
    self->unchecked = g_steal_pointer (&verdict);
  return TRUE;
}

/* A program's result may be one that cannot be compared. Its call may also need state that the
 * helper lacks, and then raises the same exception under every engine. */
static gboolean
check_replayed (Run *self, const CoheriqAnswer *expected, GError **error)
{
  g_auto (CoheriqNode) root = { 0 };

  coheriq_node_init (&root, expected->result);
  if (root.kind != COHERIQ_NODE_EXCEPTION || self->step->may_raise)
    return check (self, expected, expected, error);

  g_set_error (error, COHERIQ_RESULT_ERROR, COHERIQ_RESULT_ERROR_UNCHECKED,
               _ ("It raises %s in a replay, and did not in the program"), root.text);
  return FALSE;
}

static gboolean
uses_up_problem (Run *self, const CoheriqAnswer *first)
{
  g_auto (CoheriqAnswer) second = { 0 };
  g_autoptr (GError) error = NULL;

  return self->seconds > LONG_RUN_SECONDS || g_variant_n_children (first->changes) > 0 ||
         coheriq_workload_get_private (self->workload)->fresh ||
         !COHERIQ_WORKLOAD_GET_CLASS (self->workload)->run (self->workload, &error) ||
         !coheriq_answer_fetch_result (&second, self->workload, &error) ||
         !coheriq_are_identical (first->result, second.result);
}

/* On the reference this makes and writes @expected, and on an engine it checks against that. */
static gboolean
solve_and_check (Run *self, guint32 seed, CoheriqAnswer *expected, GError **error)
{
  g_auto (CoheriqAnswer) answer = { 0 };

  if (self->job->task == COHERIQ_TASK_CHECK || coheriq_workload_checks_itself (self->workload))
    return solve (self, seed, &answer, error) && check (self, &answer, expected, error);

  if (!solve (self, seed, expected, error) ||
      !coheriq_answer_fetch_bounds (expected, self->workload, error))
    return FALSE;

  if (self->step->replayed != NULL && !check_replayed (self, expected, error))
    return FALSE;

  expected->needs_fresh_problem =
      self->is_repeated && seed == SEED && uses_up_problem (self, expected);
  if (coheriq_message_write (COHERIQ_RESULTS_FD, COHERIQ_MESSAGE_EXPECTED,
                             g_variant_new ("(v@a{sv}@adb)", expected->result, expected->changes,
                                            expected->bounds, expected->needs_fresh_problem)))
    return TRUE;

  g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN, g_strerror (errno));
  return FALSE;
}

static gboolean
read_expected (CoheriqResults *results, CoheriqAnswer *expected, GError **error)
{
  g_autoptr (GVariant) message =
      coheriq_message_read (results->file, &results->offset, COHERIQ_MESSAGE_EXPECTED);

  if (message != NULL)
    g_variant_get (message, "(v@a{sv}@adb)", &expected->result, &expected->changes,
                   &expected->bounds, &expected->needs_fresh_problem);
  else
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("The domain has other workloads than it had on the reference"));

  return message != NULL;
}

static gboolean
repeat (Run *self, const CoheriqAnswer *expected, CoheriqMeasurement *row, GError **error)
{
  const CoheriqWorkloadPrivate *priv = coheriq_workload_get_private (self->workload);
  const CoheriqTiming timing = {
    .workload = self->workload,
    .size = self->step->size,
    .seed = SEED,
    .budget_seconds =
        self->job->depth == COHERIQ_DEPTH_FULL ? FULL_BUDGET_SECONDS : QUICK_BUDGET_SECONDS,
    .is_fresh = expected->needs_fresh_problem || priv->fresh,
  };
  g_auto (CoheriqAnswer) last = { 0 };
  gboolean is_reference = self->job->task == COHERIQ_TASK_EXPECT ||
                          g_strcmp0 (priv->answered_by, COHERIQ_REFERENCE) == 0;

  /* A library may import or compile in its first call. */
  if (self->seconds > LONG_RUN_SECONDS && is_reference &&
      (self->step->replayed == NULL || !self->step->is_first))
    {
      row->ms = self->seconds * 1e3;
      return TRUE;
    }

  coheriq_coverage_set_counting (FALSE);
  return coheriq_timing_run (&timing, row, error) &&
         coheriq_answer_fetch_result (&last, self->workload, error) &&
         check (self, &last, expected, error);
}

static gboolean
run_step (Run *self, CoheriqResults *results, CoheriqMeasurement *row, GError **error)
{
  gboolean is_compared = !coheriq_workload_checks_itself (self->workload);
  gboolean has_second_seed =
      is_compared && self->step->panel == COHERIQ_PANEL_QUICK && self->step->replayed == NULL;
  gboolean is_engine = self->job->task == COHERIQ_TASK_CHECK;
  g_auto (CoheriqAnswer) first = { 0 };
  g_auto (CoheriqAnswer) second = { 0 };

  if (self->step->replayed != NULL && is_engine)
    results->offset = self->step->replayed->offset;
  else if (self->step->replayed != NULL)
    row->offset = (guint64) lseek (COHERIQ_RESULTS_FD, 0, SEEK_CUR);

  if (is_engine && ((is_compared && !read_expected (results, &first, error)) ||
                    (has_second_seed && !read_expected (results, &second, error))))
    return FALSE;

  return solve_and_check (self, SEED, &first, error) &&
         (!self->is_repeated || !(is_engine || self->job->is_timed) ||
          repeat (self, &first, row, error)) &&
         (!has_second_seed || solve_and_check (self, SEED + 1, &second, error));
}

/* Fills in the outcome in @row. */
void
coheriq_step_run (const CoheriqStep *step,
                  const CoheriqJob *job,
                  CoheriqResults *results,
                  CoheriqMeasurement *row)
{
  const CoheriqWorkloadPrivate *priv = coheriq_workload_get_private (step->workload);
  Run run = { step, job, step->workload,
              .is_repeated =
                  step->panel == COHERIQ_PANEL_QUICK ||
                  (step->panel == COHERIQ_PANEL_FULL && job->depth != COHERIQ_DEPTH_VERIFY) };
  g_autoptr (GError) error = NULL;
  gboolean is_done;

  g_object_set (step->workload, "bytes", MIN (step->size, (guint64) G_MAXINT64), "location", NULL,
                "answered-by", NULL, "handed-on", FALSE, "error", 0., "bound", 0., NULL);

  /* A binding may fail without an error, or set one and not fail. */
  is_done = run_step (&run, results, row, &error) && error == NULL;
  if (is_done)
    error = g_steal_pointer (&run.unchecked);
  g_clear_error (&run.unchecked);

  if (error != NULL && error->domain == COHERIQ_RESULT_ERROR)
    coheriq_measurement_set_status (row,
                                    error->code == COHERIQ_RESULT_ERROR_UNCHECKED
                                        ? COHERIQ_STATUS_UNCHECKED
                                        : COHERIQ_STATUS_WRONG,
                                    error->message);
  else if (!is_done)
    coheriq_measurement_set_status (row, COHERIQ_STATUS_FAILED,
                                    error != NULL ? error->message : _ ("It gave no reason"));

  coheriq_coverage_set_counting (FALSE);
  coheriq_coverage_end_step (row->status != COHERIQ_STATUS_UNCHECKED);

  if (!is_done || !job->is_timed)
    row->ms = row->spread = 0;
  if (row->status == COHERIQ_STATUS_WRONG)
    {
      row->error = priv->error;
      row->bound = priv->bound;
    }

  row->is_judged = row->ms > 0 && step->is_first;
  row->bytes = priv->bytes;
  row->location = g_intern_string (priv->location);
  row->answered_by = g_intern_string (priv->answered_by);
  row->answered_itself = coheriq_coverage_is_own (priv->answered_by);
  row->handed_on = priv->handed_on;
  row->declined = priv->declined;
  row->first_ms = run.first_seconds * 1e3;
  row->difference = priv->difference;
}
