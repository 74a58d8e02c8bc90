/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* FFTW's planner, and a cache of the plans last used.
 *
 * Plans run without a lock. The planner has one, which comes before the cache's, so that calls with
 * a cached plan go on while another thread plans. A fork waits for both. */

#include "plan.h"

#include "memory.h"
#include "wisdom.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <stdlib.h>

/* A plan's tables take about as much memory as its row. The latest is kept whatever its size. */
#define MAX_PLANS 32
#define MAX_CACHED_POINTS ((gsize) 1 << 23)

/* FFTW falls back on its estimate when time runs out, as it would for anything longer than this. */
#define MAX_MEASURED_POINTS ((gsize) 1 << 20)
#define MAX_MEASURING_SECONDS 15

/* The planner's own tables, and those of the plan for each thread. */
#define PLANNER_SIZE ((guint64) 1 << 20)
#define THREAD_PLAN_SIZE ((guint64) 64 * 1024)

typedef struct
{
  void *(*work) (char *);
  char *jobs;
  size_t job_size;
} Loop;

static pthread_mutex_t planner_lock = PTHREAD_MUTEX_INITIALIZER;
static char *wisdom_path;
static gboolean has_read_wisdom;
static gboolean is_tuning;

static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;
/* The one last used comes first. */
static Plan *cache[MAX_PLANS + 1];
static gsize n_cached;

static void
run_job (gsize task, guint thread, gpointer user_data)
{
  const Loop *loop = user_data;

  loop->work (loop->jobs + task * loop->job_size);
}

static void
run_loop (void *(*work) (char *), char *jobs, size_t job_size, int n_jobs, void *scheduler)
{
  coheriq_kernels_scheduler_run (scheduler, n_jobs, run_job, &(Loop){ work, jobs, job_size });
}

static void
before_fork (void)
{
  pthread_mutex_lock (&planner_lock);
  pthread_mutex_lock (&cache_lock);
}

static void
after_fork (void)
{
  pthread_mutex_unlock (&cache_lock);
  pthread_mutex_unlock (&planner_lock);
}

static void
start_once (void)
{
  is_tuning = g_strcmp0 (secure_getenv ("COHERIQ_TUNE"), "1") == 0;
  wisdom_path = wisdom_find_path (FFTW (version), PRECISION);

  /* The host may plan with the same FFTW, and knows nothing of the planner's lock here. */
  FFTW (make_planner_thread_safe) ();
  pthread_atfork (before_fork, after_fork, after_fork);
}

void
TYPED (planner_start) (CoheriqKernelsScheduler *scheduler, Instructions instructions)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  lane_loops = &TYPED (lane_loops_baseline);
#ifdef SIMD_HAVE_AVX2
  if (instructions >= INSTRUCTIONS_AVX2)
    lane_loops = &TYPED (lane_loops_avx2);
#endif
#ifdef SIMD_HAVE_AVX512
  if (instructions >= INSTRUCTIONS_AVX512)
    lane_loops = &TYPED (lane_loops_avx512);
#endif

  pthread_once (&once, start_once);
  FFTW (threads_set_callback) (run_loop, scheduler);
}

void
TYPED (planner_stop) (void)
{
  FFTW (threads_set_callback) (NULL, NULL);
}

static void
read_wisdom (void)
{
  g_autofree char *wisdom = wisdom_read (wisdom_path);

  if (wisdom != NULL && !FFTW (import_wisdom_from_string) (wisdom))
    g_debug ("%s is from another build of FFTW", wisdom_path);
}

/* Keeps what other processes have stored meanwhile. */
static void
write_wisdom (void)
{
  char *wisdom;

  read_wisdom ();
  wisdom = FFTW (export_wisdom_to_string) ();
  if (wisdom != NULL)
    wisdom_write (wisdom_path, wisdom);
  free (wisdom);
}

static FFTW (plan) call_planner (const Problem *problem, Real *x, Real *out, unsigned flags)
{
  FFTW (iodim64) row = { (ptrdiff_t) problem->n, 1, 1 };

  if (problem->kind == REAL_FORWARD)
    return FFTW (plan_guru64_dft_r2c) (1, &row, 0, NULL, x, (FFTW (complex) *) out, flags);
  if (problem->kind == REAL_BACKWARD)
    return FFTW (plan_guru64_dft_c2r) (1, &row, 0, NULL, (FFTW (complex) *) x, out, flags);

  return FFTW (plan_guru64_dft) (1, &row, 0, NULL, (FFTW (complex) *) x, (FFTW (complex) *) out,
                                 FFTW_FORWARD, flags);
}

/* Only measuring touches the arrays' pages. */
static FFTW (plan) make_handle (const Problem *problem, Real *x, Real *out)
{
  FFTW (plan) handle;
  int host_threads;

  if (!has_read_wisdom)
    {
      /* Wisdom fits only a planner that has the same solvers, so the threaded ones come first. */
      if (!FFTW (init_threads) ())
        return NULL;
      read_wisdom ();
      has_read_wisdom = TRUE;
    }

  host_threads = FFTW (planner_nthreads) ();
  FFTW (plan_with_nthreads) ((int) problem->n_threads);

  handle = call_planner (problem, x, out, FFTW_MEASURE | FFTW_WISDOM_ONLY);
  if (handle != NULL)
    g_debug ("Found a measured plan for %zu points", problem->n);
  else if (is_tuning && problem->n <= MAX_MEASURED_POINTS)
    {
      g_debug ("Measuring plans for %zu points", problem->n);
      FFTW (set_timelimit) (MAX_MEASURING_SECONDS);
      handle = call_planner (problem, x, out, FFTW_MEASURE);
      FFTW (set_timelimit) (FFTW_NO_TIMELIMIT);
      write_wisdom ();
    }
  else
    {
      g_debug ("Estimating a plan for %zu points", problem->n);
      handle = call_planner (problem, x, out, FFTW_ESTIMATE);
    }

  FFTW (plan_with_nthreads) (host_threads);
  return handle;
}

