/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One workload at one size, in a helper process: run, check, time, and check again. */

#include "config.h"

#include "coheriq-protocol-private.h"
#include "coheriq-trial-private.h"
#include "coheriq/core/coheriq-activation.h"
#include "coheriq/core/coheriq-error.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define SEED 20011
/* A sample is a batch of runs at least this long, so that reading the clock does not count. */
#define MIN_SAMPLE_SECONDS 20e-6
#define MIN_SAMPLES 5
#define MAX_SAMPLES 500
/* Sampling stops after this many budgets, however few samples there are. */
#define MAX_BUDGETS 4

/* What the reference gave. The results file holds one after another: the counts, then the data. */
typedef struct
{
  gsize counts[2];
  double *values;
  double *bounds;
} Expected;

#define N_VALUES(expected) ((expected)->counts[0])
#define N_BOUNDS(expected) ((expected)->counts[1])

static void
expected_clear (Expected *self)
{
  g_free (self->values);
  g_free (self->bounds);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Expected, expected_clear)

static gboolean
fail (GError **error, const char *message)
{
  g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN, message);
  return FALSE;
}

gboolean
coheriq_write_all (int fd, gconstpointer data, gsize size)
{
  for (gsize done = 0; done < size;)
    {
      gssize n = TEMP_FAILURE_RETRY (write (fd, (const char *) data + done, size - done));

      if (n < 0)
        return FALSE;
      done += (gsize) n;
    }

  return TRUE;
}

static gboolean
read_all (CoheriqTrial *self, gpointer data, gsize size)
{
  for (gsize done = 0; done < size;)
    {
      gssize n = TEMP_FAILURE_RETRY (
          pread (COHERIQ_RESULTS_FD, (char *) data + done, size - done, self->read_offset));

      if (n <= 0)
        return FALSE;
      done += (gsize) n;
      self->read_offset += n;
    }

  return TRUE;
}

static gboolean
read_expected (CoheriqTrial *self, Expected *expected, GError **error)
{
  if (read_all (self, expected->counts, sizeof expected->counts))
    {
      expected->values = g_new0 (double, N_VALUES (expected));
      expected->bounds = g_new0 (double, N_BOUNDS (expected));

      if (read_all (self, expected->values, N_VALUES (expected) * sizeof (double)) &&
          read_all (self, expected->bounds, N_BOUNDS (expected) * sizeof (double)))
        return TRUE;
    }

  return fail (error, _ ("The domain has other workloads than it had on the reference"));
}

/* Takes over @bytes, which need not be aligned, and may be empty. Returns NULL only on failure. */
static double *
take_numbers (GBytes *bytes, gsize *n, GError **error)
{
  g_autoptr (GBytes) owned = bytes;
  gsize size;

  if (bytes == NULL)
    return NULL;

  size = g_bytes_get_size (owned);
  if (size % sizeof (double) != 0)
    {
      fail (error, _ ("A workload must give an array of doubles"));
      return NULL;
    }

  *n = size / sizeof (double);
  return size > 0 ? g_memdup2 (g_bytes_get_data (owned, NULL), size) : g_new0 (double, 1);
}

static gboolean
write_expected (CoheriqWorkload *workload, Expected *expected, GError **error)
{
  CoheriqWorkloadClass *klass = COHERIQ_WORKLOAD_GET_CLASS (workload);

  expected->values =
      take_numbers (klass->get_result (workload, error), &N_VALUES (expected), error);
  if (expected->values == NULL)
    return FALSE;

  if (klass->get_bounds != NULL)
    expected->bounds =
        take_numbers (klass->get_bounds (workload, error), &N_BOUNDS (expected), error);
  else
    {
      double largest = 0;

      for (gsize i = 0; i < N_VALUES (expected); i++)
        if (isfinite (expected->values[i]))
          largest = MAX (largest, fabs (expected->values[i]));

      largest *= coheriq_workload_get_private (workload)->tolerance;
      expected->bounds = g_memdup2 (&largest, sizeof largest);
      N_BOUNDS (expected) = 1;
    }

  if (expected->bounds == NULL)
    return FALSE;

  if (N_BOUNDS (expected) != 1 && N_BOUNDS (expected) != N_VALUES (expected))
    return fail (error, _ ("A workload must give one bound, or one for each number of its result"));

  return (coheriq_write_all (COHERIQ_RESULTS_FD, expected->counts, sizeof expected->counts) &&
          coheriq_write_all (COHERIQ_RESULTS_FD, expected->values,
                             N_VALUES (expected) * sizeof (double)) &&
          coheriq_write_all (COHERIQ_RESULTS_FD, expected->bounds,
                             N_BOUNDS (expected) * sizeof (double))) ||
         fail (error, g_strerror (errno));
}

static double
get_distance (double value, double wanted)
{
  if (value == wanted || (isnan (value) && isnan (wanted)))
    return 0;

  return isfinite (value) && isfinite (wanted) ? fabs (value - wanted) : INFINITY;
}

