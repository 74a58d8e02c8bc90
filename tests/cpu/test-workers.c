/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How many threads the engine starts, and how they behave in the process around them. */

#include "support.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>

static void
assert_sum_works (gsize n)
{
  g_autofree double *ones = g_new (double, n);
  g_autoptr (Array) x = NULL;
  double sum = 0;

  for (gsize i = 0; i < n; i++)
    ones[i] = 1;

  x = coheriq_kernels_array_new_borrowed (COHERIQ_KERNELS_DTYPE_FLOAT64, 1, n, 1, ones, FALSE, NULL,
                                          NULL, NULL);
  MUST (coheriq_kernels_sum (x, &sum, NULL, CHECKED));
  g_assert_cmpfloat (sum, ==, (double) n);
}

static void
pin_to_this_cpu (void)
{
  cpu_set_t one;

  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  g_assert_no_errno (sched_setaffinity (0, sizeof one, &one));
}

static void
test_lazy (void)
{
  CoheriqKernelsScheduler *scheduler = enable_simd ("6");

  g_assert_cmpuint (coheriq_kernels_scheduler_get_n_threads (scheduler), ==, 6);
  for (int i = 0; i < 100; i++)
    assert_sum_works (10000);
  g_assert_cmpuint (count_workers (), ==, 0);

  assert_threads_meet (scheduler, 2);
  g_assert_cmpuint (count_workers (), ==, 1);

  assert_sum_works (1 << 20);
  g_assert_cmpuint (count_workers (), ==, 5);
}

static void
test_one_thread (void)
{
  enable_simd ("1");
  assert_sum_works (1 << 20);
  g_assert_cmpuint (count_workers (), ==, 0);
}

static void
test_default (void)
{
  cpu_set_t allowed;

  g_assert_no_errno (sched_getaffinity (0, sizeof allowed, &allowed));
  g_assert_cmpuint (coheriq_kernels_scheduler_get_n_threads (enable_simd (NULL)), ==,
                    MIN ((guint) CPU_COUNT (&allowed), coheriq_count_usable_cpus ()));
}

static void
test_pinned_before (void)
{
  pin_to_this_cpu ();
  g_assert_cmpuint (coheriq_kernels_scheduler_get_n_threads (enable_simd (NULL)), ==, 1);
}

static void
test_pinned_after (void)
{
  enable_simd (NULL);
  pin_to_this_cpu ();
  assert_sum_works (1 << 20);
  g_assert_cmpuint (count_workers (), ==, 0);
}

static gboolean
limit_to_one (CoheriqEngine *engine, gpointer data, GError **error)
{
  g_object_set (coheriq_engine_get_base (engine, COHERIQ_KERNELS_TYPE_SCHEDULER), "max-threads", 1,
                NULL);
  return TRUE;
}

static guint
count_threads_under_limit (const char *n_threads)
{
  g_autoptr (CoheriqEngineBuilder) builder = coheriq_engine_builder_new ("kernels", "one", NULL);

  g_setenv ("COHERIQ_NUM_THREADS", n_threads, TRUE);
  coheriq_engine_builder_set_hook (builder, COHERIQ_STAGE_CHECK, limit_to_one, NULL, NULL);
  MUST (coheriq_engine_builder_materialize (builder, CHECKED));
  MUST (coheriq_enable_engine ("kernels", "one+simd", CHECKED));

  return coheriq_kernels_scheduler_get_n_threads (COHERIQ_KERNELS_SCHEDULER (get_entry ("simd")));
}

static void
test_max_threads (void)
{
  g_assert_cmpuint (count_threads_under_limit (""), ==, 1);
}

static void
test_variable_beats_max_threads (void)
{
  g_assert_cmpuint (count_threads_under_limit ("3"), ==, 3);
}

