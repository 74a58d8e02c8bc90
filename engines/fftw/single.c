/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One line at a time, by FFTW. Threads take whole lines, or else share each long one through FFTW's
 * own plan.
 *
 * A plan for unaligned lines would have no vector code, so those go through scratch space. The
 * backward transform is the forward one read backwards, in the pass that must scale it anyway, and
 * so shares its plans and wisdom. */

#include "methods.h"
#include "rows.h"

/* Each thread of a threaded plan gets at least this many points. */
#define THREAD_POINTS ((gsize) 16384)

typedef struct
{
  const Batch *batch;
  CoheriqKernelsTransform kind;
  gsize n;
  const Plan *plan;
  /* The Reals of scratch space for a copy of a line, or 0 if it is used where it is. */
  gsize x_room;
  gsize out_room;
} Job;

static void
reverse_and_scale (Real *row, gsize n, Real scale)
{
  typedef Real Pair
      __attribute__ ((vector_size (2 * sizeof (Real)), aligned (sizeof (Real)), may_alias));
  Pair *terms = (Pair *) row;

  terms[0] *= scale;
  for (gsize low = 1, high = n - 1; low <= high; low++, high--)
    {
      Pair early = terms[low] * scale;

      terms[low] = terms[high] * scale;
      terms[high] = early;
    }
}

static void
transform_lines (gconstpointer data, gsize begin, gsize end, gpointer scratch)
{
  const Job *job = data;
  const Batch *batch = job->batch;

  for (gsize line = begin; line < end; line++)
    {
      Real *x = line_find (&batch->x, batch->n_inner, line);
      Real *out = line_find (&batch->out, batch->n_inner, line);
      Real *result = job->out_room > 0 ? (Real *) scratch + job->x_room : out;
      Real scale = job->kind == BACKWARD ? 1 : batch->scale;

      if (job->x_room > 0)
        {
          line_load (&batch->x, x, scratch, count_input_reals (job->kind, job->n));
          x = scratch;
        }

      /* Some of FFTW's plans would let a NaN in these parts through. */
      if (job->kind == REAL_BACKWARD)
        x[1] = x[job->n % 2 == 0 ? job->n + 1 : 1] = 0;

      plan_execute (job->plan, x, result);

      if (job->kind == BACKWARD)
        reverse_and_scale (result, job->n, batch->scale);
      if (result != out || scale != 1)
        line_store (&batch->out, result, out, scale);
    }
}

static gsize
count_room (const Lines *lines, gsize n_lines, gsize n_reals, gboolean may_be_direct)
{
  return may_be_direct && line_is_plain (lines, n_reals) &&
                 FFTW (alignment_of) (lines->data) == 0 &&
                 (n_lines == 1 || FFTW (alignment_of) (lines->data + lines->outer_step) == 0)
             ? 0
             : whole_lines (n_reals);
}

/* Runs with @n_threads on lines of their own, or with @threads_per_line on each line. */
G_ALWAYS_INLINE static inline gboolean
run_plan (Job *job,
          guint n_threads,
          guint threads_per_line,
          CoheriqKernelsScheduler *scheduler,
          GError **error)
{
  const Batch *batch = job->batch;
  const Problem problem = { job->n, METHOD_FFTW, job->kind == BACKWARD ? FORWARD : job->kind,
                            batch->x.data == batch->out.data && job->x_room == 0,
                            threads_per_line };
  g_autoptr (Plan) plan = plan_get (&problem, error);

  job->plan = plan;

  return plan != NULL &&
         rows_run (&(Rows){ transform_lines, job, batch->n_outer * batch->n_inner, job->n,
                            n_threads, (job->x_room + job->out_room) * sizeof (Real),
                            plan->run_size, threads_per_line },
                   scheduler, error);
}

/* Memory runs short before anything is written, and one thread needs less. */
G_NO_INLINE static gboolean
share_each_line (Job *job, guint n_threads, CoheriqKernelsScheduler *scheduler, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (run_plan (job, 1, n_threads, scheduler, &cause))
    return TRUE;
  if (g_error_matches (cause, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY))
    return run_plan (job, 1, 1, scheduler, error);

  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

gboolean
single_run (const Batch *batch,
            CoheriqKernelsTransform kind,
            gsize n,
            CoheriqKernelsScheduler *scheduler,
            GError **error)
{
  gsize n_lines = batch->n_outer * batch->n_inner;
  guint n_threads = rows_count_threads (scheduler, n_lines, n);
  guint threads_per_line =
      n < 2 * THREAD_POINTS ? 1
                            : rows_count_threads (scheduler, n / THREAD_POINTS, 2 * THREAD_POINTS);
  Job job = { batch, kind, n };

  /* FFTW destroys the input of a real backward transform. */
  job.x_room = count_room (&batch->x, n_lines, count_input_reals (kind, n), kind != REAL_BACKWARD);
  job.out_room = count_room (&batch->out, n_lines, batch->out.length * batch->out.parts, TRUE);

  if (threads_per_line >= 2 * n_threads)
    return share_each_line (&job, threads_per_line, scheduler, error);

  return run_plan (&job, n_threads, 1, scheduler, error);
}
