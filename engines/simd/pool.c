/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One job at a time has the workers. Its caller is thread 0, and never waits for a worker to wake:
 * it does whatever tasks are left, and waits only for those that another thread has begun.
 *
 * Each thread starts on its own run of the tasks, so it reads memory in order, and meets in the
 * next job what it left in its cache. Then it helps with the others' runs. */

#include "pool.h"

#include "bell.h"
#include "host.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>

/* Two lines, since processors fetch them in pairs. */
#define OWN_CACHE_LINE _Alignas(128)

#define BRIEF_SHARES 8

/* The gate holds this bit while workers may join the job, and counts those that have. */
#define GATE_OPEN 0x80000000U

typedef struct
{
  OWN_CACHE_LINE atomic_size_t next_task;
  gsize end_task;
  OWN_CACHE_LINE SimdBell bell;
} Seat;

typedef struct
{
  CoheriqKernelsTaskFunc func;
  gpointer data;
  guint n_threads;
  fenv_t rounding;
} Job;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps writers apart. */
static struct
{
  guint n_threads;
  gboolean may_oversubscribe;
  /* In microseconds, wrapping round. */
  atomic_uint last_job_end;

  /* Whoever sets this owns what follows. */
  OWN_CACHE_LINE atomic_bool is_taken;
  guint n_workers;

  OWN_CACHE_LINE atomic_uint gate;
  Job job;
} pool;

static Seat seats[SIMD_MAX_THREADS];

static void
work (guint thread)
{
  const Job *job = &pool.job;

  /* Waking spreads as a tree, so that no thread makes more than two system calls for it. */
  for (guint child = 2 * thread + 1; child <= 2 * thread + 2 && child < job->n_threads; child++)
    simd_bell_ring (&seats[child].bell);

  for (guint i = 0; i < job->n_threads; i++)
    {
      Seat *seat = &seats[(thread + i) % job->n_threads];

      while (atomic_load_explicit (&seat->next_task, memory_order_relaxed) < seat->end_task)
        {
          gsize task = atomic_fetch_add_explicit (&seat->next_task, 1, memory_order_relaxed);

          if (task < seat->end_task)
            job->func (task, thread, job->data);
        }
    }
}

static gboolean
pass_gate (void)
{
  guint gate = atomic_load (&pool.gate);

  while ((gate & GATE_OPEN) != 0)
    if (atomic_compare_exchange_weak (&pool.gate, &gate, gate + 1))
      return TRUE;

  return FALSE;
}

static gpointer
run_worker (gpointer data)
{
  guint thread = GPOINTER_TO_UINT (data);

  for (;;)
    {
      simd_bell_wait (&seats[thread].bell);
      if (!pass_gate ())
        continue;

      /* A late worker may find a newer job than the one that it was woken for. */
      if (thread < pool.job.n_threads)
        {
          fesetenv (&pool.job.rounding);
          work (thread);
        }

      if (atomic_fetch_sub (&pool.gate, 1) == 1)
        simd_bell_ring (&seats[0].bell);
    }

  return NULL;
}

static gboolean
start_worker (guint thread)
{
  static const int faults[] = { SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP };
  sigset_t blocked;
  sigset_t before;
  pthread_t id;
  int failure;

  /* The program's signals are for its own threads, but its crash handler must see a fault. */
  sigfillset (&blocked);
  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++)
    sigdelset (&blocked, faults[i]);

  simd_bell_init (&seats[thread].bell);
  pthread_sigmask (SIG_SETMASK, &blocked, &before);
  failure = pthread_create (&id, NULL, run_worker, GUINT_TO_POINTER (thread));
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  if (failure != 0)
    return FALSE;

#ifdef __linux__
  pthread_setname_np (id, "coheriq-simd");
#endif
  pthread_detach (id);
  return TRUE;
}

/* Returns how many of the @wanted threads there are. Workers inherit the caller's affinity, which
 * may have narrowed since activation, as in a forked child that pins itself. */
static guint
gather_threads (guint wanted)
{
  if (pool.n_workers + 1 < wanted)
    {
      guint allowed = pool.may_oversubscribe ? wanted : simd_count_allowed_cpus ();

      if (pool.n_workers == 0)
        simd_bell_init (&seats[0].bell);
      while (pool.n_workers + 1 < MIN (wanted, allowed) && start_worker (pool.n_workers + 1))
        pool.n_workers++;
    }

  return MIN (wanted, pool.n_workers + 1);
}

static void
share (gsize first, gsize n_tasks, guint wanted, CoheriqKernelsTaskFunc func, gpointer data)
{
  guint n_threads = gather_threads (wanted);

  pool.job.func = func;
  pool.job.data = data;
  pool.job.n_threads = n_threads;
  fegetenv (&pool.job.rounding);

  for (guint i = 0; i < n_threads; i++)
    {
      atomic_store_explicit (&seats[i].next_task, first, memory_order_relaxed);
      first += n_tasks / n_threads + (i < n_tasks % n_threads);
      seats[i].end_task = first;
    }

  atomic_store (&pool.gate, GATE_OPEN);
  work (0);
  if (atomic_fetch_and (&pool.gate, ~GATE_OPEN) != GATE_OPEN)
    simd_bell_wait (&seats[0].bell);
}

/* While another job has the workers, as an enclosing one does, the caller works alone, and asks for
 * them again after each task. */
static void
run (gsize n_tasks, gsize max_threads, CoheriqKernelsTaskFunc func, gpointer data)
{
  for (gsize task = 0; task < n_tasks; task++)
    {
      guint wanted = (guint) MIN (max_threads, n_tasks - task);

      if (wanted > 1 && !atomic_load_explicit (&pool.is_taken, memory_order_relaxed) &&
          !atomic_exchange (&pool.is_taken, TRUE))
        {
          share (task, n_tasks - task, wanted, func, data);
          atomic_store_explicit (&pool.is_taken, FALSE, memory_order_release);
          return;
        }

      func (task, 0, data);
    }
}

/* Runs the tasks. @n_shares is how many threads they could keep busy for some microseconds. */
void
simd_pool_run (gsize n_tasks, gsize n_shares, CoheriqKernelsTaskFunc func, gpointer data)
{
  /* A brief job would be over before a sleeping worker came. It calls them only if it follows
   * another closely: they are then awake, or will be of use to the jobs after it. */
  gboolean is_lone =
      n_shares < BRIEF_SHARES &&
      (guint) g_get_monotonic_time () - atomic_load (&pool.last_job_end) > SIMD_WATCH_MICROSECONDS;

  run (n_tasks, is_lone ? 1 : MIN (n_shares, pool.n_threads), func, data);
  atomic_store_explicit (&pool.last_job_end, (guint) g_get_monotonic_time (), memory_order_relaxed);
}

/* A child has none of its parent's workers, nor any job that another thread was running. */
static void
forget_workers (void)
{
  pool.n_workers = 0;
  atomic_store (&pool.gate, 0);
  atomic_store (&pool.is_taken, FALSE);
}

/* Sets the number of threads, the caller's included, before any job. It starts none. */
void
simd_pool_configure (guint n_threads, gboolean may_oversubscribe)
{
  if (pool.n_threads == 0)
    pthread_atfork (NULL, NULL, forget_workers);

  pool.n_threads = CLAMP (n_threads, 1, SIMD_MAX_THREADS);
  pool.may_oversubscribe = may_oversubscribe;
}

guint
simd_pool_get_n_threads (void)
{
  return MAX (pool.n_threads, 1);
}