static void
test_openmp_variable (void)
{
  static const char *const ones[] = { "1", "1,4", " 1 ", "01" };
  static const char *const ignored[] = { "", "0", "-1", "many", "1.5", "100000", "1024", "\xff" };

  g_unsetenv ("COHERIQ_NUM_THREADS");
  for (gsize i = 0; i < G_N_ELEMENTS (ignored); i++)
    {
      g_setenv ("OMP_NUM_THREADS", ignored[i], TRUE);
      g_assert_cmpuint (coheriq_kernels_count_threads (NULL), ==, coheriq_count_usable_cpus ());
    }
  for (gsize i = 0; i < G_N_ELEMENTS (ones); i++)
    {
      g_setenv ("OMP_NUM_THREADS", ones[i], TRUE);
      g_assert_cmpuint (coheriq_kernels_count_threads (NULL), ==, 1);
    }

  g_assert_cmpuint (coheriq_kernels_scheduler_get_n_threads (enable_simd (NULL)), ==, 1);
  assert_sum_works (1 << 20);
  g_assert_cmpuint (count_workers (), ==, 0);
}

/* A limit that is set before the engine is enabled can still be lifted afterwards. */
static void
test_limit (void)
{
  CoheriqKernelsScheduler *scheduler;

  g_unsetenv ("COHERIQ_NUM_THREADS");
  coheriq_kernels_set_thread_limit (1);
  g_assert_cmpuint (coheriq_kernels_get_thread_limit (), ==, 1);

  scheduler = enable_simd (NULL);
  assert_sum_works (1 << 20);
  g_assert_cmpuint (count_workers (), ==, 0);

  coheriq_kernels_set_thread_limit (0);
  assert_threads_meet (scheduler, coheriq_count_usable_cpus ());
}

static void
test_variable_beats_limits (void)
{
  CoheriqKernelsScheduler *scheduler;

  g_setenv ("OMP_NUM_THREADS", "1", TRUE);
  scheduler = enable_simd ("3");
  coheriq_kernels_set_thread_limit (1);
  assert_threads_meet (scheduler, 3);
}

/* No system has room for such a stack, so pthread_create () fails. */
static void
test_threads_cannot_start (void)
{
  CoheriqKernelsScheduler *scheduler = enable_simd ("3");
  pthread_attr_t usual;
  pthread_attr_t huge;

  pthread_getattr_default_np (&usual);
  pthread_attr_init (&huge);
  pthread_attr_setstacksize (&huge, G_MAXSIZE / 8 * 7);
  g_assert_cmpint (pthread_setattr_default_np (&huge), ==, 0);

  assert_sum_works (1 << 20);
  g_assert_cmpuint (count_workers (), ==, 0);

  pthread_setattr_default_np (&usual);
  assert_threads_meet (scheduler, 3);

  pthread_attr_destroy (&usual);
  pthread_attr_destroy (&huge);
}

static void
assert_refused (const char *variable, const char *value, const char *advice)
{
  g_autoptr (GError) error = NULL;

  g_setenv (variable, value, TRUE);
  g_assert_false (coheriq_enable_engine ("kernels", "simd", &error));
  g_assert_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE);
  g_assert_true (g_utf8_validate (error->message, -1, NULL));
  g_assert_nonnull (strstr (error->message, variable));
  g_assert_nonnull (strstr (error->message, advice));
  g_unsetenv (variable);
}

static void
test_bad_variables (void)
{
  static const char *const counts[] = {
    "0", "-1", "1025", "2.5", "two", " 2", "4294967298", "\xff"
  };
  static const char *const sets[] = { "sse", "AVX2", "avx2,baseline", "%s", "\xff" };

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    assert_refused ("COHERIQ_NUM_THREADS", counts[i], "from 1 to 1024");
  for (gsize i = 0; i < G_N_ELEMENTS (sets); i++)
    assert_refused ("COHERIQ_SIMD", sets[i], "one of: baseline");

  assert_threads_meet (enable_simd ("2"), 2);
}

static char *
read_status (const char *thread, const char *field)
{
  g_autofree char *path = g_build_filename ("/proc/self/task", thread, "status", NULL);
  g_autofree char *text = NULL;
  const char *value;

  MUST (g_file_get_contents (path, &text, NULL, CHECKED));
  value = strstr (text, field);
  g_assert_nonnull (value);
  value += strlen (field);

  return g_strstrip (g_strndup (value, strcspn (value, "\n")));
}

