/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times the runs of a workload. An engine may return before its work is done, and block whoever
 * reads the result. So the result is fetched twice: what the first fetch takes beyond the second is
 * waiting, and counts as part of the run. */

#include "config.h"

#include "coheriq-answer-private.h"
#include "coheriq-timing-private.h"

#include <stdlib.h>
#include <time.h>

/* A sample is a batch of runs at least this long, so that reading the clock does not count. */
#define MIN_SAMPLE_SECONDS 20e-6
#define MIN_SAMPLES 5
#define MAX_SAMPLES 500
/* Sampling stops after this many budgets, however few samples there are. */
#define MAX_BUDGETS 4
/* So many runs in a row must leave work undone, so that noise is not taken for it. */
#define N_WAITS 3

typedef struct
{
  double running;
  double waiting;
  double fetching;
} Sample;

double
coheriq_get_seconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec + (double) now.tv_nsec * 1e-9;
}

static gboolean
time_fetch (CoheriqWorkload *workload, double *seconds, GError **error)
{
  g_auto (CoheriqAnswer) answer = { 0 };
  double start = coheriq_get_seconds ();
  gboolean is_fetched = coheriq_answer_fetch_result (&answer, workload, error);

  *seconds = coheriq_get_seconds () - start;
  return is_fetched;
}

static gboolean
take_sample (
    const CoheriqTiming *self, guint n_runs, gboolean fetches, Sample *sample, GError **error)
{
  const CoheriqWorkloadClass *klass = COHERIQ_WORKLOAD_GET_CLASS (self->workload);
  double start;

  if (self->is_fresh && !klass->prepare (self->workload, self->size, self->seed, error))
    return FALSE;

  start = coheriq_get_seconds ();
  for (guint i = 0; i < n_runs; i++)
    if (!klass->run (self->workload, error))
      return FALSE;
  *sample = (Sample){ coheriq_get_seconds () - start };

  if (fetches && (!time_fetch (self->workload, &sample->waiting, error) ||
                  !time_fetch (self->workload, &sample->fetching, error)))
    return FALSE;

  sample->running = MAX (sample->running, 1e-9);
  sample->waiting = MAX (sample->waiting - sample->fetching, 0);
  return TRUE;
}

/* Off the host, the first fetch also moves the data, which is timed apart as a transfer. */
static gboolean
can_see_waiting (CoheriqWorkload *workload)
{
  const char *location = coheriq_workload_get_private (workload)->location;

  return !coheriq_workload_checks_itself (workload) &&
         (location == NULL || g_str_equal (location, COHERIQ_HOST_LOCATION));
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Gives @row the median time, and the distance between the quartiles as a fraction of it. */
gboolean
coheriq_timing_run (const CoheriqTiming *self, CoheriqMeasurement *row, GError **error)
{
  const double limit = MAX_BUDGETS * self->budget_seconds;
  double deadline = coheriq_get_seconds () + limit;
  gboolean waits = can_see_waiting (self->workload);
  double samples[MAX_SAMPLES];
  double spent = 0;
  guint n_runs = 1;
  gsize n = 0;

  /* Only the runs count towards the budget; the deadline bounds preparing and fetching too. */
  while (n < MIN_SAMPLES
             ? spent < limit
             : n < MAX_SAMPLES && spent < self->budget_seconds && coheriq_get_seconds () < deadline)
    {
      Sample sample;

      if (!take_sample (self, n_runs, waits, &sample, error))
        return FALSE;

      if (waits && n < N_WAITS && sample.waiting < MAX (MIN_SAMPLE_SECONDS, sample.fetching / 4))
        {
          waits = FALSE;
          sample.waiting = spent = 0;
          n = 0;
        }

      if (sample.running < MIN_SAMPLE_SECONDS && !waits && !self->is_fresh)
        n_runs *= 2;
      else
        {
          samples[n++] = (sample.running + sample.waiting) / n_runs;
          spent += sample.running + sample.waiting;
        }
    }

  qsort (samples, n, sizeof *samples, compare_doubles);
  row->ms = samples[(n - 1) / 2] * 1e3;
  row->spread = (samples[n * 3 / 4] - samples[n / 4]) / samples[(n - 1) / 2];
  return TRUE;
}
