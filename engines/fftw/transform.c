/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* fft, ifft and rfft. Threads take whole rows, or else share each long one through FFTW's own plan.
 *
 * A plan for unaligned rows would have no vector code, so those go through scratch space. The
 * inverse is the forward transform read backwards, in the pass that must scale it anyway, and so
 * shares its plans and wisdom. */

#include "plan.h"
#include "team.h"

/* Each thread of a threaded plan gets at least this many points. */
#define THREAD_POINTS 16384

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
copy_points (const Real *x, Real *out, gsize n, gboolean is_real)
{
  for (gsize i = 0; i < n; i++)
    {
      out[2 * i] = is_real ? x[i] : x[2 * i];
      out[2 * i + 1] = is_real ? 0 : x[2 * i + 1];
    }
}

static void
transform_pairs (const Transform *self, gboolean is_real)
{
  Real scale = self->direction == DIRECTION_INVERSE ? 0.5F : 1;
  const Real *x = self->x;
  Real *out = self->out;

  for (gsize row = 0; row < self->n_rows; row++, x += is_real ? 2 : 4, out += 4)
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

gboolean
TYPED (transform_run) (const Transform *self, CoheriqKernelsScheduler *scheduler, GError **error)
{
  gboolean is_real = self->direction == DIRECTION_REAL;
  Problem problem = { self->n, is_real ? KIND_REAL : KIND_COMPLEX, FALSE, 1 };
  guint n_threads = team_count_threads (scheduler, self->n_rows, self->n);
  guint n_sharers =
      (guint) MIN (self->n / THREAD_POINTS, coheriq_kernels_scheduler_get_n_threads (scheduler));
  g_autoptr (Plan) plan = NULL;
  gsize n_scratch;
  Job job = {
    .transform = self,
    .x_length = is_real ? self->n : 2 * self->n,
    .out_length = 2 * (is_real ? self->n / 2 + 1 : self->n),
  };

  /* Calling a plan for each of these rows would cost more than their arithmetic. */
  if (self->n == 1)
    copy_points (self->x, self->out, self->n_rows, is_real);
  else if (self->n == 2)
    transform_pairs (self, is_real);
  if (self->n <= 2)
    return TRUE;

  if (n_sharers >= 2 * n_threads)
    {
      problem.n_threads = n_sharers;
      n_threads = 1;
    }

  job.copies_x = !are_rows_aligned (self->x, self->n_rows, job.x_length);
  job.copies_out = !are_rows_aligned (self->out, self->n_rows, job.out_length);
  problem.is_in_place = self->x == self->out && !job.copies_x;
  n_scratch = (job.copies_x ? whole_lines (job.x_length) : 0) +
              (job.copies_out ? whole_lines (job.out_length) : 0);

  job.plan = plan = plan_get (&problem, error);

  return plan != NULL && team_run (scheduler, n_threads, self->n_rows, n_scratch * sizeof (Real),
                                   transform_rows, &job, error);
}