/* Returns why @values are wrong, or NULL. */
static char *
compare (const Expected *expected, const double *values, gsize n, JsonObject *row)
{
  double worst_distance = 0;
  double worst_bound = 0;
  gsize worst = 0;
  gsize n_wrong = 0;

  if (n != N_VALUES (expected))
    return g_strdup_printf (_ ("The result’s length is %zu, and not %zu"), n, N_VALUES (expected));

  for (gsize i = 0; i < n; i++)
    {
      double distance = get_distance (values[i], expected->values[i]);
      double bound = expected->bounds[N_BOUNDS (expected) == 1 ? 0 : i];

      if (distance == 0 || distance <= bound)
        continue;

      n_wrong++;
      if (distance > worst_distance)
        {
          worst = i;
          worst_distance = distance;
          worst_bound = bound;
        }
    }

  if (n_wrong == 0)
    return NULL;

  coheriq_json_set_number (row, "error", worst_distance);
  coheriq_json_set_number (row, "bound", worst_bound);

  return g_strdup_printf (_ ("The error is %.3g where %.3g is allowed: %.9g in place of %.9g at "
                             "index %zu (wrong numbers: %zu of %zu)"),
                          worst_distance, worst_bound, values[worst], expected->values[worst],
                          worst, n_wrong, n);
}

static gboolean
check (CoheriqWorkload *workload, const Expected *expected, JsonObject *row, GError **error)
{
  gsize n = 0;
  g_autofree double *values =
      take_numbers (COHERIQ_WORKLOAD_GET_CLASS (workload)->get_result (workload, error), &n, error);
  g_autofree char *miss = values != NULL ? compare (expected, values, n, row) : NULL;

  if (miss == NULL)
    return values != NULL;

  coheriq_json_set_string (row, "status", "wrong");
  return fail (error, miss);
}

static double
get_seconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec + (double) now.tv_nsec * 1e-9;
}

static gboolean
run_batch (CoheriqWorkload *workload, guint n_runs, double *seconds, GError **error)
{
  CoheriqWorkloadClass *klass = COHERIQ_WORKLOAD_GET_CLASS (workload);
  double start = get_seconds ();

  for (guint i = 0; i < n_runs; i++)
    if (!klass->run (workload, error))
      return FALSE;

  *seconds = MAX (get_seconds () - start, 1e-9);
  return TRUE;
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Records the median, and the distance between the quartiles as a fraction of it. */
static gboolean
measure (
    CoheriqTrial *self, CoheriqWorkload *workload, double first, JsonObject *row, GError **error)
{
  double samples[MAX_SAMPLES];
  double spent = 0;
  guint n_runs = 1;
  gsize n = 0;

  /* The reference tunes nothing, so a long first run of its code need not be repeated. */
  if (first > 0.5 &&
      (self->is_expecting ||
       g_strcmp0 (coheriq_workload_get_private (workload)->answered_by, COHERIQ_REFERENCE) == 0))
    spent = samples[n++] = first;

  while (n < MAX_SAMPLES && spent < self->budget_seconds * (n < MIN_SAMPLES ? MAX_BUDGETS : 1))
    {
      double seconds;

      if (!run_batch (workload, n_runs, &seconds, error))
        return FALSE;

      if (seconds < MIN_SAMPLE_SECONDS)
        n_runs *= 2;
      else
        {
          samples[n++] = seconds / n_runs;
          spent += seconds;
        }
    }

  qsort (samples, n, sizeof *samples, compare_doubles);
  coheriq_json_set_number (row, "ms", samples[(n - 1) / 2] * 1e3);
  coheriq_json_set_number (row, "spread",
                           (samples[n * 3 / 4] - samples[n / 4]) / samples[(n - 1) / 2]);
  return TRUE;
}

static gboolean
try_step (CoheriqTrial *self,
          CoheriqWorkload *workload,
          guint64 size,
          gboolean is_timed,
          JsonObject *row,
          GError **error)
{
  g_auto (Expected) expected = { 0 };
  double first;

  if ((!self->is_expecting && !read_expected (self, &expected, error)) ||
      !COHERIQ_WORKLOAD_GET_CLASS (workload)->prepare (workload, size, SEED, error) ||
      !run_batch (workload, 1, &first, error))
    return FALSE;

  if (self->is_expecting ? !write_expected (workload, &expected, error)
                         : !check (workload, &expected, row, error))
    return FALSE;

  return !is_timed ||
         (measure (self, workload, first, row, error) && check (workload, &expected, row, error));
}

/* Adds the outcome to @row, and tells whether it is "ok". */
gboolean
coheriq_trial_run (
    CoheriqTrial *self, CoheriqWorkload *workload, guint64 size, gboolean is_timed, JsonObject *row)
{
  CoheriqWorkloadPrivate *facts = coheriq_workload_get_private (workload);
  CoheriqEngine *owner =
      facts->candidate != NULL ? coheriq_engine_get_owner (self->head, facts->candidate) : NULL;
  g_autoptr (GError) error = NULL;
  gboolean is_ok;

  g_object_set (workload, "bytes", MIN (size, (guint64) G_MAXINT64), "location", NULL, "handed-on",
                FALSE, "answered-by", owner != NULL ? coheriq_engine_get_name (owner) : NULL, NULL);

  coheriq_json_set_string (row, "status", "failed");
  is_ok = try_step (self, workload, size, is_timed, row, &error) && error == NULL;

  /* A binding may fail without an error. */
  if (is_ok)
    coheriq_json_set_string (row, "status", "ok");
  else
    coheriq_json_set_string (row, "reason",
                             error != NULL ? error->message : _ ("It gave no reason"));

  coheriq_json_set_count (row, "bytes", facts->bytes);
  coheriq_json_set_string (row, "location", facts->location);
  coheriq_json_set_string (row, "answered_by", facts->answered_by);
  if (facts->handed_on)
    json_object_set_boolean_member (row, "handed_on", TRUE);

  return is_ok;
}
