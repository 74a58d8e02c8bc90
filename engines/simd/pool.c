/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One job at a time has the workers. Its caller is thread 0, and never waits for a worker to wake:
 * it does whatever tasks are left, and waits only for those that another thread has begun.
 *
 * Each thread starts on its own run of the tasks, so it reads memory in order, and meets in the
 * next job what it left in its cache. Then it helps with the others' runs. */

#include "pool.h"

#include "address-space.h"
#include "event.h"
#include "host.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>

/* Two lines, since processors fetch them in pairs. */
#define OWN_CACHE_LINE _Alignas(128)

#define BRIEF_JOB_THREADS 8

/* A worker is not worth the last of a limited address space: its stack must leave this much. */
#define MIN_FREE_BYTES ((gsize) 16 << 20)

/* The count of workers that have joined the job has this bit too, while more may. */
#define JOB_OPEN 0x80000000U

/* A thread's own run of the tasks, and what wakes it. */
typedef struct
{
  OWN_CACHE_LINE atomic_size_t next_task;
  gsize end_task;
  OWN_CACHE_LINE SimdEvent wake;
} Slot;

typedef struct
{
  CoheriqKernelsTaskFunc func;
  gpointer data;
  GCancellable *cancellable;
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

  OWN_CACHE_LINE atomic_uint n_joined;
  Job job;
} pool;

static Slot slots[SIMD_MAX_THREADS];

static inline gboolean
is_cancelled (GCancellable *cancellable)
{
  return cancellable != NULL && g_cancellable_is_cancelled (cancellable);
}

static void
work (guint thread)
{
  const Job *job = &pool.job;

  /* Waking spreads as a tree, so that no thread makes more than two system calls for it. */
  for (guint child = 2 * thread + 1; child <= 2 * thread + 2 && child < job->n_threads; child++)
    simd_event_signal (&slots[child].wake);

  for (guint i = 0; i < job->n_threads; i++)
    {
      Slot *slot = &slots[(thread + i) % job->n_threads];

      while (atomic_load_explicit (&slot->next_task, memory_order_relaxed) < slot->end_task)
        {
          gsize task = atomic_fetch_add_explicit (&slot->next_task, 1, memory_order_relaxed);

          if (is_cancelled (job->cancellable))
            return;
          if (task < slot->end_task)
            job->func (task, thread, job->data);
        }
    }
}

static gboolean
join_job (void)
{
  guint n_joined = atomic_load (&pool.n_joined);

  while ((n_joined & JOB_OPEN) != 0)
    if (atomic_compare_exchange_weak (&pool.n_joined, &n_joined, n_joined + 1))
      return TRUE;

  return FALSE;
}

static gpointer
run_worker (gpointer data)
{
  guint thread = GPOINTER_TO_UINT (data);

  for (;;)
    {
      simd_event_wait (&slots[thread].wake);
      if (!join_job ())
        continue;

      /* A late worker may find a newer job than the one that it was woken for. */
      if (thread < pool.job.n_threads)
        {
          fesetenv (&pool.job.rounding);
          work (thread);
        }

      if (atomic_fetch_sub (&pool.n_joined, 1) == 1)
        simd_event_signal (&slots[0].wake);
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

  if (address_space_get_free () < address_space_get_stack_size () + MIN_FREE_BYTES)
    return FALSE;

  /* The program's signals are for its own threads, but its crash handler must see a fault. */
  sigfillset (&blocked);
  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++)
    sigdelset (&blocked, faults[i]);

  simd_event_init (&slots[thread].wake);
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
start_workers (guint wanted)
{
  if (pool.n_workers + 1 < wanted)
    {
      guint allowed = pool.may_oversubscribe ? wanted : simd_count_allowed_cpus ();

      if (pool.n_workers == 0)
        simd_event_init (&slots[0].wake);
      while (pool.n_workers + 1 < MIN (wanted, allowed) && start_worker (pool.n_workers + 1))
        pool.n_workers++;
    }

  return MIN (wanted, pool.n_workers + 1);
}

static void
share (gsize first,
       gsize n_tasks,
       guint wanted,
       CoheriqKernelsTaskFunc func,
       gpointer data,
       GCancellable *cancellable)
{
  guint n_threads = start_workers (wanted);

  pool.job.func = func;
  pool.job.data = data;
  pool.job.cancellable = cancellable;
  pool.job.n_threads = n_threads;
  fegetenv (&pool.job.rounding);

  for (guint i = 0; i < n_threads; i++)
    {
      atomic_store_explicit (&slots[i].next_task, first, memory_order_relaxed);
      first += n_tasks / n_threads + (i < n_tasks % n_threads);
      slots[i].end_task = first;
    }

  atomic_store (&pool.n_joined, JOB_OPEN);
  work (0);
  if (atomic_fetch_and (&pool.n_joined, ~JOB_OPEN) != JOB_OPEN)
    simd_event_wait (&slots[0].wake);
}

/* While another job has the workers, as an enclosing one does, the caller works alone, and asks for
 * them again after each task. */
static void
run (gsize n_tasks,
     gsize max_threads,
     CoheriqKernelsTaskFunc func,
     gpointer data,
     GCancellable *cancellable)
{
  for (gsize task = 0; task < n_tasks && !is_cancelled (cancellable); task++)
    {
      guint wanted = (guint) MIN (max_threads, n_tasks - task);

      if (wanted > 1 && !atomic_load_explicit (&pool.is_taken, memory_order_relaxed) &&
          !atomic_exchange (&pool.is_taken, TRUE))
        {
          share (task, n_tasks - task, wanted, func, data, cancellable);
          atomic_store_explicit (&pool.is_taken, FALSE, memory_order_release);
          return;
        }

      func (task, 0, data);
    }
}

/* Runs the tasks, but begins none once @cancellable, which may be NULL, is cancelled. @max_threads
 * is how many threads they could keep busy for some microseconds. */
void
simd_pool_run (gsize n_tasks,
               gsize max_threads,
               CoheriqKernelsTaskFunc func,
               gpointer data,
               GCancellable *cancellable)
{
  guint n_allowed = simd_pool_count_allowed_threads ();

  /* A brief job would be over before a sleeping worker came. It calls them only if it follows
   * another closely: they are then awake, or will be of use to the jobs after it. */
  gboolean is_lone =
      max_threads < BRIEF_JOB_THREADS &&
      (guint) g_get_monotonic_time () - atomic_load (&pool.last_job_end) > SIMD_SPIN_MICROSECONDS;

  run (n_tasks, is_lone ? 1 : MIN (max_threads, n_allowed), func, data, cancellable);
  atomic_store_explicit (&pool.last_job_end, (guint) g_get_monotonic_time (), memory_order_relaxed);
}

/* A child has none of its parent's workers, nor any job that another thread was running. */
static void
forget_workers (void)
{
  pool.n_workers = 0;
  atomic_store (&pool.n_joined, 0);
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

/* Counts the threads that a job would get now, under the program's limit. */
guint
simd_pool_count_allowed_threads (void)
{
  guint limit = coheriq_kernels_get_thread_limit ();

  return MIN (pool.n_threads, limit);
}
