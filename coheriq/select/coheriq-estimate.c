/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From replayed calls to what an engine would save. The helpers give only a ratio for each group,
 * which scales the time that the group took in the program itself. */

#include "config.h"

#include "coheriq-estimate-private.h"

#include <glib/gi18n-lib.h>

/* A single run says little about a call that is shorter than this. */
#define SHORT_MS 0.2

/* Sums over some of a group's calls. */
typedef struct
{
  double count;
  double reference_ms;
  double ms;
} Sum;

typedef struct
{
  Sum long_calls;
  /* The short ones that were repeated stand for all `n_short`. */
  Sum short_calls;
  double n_short;
  /* What first runs took beyond later ones: imports, plans and compiling. */
  Sum cold;
} Times;

void
coheriq_estimate_clear (CoheriqEstimate *self)
{
  g_clear_pointer (&self->answers, g_hash_table_unref);
  g_clear_pointer (&self->declines, g_hash_table_unref);
}

static void
add_count (GHashTable *counts, const char *key, guint64 count)
{
  gsize total = GPOINTER_TO_SIZE (g_hash_table_lookup (counts, key)) + count;

  g_hash_table_insert (counts, (gpointer) key, GSIZE_TO_POINTER (total));
}

static void
add_to_sum (Sum *sum, guint64 count, double reference_ms, double ms)
{
  sum->count += (double) count;
  sum->reference_ms += (double) count * reference_ms;
  sum->ms += (double) count * ms;
}

static void
add_times (Times *times,
           guint64 count,
           const CoheriqMeasurement *expected,
           const CoheriqMeasurement *row)
{
  gboolean is_repeated = expected->ms > 0 && row->ms > 0;
  double reference_ms = is_repeated ? expected->ms : expected->first_ms;
  double ms;

  /* Where the same code ran, a difference in time is noise. */
  if (!row->handed_on && g_strcmp0 (row->answered_by, COHERIQ_REFERENCE) == 0)
    row = expected;

  ms = is_repeated ? row->ms : row->first_ms;
  if (is_repeated)
    add_to_sum (&times->cold, 1, MAX (expected->first_ms - reference_ms, 0),
                MAX (row->first_ms - ms, 0));

  times->n_short += reference_ms < SHORT_MS ? (double) count : 0;
  if (is_repeated || reference_ms >= SHORT_MS)
    add_to_sum (reference_ms < SHORT_MS ? &times->short_calls : &times->long_calls, count,
                reference_ms, ms);
}

static void
add_group (CoheriqEstimate *self, const CoheriqRecordedGroup *group, const Times *times)
{
  double weight = times->short_calls.count > 0 ? times->n_short / times->short_calls.count : 0;
  double count = times->long_calls.count + weight * times->short_calls.count;
  double reference_ms = times->long_calls.reference_ms + weight * times->short_calls.reference_ms;
  double ms = times->long_calls.ms + weight * times->short_calls.ms;
  double n_processes = (double) CLAMP (group->domain->n_processes, 1, group->n_calls);
  double reference_cold = times->cold.reference_ms * 1e-3 * n_processes;
  double paid_in_calls;
  double warm;
  double cold;

  if (reference_ms <= 0)
    return;

  /* The program may have done some of the warming up elsewhere, and will under the engine too. */
  paid_in_calls = CLAMP (group->seconds - reference_ms * 1e-3 / count * (double) group->n_calls, 0,
                         reference_cold);
  cold = MAX (times->cold.ms * 1e-3 * n_processes - (reference_cold - paid_in_calls), 0);
  warm = MAX (group->seconds - paid_in_calls, 1e-9);

  /* Nothing is known of the calls that could not be stored. */
  warm *= count / (count + (double) group->n_unstored);

  self->n_timed += group->n_calls;
  self->reference_seconds += warm;
  self->seconds += warm * ms / reference_ms;
  self->gain += warm * (1 - ms / reference_ms) + paid_in_calls - cold;
}

static void
add_unchecked (CoheriqEstimate *self, guint64 count, const char *reason)
{
  if (count > self->n_unchecked)
    self->reason = reason;
  self->n_unchecked += count;
}

static void
add_row (CoheriqEstimate *self, const CoheriqRecordedCall *call, const CoheriqMeasurement *row)
{
  if (row->status == COHERIQ_STATUS_UNCHECKED)
    {
      add_unchecked (self, call->count, row->reason);
      return;
    }

  self->n_checked += call->count;
  self->difference = MAX (self->difference, row->difference);
  if (row->answered_by != NULL)
    add_count (self->answers, row->answered_by, call->count);
  if (row->declined != NULL)
    add_count (self->declines, row->declined, call->count);

  if (row->status == COHERIQ_STATUS_OK)
    return;

  self->n_missed += call->count;
  if (self->miss == NULL || row->size < self->miss->size)
    self->miss = row;
}

static void
give_verdict (CoheriqEstimate *self, const CoheriqMeasurement *end, const char *candidate)
{
  gboolean has_died = end->status != COHERIQ_STATUS_OK;

  if (has_died && end->class_name == candidate)
    self->miss = end;

  if (self->miss != NULL || (has_died && end->class_name == NULL))
    {
      self->status = (self->miss != NULL ? self->miss : end)->status;
      self->reason = (self->miss != NULL ? self->miss : end)->reason;
    }
  else if (has_died)
    {
      self->status = COHERIQ_STATUS_DISQUALIFIED;
      self->reason = _ ("It did not get through another candidate’s calls");
    }
  else if (self->n_checked == 0)
    {
      self->status = COHERIQ_STATUS_UNCHECKED;
      self->reason = self->reason != NULL ? self->reason : _ ("No call was kept. Raise the limits");
    }
}

/* @candidate is interned. The estimate points into @replay and @outcome. */
void
coheriq_estimate_init (CoheriqEstimate *self,
                       CoheriqReplay *replay,
                       const CoheriqOutcome *outcome,
                       const char *candidate)
{
  CoheriqRecording *recording = replay->recording;
  g_autofree Times *times = g_new0 (Times, recording->groups->len);

  *self = (CoheriqEstimate){ .answers = g_hash_table_new (NULL, NULL),
                             .declines = g_hash_table_new (NULL, NULL) };

  for (guint i = 0; i < outcome->rows->len; i++)
    {
      const CoheriqMeasurement *row = outcome->rows->pdata[i];
      const CoheriqRecordedCall *call = coheriq_recording_get_call (recording, row->call);

      if (call->group->candidate != candidate)
        continue;

      add_row (self, call, row);
      if (row->status == COHERIQ_STATUS_OK)
        add_times (&times[call->group->index], call->count, replay->expected->pdata[row->call],
                   row);
    }

  for (guint i = 0; i < recording->calls->len; i++)
    {
      const CoheriqRecordedCall *call = coheriq_recording_get_call (recording, i);
      const CoheriqMeasurement *expected = replay->expected->pdata[i];

      if (expected != NULL && expected->status != COHERIQ_STATUS_OK &&
          call->group->candidate == candidate)
        add_unchecked (self, call->count, expected->reason);
    }

  for (guint i = 0; i < recording->groups->len; i++)
    {
      const CoheriqRecordedGroup *group = recording->groups->pdata[i];

      if (group->domain == replay->domain && group->candidate == candidate)
        {
          add_unchecked (self, group->n_unstored, group->reason);
          add_group (self, group, &times[i]);
        }
    }

  give_verdict (self, outcome->verdict, candidate);
}
