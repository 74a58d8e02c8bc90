/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* fft, ifft and rfft. Threads take whole rows, or else share each long one through FFTW's own plan.
 *
 * A plan for unaligned rows would have no vector code, so those go through scratch space. The
 * inverse is the forward transform read backwards, in the pass that must scale it anyway, and so
 * shares its plans and wisdom. */

#include "plan.h"
#include "rows.h"

/* Each thread of a threaded plan gets at least this many points. */
#define THREAD_POINTS ((gsize) 16384)

typedef struct
{
  const Transform *transform;
  const Plan *plan;
  /* Reals in a row. */
  gsize x_length;
  gsize out_length;
  gboolean copies_x;
  gboolean copies_out;
} Job;

static void
reverse_and_scale (Real *row, gsize n)
{
  typedef Real Pair
      __attribute__ ((vector_size (2 * sizeof (Real)), aligned (sizeof (Real)), may_alias));
  Real scale = (Real) (1.0 / (double) n);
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
transform_rows (gconstpointer data, gsize begin, gsize end, gpointer scratch)
{
  const Job *job = data;
  const Transform *transform = job->transform;
  Real *x_copy = scratch;
  Real *out_copy = x_copy + (job->copies_x ? whole_lines (job->x_length) : 0);

  for (gsize row = begin; row < end; row++)
    {
      const Real *x = (const Real *) transform->x + row * job->x_length;
      Real *out = (Real *) transform->out + row * job->out_length;

      if (job->copies_x)
        x = memcpy (x_copy, x, job->x_length * sizeof (Real));

      plan_execute (job->plan, x, job->copies_out ? out_copy : out);

      if (job->copies_out)
        memcpy (out, out_copy, job->out_length * sizeof (Real));
      if (transform->direction == DIRECTION_INVERSE)
        reverse_and_scale (out, transform->n);
    }
}

static void
copy_points (gconstpointer data, gsize begin, gsize end, gpointer scratch)
{
  const Transform *self = data;
  gboolean is_real = self->direction == DIRECTION_REAL;
  const Real *x = self->x;
  Real *out = self->out;

  for (gsize i = begin; i < end; i++)
    {
      out[2 * i] = is_real ? x[i] : x[2 * i];
      out[2 * i + 1] = is_real ? 0 : x[2 * i + 1];
    }
}

static void
transform_pairs (gconstpointer data, gsize begin, gsize end, gpointer scratch)
{
  const Transform *self = data;
  gboolean is_real = self->direction == DIRECTION_REAL;
  Real scale = self->direction == DIRECTION_INVERSE ? 0.5F : 1;
  const Real *x = (const Real *) self->x + begin * (is_real ? 2 : 4);
  Real *out = (Real *) self->out + begin * 4;

  for (gsize row = begin; row < end; row++, x += is_real ? 2 : 4, out += 4)
    {
      Real a[] = { x[0], is_real ? 0 : x[1] };
      Real b[] = { is_real ? x[1] : x[2], is_real ? 0 : x[3] };

      for (gsize part = 0; part < 2; part++)
        {
          out[part] = (a[part] + b[part]) * scale;
          out[2 + part] = (a[part] - b[part]) * scale;
        }
    }
}

static gboolean
are_rows_aligned (const Real *first, gsize n_rows, gsize length)
{
  return FFTW (alignment_of) ((Real *) first) == 0 &&
         (n_rows == 1 || FFTW (alignment_of) ((Real *) first + length) == 0);
}

/* Runs with @n_threads on rows of their own, or with @threads_per_row on each row. */
G_ALWAYS_INLINE static inline gboolean
run_plan (const Transform *self,
          guint n_threads,
          guint threads_per_row,
          CoheriqKernelsScheduler *scheduler,
          GError **error)
{
  gboolean is_real = self->direction == DIRECTION_REAL;
  Problem problem = { self->n, is_real ? KIND_REAL : KIND_COMPLEX, FALSE, threads_per_row };
  g_autoptr (Plan) plan = NULL;
  gsize n_scratch;
  Job job = {
    .transform = self,
    .x_length = is_real ? self->n : 2 * self->n,
    .out_length = 2 * (is_real ? self->n / 2 + 1 : self->n),
  };

  job.copies_x = !are_rows_aligned (self->x, self->n_rows, job.x_length);
  job.copies_out = !are_rows_aligned (self->out, self->n_rows, job.out_length);
  problem.is_in_place = self->x == self->out && !job.copies_x;
  n_scratch = (job.copies_x ? whole_lines (job.x_length) : 0) +
              (job.copies_out ? whole_lines (job.out_length) : 0);

  job.plan = plan = plan_get (&problem, error);

  return plan != NULL &&
         rows_run (&(Rows){ transform_rows, &job, self->n_rows, self->n, n_threads,
                            n_scratch * sizeof (Real), plan->run_size, threads_per_row },
                   scheduler, error);
}

/* Memory runs short before anything is written, and one thread needs less. */
G_NO_INLINE static gboolean
share_each_row (const Transform *self,
                guint n_threads,
                CoheriqKernelsScheduler *scheduler,
                GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (run_plan (self, 1, n_threads, scheduler, &cause))
    return TRUE;
  if (g_error_matches (cause, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY))
    return run_plan (self, 1, 1, scheduler, error);

  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

gboolean
TYPED (transform_run) (const Transform *self, CoheriqKernelsScheduler *scheduler, GError **error)
{
  guint n_threads;
  guint threads_per_row;

  /* Calling a plan for each of these rows would cost more than their arithmetic. */
  if (self->n <= 2)
    return rows_run (
        &(Rows){ self->n == 1 ? copy_points : transform_pairs, self, self->n_rows, self->n, 1 },
        scheduler, error);

  n_threads = rows_count_threads (scheduler, self->n_rows, self->n);
  threads_per_row =
      self->n < 2 * THREAD_POINTS
          ? 1
          : rows_count_threads (scheduler, self->n / THREAD_POINTS, 2 * THREAD_POINTS);

  if (threads_per_row >= 2 * n_threads)
    return share_each_row (self, threads_per_row, scheduler, error);

  return run_plan (self, n_threads, 1, scheduler, error);
}