static gsize
find_largest_prime_factor (gsize n)
{
  for (gsize factor = 2; factor <= n / factor;)
    if (n % factor == 0)
      n /= factor;
    else
      factor++;

  return n;
}

/* Gives the bytes of @n_rows rows, and of @n_primes transforms of the largest prime factor for each
 * thread, which FFTW does as convolutions of about twice that length.
 *
 * The counts for planning and running are above the most that FFTW 3.3.10 allocated for any of some
 * dozens of lengths: primes, small multiples of them and smooth ones, in each kind of plan. */
static guint64
estimate_size (const Problem *problem, double n_rows, double n_primes)
{
  double n = (double) problem->n;
  double primes = (double) find_largest_prime_factor (problem->n) * problem->n_threads;

  return (guint64) ((n_rows * n + n_primes * MIN (primes, n)) * sizeof (FFTW (complex)));
}

static Plan *
plan_new_for_fftw (const Problem *problem, GError **error)
{
  gsize n_reals = whole_lines (2 * problem->n);
  Real *x = scratch_new (2, n_reals * sizeof (Real), error);
  Plan plan = { .problem = *problem,
                .run_size = estimate_size (problem, 1.25, 3),
                .n_references = 1 };
  guint64 size =
      PLANNER_SIZE + problem->n_threads * THREAD_PLAN_SIZE + estimate_size (problem, 2, 5);
  g_auto (Reservation) reservation = 0;

  /* Measuring runs plans, of kinds that an estimate would not choose. */
  if (x == NULL || !reservation_take (&reservation, is_tuning ? 2 * (size + plan.run_size) : size,
                                      problem->n_threads, error))
    {
      free (x);
      return NULL;
    }

  plan.handle = make_handle (problem, x, problem->is_in_place ? x : x + n_reals);
  free (x);

  if (plan.handle != NULL)
    return g_memdup2 (&plan, sizeof plan);

  g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_FAILED,
               _ ("FFTW has no plan for a transform of %zu points"), problem->n);
  return NULL;
}

static Plan *
plan_new (const Problem *problem, GError **error)
{
  Plan plan = { .problem = *problem, .n_references = 1 };

  if (problem->method == METHOD_FFTW)
    return plan_new_for_fftw (problem, error);

  if (problem->method == METHOD_LANES)
    plan.tables = lane_plan_new (problem->kind, problem->n, error);
  else
    plan.tables = twist_new (problem->n, problem->side, error);

  return plan.tables != NULL ? g_memdup2 (&plan, sizeof plan) : NULL;
}

/* A twist's tables are far shorter than its line. */
static gsize
count_points (const Plan *self)
{
  return self->problem.method == METHOD_TWIST ? self->problem.side : self->problem.n;
}

void
plan_unref (Plan *self)
{
  if (!g_atomic_int_dec_and_test (&self->n_references))
    return;

  pthread_mutex_lock (&planner_lock);
  g_clear_pointer (&self->handle, FFTW (destroy_plan));
  pthread_mutex_unlock (&planner_lock);
  free (self->tables);
  g_free (self);
}

/* Moves the first @n plans back by one, and gives the caller a reference to @plan. */
static void
put_first (Plan *plan, gsize n)
{
  for (gsize i = n; i > 0; i--)
    cache[i] = cache[i - 1];

  cache[0] = plan;
  g_atomic_int_inc (&plan->n_references);
}

static Plan *
cache_find (const Problem *wanted)
{
  Plan *found = NULL;

  pthread_mutex_lock (&cache_lock);
  for (gsize i = 0; i < n_cached && found == NULL; i++)
    {
      const Problem *p = &cache[i]->problem;

      if (p->n == wanted->n && p->method == wanted->method && p->kind == wanted->kind &&
          p->is_in_place == wanted->is_in_place && p->n_threads == wanted->n_threads &&
          p->side == wanted->side)
        {
          found = cache[i];
          put_first (found, i);
        }
    }
  pthread_mutex_unlock (&cache_lock);

  return found;
}

/* Puts the plans that lose their place in @evicted, which ends with NULL. */
static void
cache_add (Plan *plan, Plan **evicted)
{
  gsize n_points = 0;

  pthread_mutex_lock (&cache_lock);
  put_first (plan, n_cached++);

  for (gsize i = 0; i < n_cached; i++)
    n_points += count_points (cache[i]);

  while (n_cached > MAX_PLANS || (n_cached > 1 && n_points > MAX_CACHED_POINTS))
    {
      *evicted = cache[--n_cached];
      n_points -= count_points (*evicted++);
    }
  pthread_mutex_unlock (&cache_lock);
}

Plan *
plan_get (const Problem *problem, GError **error)
{
  Plan *plan = cache_find (problem);

  if (G_UNLIKELY (plan == NULL))
    {
      Plan *evicted[MAX_PLANS + 1] = { NULL };

      pthread_mutex_lock (&planner_lock);
      plan = cache_find (problem);
      if (plan == NULL && (plan = plan_new (problem, error)) != NULL)
        cache_add (plan, evicted);
      pthread_mutex_unlock (&planner_lock);

      for (gsize i = 0; evicted[i] != NULL; i++)
        plan_unref (evicted[i]);
    }

  return plan;
}
