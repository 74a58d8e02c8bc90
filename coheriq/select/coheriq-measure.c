/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Measures one engine, and makes its entry from what the helpers report and what was known. */

#include "config.h"

#include "coheriq-measure-private.h"
#include "coheriq-workload.h"

static const CoheriqTarget *
find_target (const CoheriqEntry *entry, const CoheriqTarget *like)
{
  for (guint i = 0; entry != NULL && i < entry->targets->len; i++)
    if (((CoheriqTarget *) entry->targets->pdata[i])->summary->request == like->summary->request)
      return entry->targets->pdata[i];

  return NULL;
}

static gboolean
is_left_out (CoheriqRunner *runner, const char *class_name)
{
  return runner->classes->len > 0 && !coheriq_set_has (runner->classes, class_name) &&
         !g_str_equal (class_name, COHERIQ_TRANSFER);
}

/* A build that failed in a class, or was wrong at a size, which this run left out still is. */
static gboolean
still_stands (CoheriqRunner *runner, const CoheriqMeasurement *failure, const GPtrArray *rows)
{
  if (failure->class_name == NULL || is_left_out (runner, failure->class_name))
    return failure->class_name != NULL;

  for (guint i = 0; i < rows->len; i++)
    {
      const CoheriqMeasurement *row = rows->pdata[i];

      if (row->class_name == failure->class_name && row->workload == failure->workload &&
          row->size == failure->size)
        return FALSE;
    }

  return failure->status == COHERIQ_STATUS_WRONG;
}

/* Adds the timed @rows of one class, or with NULL of each class that @target lacks. */
static void
add_rows (CoheriqTarget *target, const GPtrArray *rows, const char *class_name)
{
  g_autoptr (GPtrArray) present = g_ptr_array_new ();

  for (guint i = 0; i < target->rows->len; i++)
    coheriq_set_add (present, ((CoheriqMeasurement *) target->rows->pdata[i])->class_name);

  /* There is nothing to transfer where the data stays on the host. */
  if (g_str_equal (target->summary->location, COHERIQ_HOST_LOCATION))
    coheriq_set_add (present, COHERIQ_TRANSFER);

  for (guint i = 0; i < rows->len; i++)
    {
      CoheriqMeasurement *row = rows->pdata[i];

      if (row->ms > 0 && row->class_name != NULL && !coheriq_set_has (present, row->class_name) &&
          (class_name == NULL || row->class_name == class_name))
        g_ptr_array_add (target->rows, g_object_ref (row));
    }
}

/* An override is unchecked if neither this run nor the @kept one reached it. */
static GStrv
list_unchecked (const CoheriqOutcome *outcome, const CoheriqTarget *kept)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  GStrv before = kept != NULL ? kept->summary->unchecked : outcome->unchecked;

  for (GStrv name = before; outcome->is_watched && name != NULL && *name != NULL; name++)
    if (g_strv_contains ((const char *const *) outcome->unchecked, *name))
      g_strv_builder_add (names, *name);

  return g_strv_builder_end (names);
}

/* An engine that failed anywhere gets no time at all. If only some classes were run, the @earlier
 * target's rows of the others are kept, in their order. */
static void
record (CoheriqRunner *runner,
        CoheriqTarget *target,
        const CoheriqOutcome *outcome,
        const CoheriqTarget *earlier)
{
  CoheriqMeasurement *summary = target->summary;
  const CoheriqTarget *kept =
      runner->classes->len > 0 && earlier != NULL && earlier->rows->len > 0 ? earlier : NULL;

  coheriq_measurement_copy_verdict (
      summary, earlier != NULL && still_stands (runner, earlier->summary, outcome->rows)
                   ? earlier->summary
                   : outcome->verdict);
  if (summary->status != COHERIQ_STATUS_OK)
    return;

  summary->unchecked = list_unchecked (outcome, kept);
  summary->location = kept != NULL && kept->summary->location != NULL ? kept->summary->location
                                                                      : COHERIQ_HOST_LOCATION;
  for (guint i = 0; i < outcome->rows->len; i++)
    {
      const CoheriqMeasurement *row = outcome->rows->pdata[i];

      if (row->ms > 0 && row->location != NULL &&
          g_str_equal (summary->location, COHERIQ_HOST_LOCATION))
        summary->location = row->location;
    }

  for (guint i = 0; kept != NULL && i < kept->rows->len; i++)
    {
      const char *name = ((CoheriqMeasurement *) kept->rows->pdata[i])->class_name;

      add_rows (target, is_left_out (runner, name) ? kept->rows : outcome->rows, name);
    }
  add_rows (target, outcome->rows, NULL);
}

