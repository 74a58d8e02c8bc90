/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a recording tells without being replayed. */

#include "config.h"

#include "coheriq-recording-summary-private.h"

#include <stdlib.h>

static int
compare_times (gconstpointer a, gconstpointer b)
{
  double first = ((const CoheriqRecordedCandidate *) a)->seconds;
  double second = ((const CoheriqRecordedCandidate *) b)->seconds;

  return (first < second) - (first > second);
}

/* Returns a CoheriqRecordedCandidate for each that was called, the most costly first. */
GArray *
coheriq_recording_list_candidates (CoheriqRecording *self)
{
  GArray *list = g_array_new (FALSE, TRUE, sizeof (CoheriqRecordedCandidate));
  g_autofree guint64 *n_stored = g_new0 (guint64, self->groups->len);

  for (guint i = 0; i < self->calls->len; i++)
    n_stored[coheriq_recording_get_call (self, i)->group->index] +=
        coheriq_recording_get_call (self, i)->count;

  for (guint i = 0; i < self->groups->len; i++)
    {
      const CoheriqRecordedGroup *group = self->groups->pdata[i];
      CoheriqRecordedCandidate *sums;
      guint at = 0;

      while (at < list->len &&
             (g_array_index (list, CoheriqRecordedCandidate, at).domain != group->domain ||
              g_array_index (list, CoheriqRecordedCandidate, at).name != group->candidate))
        at++;

      g_array_set_size (list, MAX (list->len, at + 1));
      sums = &g_array_index (list, CoheriqRecordedCandidate, at);
      sums->domain = group->domain;
      sums->name = group->candidate;
      sums->n_calls += group->n_calls;
      sums->n_stored += n_stored[i];
      sums->seconds += group->seconds;
      if (group->n_unstored > sums->n_unstored)
        sums->reason = group->reason;
      sums->n_unstored += group->n_unstored;
    }

  g_array_sort (list, compare_times);
  return list;
}

json_t *
coheriq_recording_summarize (CoheriqRecording *self)
{
  g_autoptr (GArray) list = coheriq_recording_list_candidates (self);
  json_t *domains = json_object ();
  json_t *candidates = json_array ();

  for (guint i = 0; i < self->domains->len; i++)
    {
      const CoheriqRecordedDomain *d = self->domains->pdata[i];
      gboolean is_python = d->helper != NULL && g_strv_length (d->helper) > 1 &&
                           g_str_equal (d->helper[1], "-c") &&
                           g_utf8_validate (d->helper[0], -1, NULL);

      json_object_set_new (domains, d->name,
                           json_pack ("{ss* ss ss* ss*}", "variable", d->variable, "engine",
                                      d->engine, "reason", d->reason, "interpreter",
                                      is_python ? d->helper[0] : NULL));
    }

  for (guint i = 0; i < list->len; i++)
    {
      const CoheriqRecordedCandidate *c = &g_array_index (list, CoheriqRecordedCandidate, i);
      double share = c->seconds / self->parallelism / MAX (self->seconds, 1e-9);

      json_array_append_new (candidates,
                             json_pack ("{ss ss sI sf sf sI sI ss*}", "domain", c->domain->name,
                                        "candidate", c->name, "calls", (json_int_t) c->n_calls,
                                        "seconds", c->seconds, "share", MIN (share, 1), "stored",
                                        (json_int_t) c->n_stored, "unstored",
                                        (json_int_t) c->n_unstored, "reason", c->reason));
    }

  return json_pack ("{sf sf so so}", "seconds", self->seconds, "parallelism", self->parallelism,
                    "domains", domains, "candidates", candidates);
}

char *
coheriq_json_to_text (const json_t *value)
{
  char *dump = json_dumps (value, JSON_INDENT (2));
  char *text = g_strconcat (dump, "\n", NULL);

  free (dump);
  return text;
}

/**
 * coheriq_recording_describe:
 * @self: a recording
 *
 * Tells which candidates the program called, how often, for how long, and how many of the calls are
 * stored. This replays nothing.
 *
 * Returns: (transfer full): JSON, with those members of [method@Recording.compare]’s report that
 *   concern no engine
 *
 * Since: 1.1
 */
char *
coheriq_recording_describe (CoheriqRecording *self)
{
  json_auto_t *summary = NULL;

  g_return_val_if_fail (COHERIQ_IS_RECORDING (self), NULL);

  summary = coheriq_recording_summarize (self);
  return coheriq_json_to_text (summary);
}
