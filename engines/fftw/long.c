/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A line that is too long for the caches, in two passes over memory. Taken as a matrix, its columns
 * are transformed, twisted and written as rows, whose columns are then transformed in place. A real
 * line goes as half as many complex points, as vector/kinds.h describes. */

#include "memory.h"
#include "methods.h"
#include "rows.h"

#include <math.h>
#include <stdlib.h>

/* Both passes need several groups of lanes. */
#define MIN_SIDE 64

typedef struct
{
  CoheriqKernelsTransform kind;
  CoheriqKernelsScheduler *scheduler;
  /* Of the complex transform, and of its first pass. */
  gsize n_points;
  gsize side;
  const Twist *twist;
  /* For a real line, those of its own length. */
  const Twist *roots;
  /* What unpair () reads and writes. */
  const Complex *from;
  Complex *to;
} Job;

static gboolean
is_real (CoheriqKernelsTransform kind)
{
  return kind == REAL_FORWARD || kind == REAL_BACKWARD;
}

/* Returns the length of the first pass, or 0 if @n cannot be done in this way. */
gsize
long_split (CoheriqKernelsTransform kind, gsize n)
{
  gsize n_points = is_real (kind) ? n / 2 : n;

  if ((is_real (kind) && n % 2 == 1) || !is_smooth (n_points, MAX_RADIX))
    return 0;

  for (gsize side = (gsize) sqrt ((double) n_points); side >= MIN_SIDE; side--)
    if (n_points % side == 0)
      return n_points / side <= MAX_LANE_POINTS ? side : 0;

  return 0;
}

static void
unpair (gconstpointer data, gsize begin, gsize end, gpointer scratch)
{
  const Job *job = data;
  Real sign = job->kind == REAL_FORWARD ? 1 : -1;

  for (gsize k = begin + 1; k <= end; k++)
    {
      Complex a = job->from[k];
      Complex b = job->from[job->n_points - k];
      Complex root = twist_get_root (job->roots, k);
      Complex even = { a.re + b.re, a.im - b.im };
      Complex difference = { a.re - b.re, a.im + b.im };
      Complex odd = { difference.re * root.im + difference.im * sign * root.re,
                      difference.im * root.im - difference.re * sign * root.re };

      job->to[k] = (Complex){ even.re + odd.re, even.im + odd.im };
      job->to[job->n_points - k] = (Complex){ even.re - odd.re, odd.im - even.im };
    }
}

static gboolean
run_unpairing (Job *job, const Real *from, Real *to, GError **error)
{
  gsize n = job->n_points;
  Rows rows = { unpair, job, n / 2, 1, rows_count_threads (job->scheduler, n / 2, 1) };

  job->from = (const Complex *) from;
  job->to = (Complex *) to;

  if (job->kind == REAL_BACKWARD)
    job->to[0] = (Complex){ from[0] + from[2 * n], from[0] - from[2 * n] };
  else
    {
      job->to[n] = (Complex){ 2 * (from[0] - from[1]), 0 };
      job->to[0] = (Complex){ 2 * (from[0] + from[1]), 0 };
    }

  return rows_run (&rows, job->scheduler, error);
}

static gboolean
run_passes (const Job *job, Real *x, Real *out, Real scale, GError **error)
{
  CoheriqKernelsTransform kind =
      job->kind == FORWARD || job->kind == REAL_FORWARD ? FORWARD : BACKWARD;
  gsize down = job->side;
  gsize across = job->n_points / down;
  const Lines columns = { x, 2, down, 0, 2, 2 * across };
  const Lines rows = { out, 2, down, 0, 2 * down, 2 };
  const Lines new_columns = { out, 2, across, 0, 2, 2 * down };

  return batch_run ((Batch){ NULL, columns, rows, 1, across, 1, job->twist }, kind, down,
                    job->scheduler, error) &&
         batch_run ((Batch){ NULL, new_columns, new_columns, 1, down, scale }, kind, across,
                    job->scheduler, error);
}

/* @x_copy and @out_copy are NULL where the line can be used as it is. */
static gboolean
run_line (Job *job, const Batch *batch, gsize line, Real *x_copy, Real *out_copy, GError **error)
{
  gsize n_reals = 2 * job->n_points + (job->kind == REAL_BACKWARD ? 2 : 0);
  Real *x = line_find (&batch->x, batch->n_inner, line);
  Real *out = line_find (&batch->out, batch->n_inner, line);
  Real *result = out_copy != NULL ? out_copy : out;

  if (x_copy != NULL && (job->kind != REAL_BACKWARD || !line_is_plain (&batch->x, n_reals)))
    {
      line_load (&batch->x, x, x_copy, n_reals);
      x = x_copy;
    }

  if ((job->kind == REAL_BACKWARD && !run_unpairing (job, x, x_copy, error)) ||
      !run_passes (job, x_copy != NULL ? x_copy : x, result,
                   job->kind == REAL_FORWARD ? batch->scale / 2 : batch->scale, error) ||
      (job->kind == REAL_FORWARD && !run_unpairing (job, result, result, error)))
    return FALSE;

  line_store (&batch->out, result, out, 1);
  return TRUE;
}

gboolean
long_run (const Batch *batch,
          CoheriqKernelsTransform kind,
          gsize n,
          CoheriqKernelsScheduler *scheduler,
          GError **error)
{
  Job job = { kind, scheduler, is_real (kind) ? n / 2 : n, long_split (kind, n) };
  gsize room = whole_lines (2 * job.n_points + 2);
  gboolean copies_x = kind == REAL_BACKWARD || batch->x.data == batch->out.data ||
                      !line_is_plain (&batch->x, 2 * job.n_points);
  gboolean copies_out = batch->out.point_step != batch->out.parts;
  g_autoptr (Plan) twist =
      plan_get (&(Problem){ job.n_points, METHOD_TWIST, .side = job.side }, error);
  g_autoptr (Plan) roots = NULL;
  gboolean is_done = TRUE;
  Real *scratch;

  g_assert (job.side > 0);
  if (twist == NULL ||
      (is_real (kind) && (roots = plan_get (&(Problem){ n, METHOD_TWIST }, error)) == NULL))
    return FALSE;

  job.twist = twist->tables;
  job.roots = roots != NULL ? roots->tables : NULL;
  scratch = scratch_new ((gsize) copies_x + copies_out, room * sizeof (Real), error);
  if (scratch == NULL)
    return FALSE;

  for (gsize line = 0; is_done && line < batch->n_outer * batch->n_inner; line++)
    is_done = run_line (&job, batch, line, copies_x ? scratch : NULL,
                        copies_out ? scratch + (copies_x ? room : 0) : NULL, error);

  free (scratch);
  return is_done;
}