/* A target that is run only when named keeps its figures through a probe of some classes. */
static void
skip (CoheriqRunner *runner, CoheriqTarget *target, const CoheriqTarget *earlier)
{
  target->summary->status = COHERIQ_STATUS_SKIPPED;

  if (earlier != NULL && runner->classes->len > 0)
    {
      g_set_object (&target->summary, earlier->summary);
      g_ptr_array_unref (target->rows);
      target->rows = g_ptr_array_ref (earlier->rows);
    }
}

/* After a probe of some classes, the entry is whole only if the earlier one had all the others. */
static void
note_classes (CoheriqEntry *entry, const CoheriqEntry *earlier, const GPtrArray *classes)
{
  gboolean has_kept_all = TRUE;

  for (guint i = 0; i < entry->targets->len; i++)
    {
      const CoheriqTarget *target = entry->targets->pdata[i];
      const CoheriqTarget *before = find_target (earlier, target);

      has_kept_all &= target->rows->len == 0 || (before != NULL && before->rows->len > 0);
    }

  if (earlier != NULL)
    {
      entry->is_full = earlier->is_full;
      coheriq_set_add_all (entry->files, earlier->files);
    }

  if (earlier != NULL && has_kept_all)
    coheriq_set_add_all (entry->classes, earlier->classes);
  if (!has_kept_all || entry->classes->len > 0)
    coheriq_set_add_all (entry->classes, classes);
}

static CoheriqEntry *
measure_reference (CoheriqRunner *runner, const CoheriqEntry *earlier, GError **error)
{
  CoheriqTarget *target;
  CoheriqEntry *entry;

  if (!coheriq_runner_run_reference (runner, TRUE, error))
    return NULL;

  entry = g_steal_pointer (&runner->reference->entry);
  coheriq_set_add (entry->lineage, COHERIQ_REFERENCE);
  target = coheriq_entry_add_target (
      entry, coheriq_circuit_new (0, "cpu", COHERIQ_CIRCUIT_KIND_HOST, NULL));
  record (runner, target, runner->reference, find_target (earlier, target));

  return entry;
}

static CoheriqEntry *
measure_engine (CoheriqRunner *runner,
                const char *engine,
                gboolean is_named,
                const CoheriqEntry *earlier,
                GError **error)
{
  g_autoptr (CoheriqOutcome) inspection = coheriq_runner_inspect (runner, engine, error);

  if (inspection == NULL)
    return NULL;

  for (guint i = 0;
       inspection->verdict->status == COHERIQ_STATUS_OK && i < inspection->entry->targets->len; i++)
    {
      CoheriqTarget *target = inspection->entry->targets->pdata[i];
      g_autoptr (CoheriqOutcome) outcome = NULL;

      if (target->exclusion != NULL && !is_named)
        {
          skip (runner, target, find_target (earlier, target));
          continue;
        }

      outcome = coheriq_runner_check (runner, target->summary->request, error);
      if (outcome == NULL)
        return NULL;

      record (runner, target, outcome, find_target (earlier, target));
      coheriq_set_add_all (inspection->entry->files, outcome->entry->files);
    }

  return g_steal_pointer (&inspection->entry);
}

/* @earlier is the current entry of @engine, or NULL. Unless it @is_named, its circuits that are
 * never chosen are skipped. */
CoheriqEntry *
coheriq_measure (CoheriqRunner *runner,
                 const char *engine,
                 gboolean is_named,
                 const CoheriqEntry *earlier,
                 GError **error)
{
  CoheriqEntry *entry = g_str_equal (engine, COHERIQ_REFERENCE)
                            ? measure_reference (runner, earlier, error)
                            : measure_engine (runner, engine, is_named, earlier, error);

  if (entry == NULL)
    return NULL;

  entry->is_full = runner->depth == COHERIQ_DEPTH_FULL;
  if (runner->classes->len > 0)
    note_classes (entry, earlier, runner->classes);

  return entry;
}