static void
test_signals (void)
{
  g_auto (GStrv) workers = NULL;
  sigset_t own;

  assert_threads_meet (enable_simd ("3"), 3);
  workers = list_workers ();
  g_assert_cmpuint (g_strv_length (workers), ==, 2);

  for (gsize i = 0; workers[i] != NULL; i++)
    {
      g_autofree char *text = read_status (workers[i], "SigBlk:");
      guint64 blocked = g_ascii_strtoull (text, NULL, 16) << 1;

      g_assert_true (blocked >> SIGINT & blocked >> SIGTERM & blocked >> SIGCHLD & 1);
      g_assert_false (blocked >> SIGSEGV & 1);
    }

  pthread_sigmask (SIG_BLOCK, NULL, &own);
  g_assert_false (sigismember (&own, SIGTERM));
}

static void
test_idle_workers_sleep (void)
{
  g_auto (GStrv) workers = NULL;
  g_autofree char *before = NULL;

  assert_threads_meet (enable_simd ("2"), 2);
  workers = list_workers ();

  /* One that spins is never asleep, and one that polls keeps switching. */
  for (;;)
    {
      g_autofree char *state = read_status (workers[0], "State:");
      g_autofree char *switches = read_status (workers[0], "\nvoluntary_ctxt_switches:");

      if (*state == 'S' && g_strcmp0 (switches, before) == 0)
        break;

      g_free (before);
      before = g_steal_pointer (&switches);
      g_usleep (50000);
    }
}

static void
use_own_workers (gpointer scheduler)
{
  g_assert_cmpuint (count_workers (), ==, 0);
  assert_sum_works (1 << 20);
  assert_threads_meet (scheduler, 3);
}

static void
use_and_fork_again (gpointer scheduler)
{
  use_own_workers (scheduler);
  assert_in_child (use_own_workers, scheduler);
}

static void
test_fork (void)
{
  CoheriqKernelsScheduler *scheduler = enable_simd ("3");

  assert_in_child (use_own_workers, scheduler);
  assert_threads_meet (scheduler, 3);
  assert_in_child (use_and_fork_again, scheduler);
  assert_threads_meet (scheduler, 3);
}

static int n_held;
static int is_released;

static void
hold (gsize task, guint thread, gpointer data)
{
  g_atomic_int_inc (&n_held);
  while (!g_atomic_int_get (&is_released))
    g_usleep (100);
}

static gpointer
hold_workers (gpointer scheduler)
{
  coheriq_kernels_scheduler_run (scheduler, 3, hold, NULL);
  return NULL;
}

static void
test_fork_during_job (void)
{
  CoheriqKernelsScheduler *scheduler = enable_simd ("3");
  GThread *holder = g_thread_new ("holder", hold_workers, scheduler);

  while (g_atomic_int_get (&n_held) < 3)
    g_usleep (100);

  assert_sum_works (1 << 20);
  assert_in_child (use_own_workers, scheduler);

  g_atomic_int_set (&is_released, TRUE);
  g_thread_join (holder);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_unsetenv ("OMP_NUM_THREADS");

  add_isolated ("/workers/lazy", test_lazy);
  add_isolated ("/workers/one-thread", test_one_thread);
  add_isolated ("/workers/default", test_default);
  add_isolated ("/workers/pinned-before", test_pinned_before);
  add_isolated ("/workers/pinned-after", test_pinned_after);
  add_isolated ("/workers/max-threads", test_max_threads);
  add_isolated ("/workers/variable-beats-max-threads", test_variable_beats_max_threads);
  add_isolated ("/workers/openmp-variable", test_openmp_variable);
  add_isolated ("/workers/limit", test_limit);
  add_isolated ("/workers/variable-beats-limits", test_variable_beats_limits);
  add_isolated ("/workers/threads-cannot-start", test_threads_cannot_start);
  add_isolated ("/workers/bad-variables", test_bad_variables);
  add_isolated ("/workers/signals", test_signals);
  add_isolated ("/workers/idle-workers-sleep", test_idle_workers_sleep);
  add_isolated ("/workers/fork", test_fork);
  add_isolated ("/workers/fork-during-job", test_fork_during_job);

  return g_test_run ();
}
