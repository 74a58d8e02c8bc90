/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The scheduler's promises, and what the kernels make of them, with threads racing. */

#include "support.h"

#include <fenv.h>
#include <string.h>

#define N_THREADS 5
#define N_CALLERS 3
#define MAX_TASKS 200

typedef struct
{
  CoheriqKernelsScheduler *scheduler;
  guint depth;
  /* Not atomic, so that ThreadSanitizer sees a number that two threads have at once. */
  gboolean is_busy[N_THREADS];
  guint n_runs[MAX_TASKS];
} Tally;

static void run_tally (CoheriqKernelsScheduler *scheduler, gsize n_tasks, guint depth);

static void
tally_task (gsize task, guint thread, gpointer data)
{
  Tally *tally = data;

  g_assert_cmpuint (thread, <, N_THREADS);
  g_assert_false (tally->is_busy[thread]);
  tally->is_busy[thread] = TRUE;

  if (tally->depth > 0)
    run_tally (tally->scheduler, 7, tally->depth - 1);
  else if (task % 16 == 15)
    g_usleep (20);

  tally->n_runs[task]++;
  tally->is_busy[thread] = FALSE;
}

static void
run_tally (CoheriqKernelsScheduler *scheduler, gsize n_tasks, guint depth)
{
  Tally tally = { scheduler, depth };

  coheriq_kernels_scheduler_run (scheduler, n_tasks, tally_task, &tally);
  for (gsize task = 0; task < MAX_TASKS; task++)
    g_assert_cmpuint (tally.n_runs[task], ==, task < n_tasks);
}

static gpointer
run_every_size (gpointer scheduler)
{
  for (gsize n_tasks = 0; n_tasks <= MAX_TASKS; n_tasks++)
    {
      run_tally (scheduler, n_tasks, 0);
      run_tally (scheduler, n_tasks % 7, 0);
    }

  return NULL;
}

static void
test_each_task_once (gconstpointer scheduler)
{
  run_every_size ((gpointer) scheduler);
}

static void
test_all_threads_come (gconstpointer scheduler)
{
  /* The pauses lie on both sides of the moment when a worker falls asleep. */
  for (gulong pause = 0; pause < 400; pause += 10)
    {
      assert_threads_meet ((gpointer) scheduler, N_THREADS);
      g_usleep (pause);
    }
}

static void
run_callers (GThreadFunc func, gpointer data)
{
  GThread *callers[N_CALLERS];

  for (gsize i = 0; i < N_CALLERS; i++)
    callers[i] = g_thread_new ("caller", func, data);
  for (gsize i = 0; i < N_CALLERS; i++)
    g_thread_join (callers[i]);
}

static void
test_several_callers (gconstpointer scheduler)
{
  run_callers (run_every_size, (gpointer) scheduler);
}

static void
test_nested (gconstpointer scheduler)
{
  run_tally ((gpointer) scheduler, 1, 2);
  run_tally ((gpointer) scheduler, 20, 2);
}

static void
check_rounding (gsize task, guint thread, gpointer data)
{
  g_assert_cmpint (fegetround (), ==, FE_UPWARD);
  g_usleep (1000);
}

static void
test_rounding_mode (gconstpointer scheduler)
{
  assert_threads_meet ((gpointer) scheduler, N_THREADS);
  fesetround (FE_UPWARD);
  coheriq_kernels_scheduler_run ((gpointer) scheduler, 50, check_rounding, NULL);
  fesetround (FE_TONEAREST);
}

static Array *
new_random (gsize n_rows, gsize n_columns, guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Array *x = coheriq_kernels_array_new_2d (COHERIQ_KERNELS_DTYPE_FLOAT32, n_rows, n_columns, NULL);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  MUST (coheriq_kernels_array_map_all (x, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, CHECKED));
  for (gsize i = 0; i < n_rows * n_columns; i++)
    ((float *) mapping.data)[i] = (float) g_rand_double_range (random, -1, 2);

  return x;
}

typedef struct
{
  Array *grid;
  Array *points;
  GBytes *alone;
} Problem;

static void
append_array (GByteArray *results, Array *array)
{
  g_autoptr (Array) owned = array;
  g_autoptr (GBytes) bytes = coheriq_kernels_array_get_bytes (owned, NULL);

  g_byte_array_append (results, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static GBytes *
solve (const Problem *problem)
{
  g_autoptr (Array) copy = coheriq_kernels_axpb (1, problem->grid, 0, NULL, NULL);
  GByteArray *results = g_byte_array_new ();
  double numbers[6];
  guint64 hits;

  MUST (coheriq_kernels_sum (problem->grid, &numbers[0], &numbers[1], CHECKED));
  MUST (coheriq_kernels_dot (problem->grid, problem->grid, &numbers[2], &numbers[3], CHECKED));
  MUST (coheriq_kernels_max (problem->grid, &numbers[4], CHECKED));
  MUST (coheriq_kernels_potential (problem->points, NULL, &numbers[5], CHECKED));
  MUST (coheriq_kernels_ball_hits (3, 50000, 3, 1, &hits, CHECKED));
  g_byte_array_append (results, (guint8 *) numbers, sizeof numbers);
  g_byte_array_append (results, (guint8 *) &hits, sizeof hits);

  append_array (results, coheriq_kernels_axpb (0.3, problem->grid, 0.7, NULL, NULL));
  append_array (results, coheriq_kernels_log (problem->grid, 0.1, NULL, NULL));
  append_array (results, coheriq_kernels_laplacian (problem->grid, 0.3, 0.7, NULL, NULL));
  append_array (results, coheriq_kernels_cumsum (problem->grid, NULL, NULL));
  append_array (results, coheriq_kernels_cumsum (copy, copy, NULL));

  return g_byte_array_free_to_bytes (results);
}

/* The enclosing job has the workers, so the kernels get one thread. */
static void
solve_alone (gsize task, guint thread, gpointer data)
{
  Problem *problem = data;

  if (task == 0)
    problem->alone = solve (problem);
}

static gpointer
solve_and_compare (gpointer data)
{
  const Problem *problem = data;
  g_autoptr (GBytes) results = solve (problem);

  g_assert_true (g_bytes_equal (results, problem->alone));
  return NULL;
}

static void
test_same_bits (gconstpointer scheduler)
{
  g_autoptr (Array) grid = new_random (701, 773, 1);
  g_autoptr (Array) points = new_random (1001, 3, 2);
  Problem problem = { grid, points };

  coheriq_kernels_scheduler_run ((gpointer) scheduler, 2, solve_alone, &problem);
  solve_and_compare (&problem);
  run_callers (solve_and_compare, &problem);

  g_bytes_unref (problem.alone);
}

int
main (int argc, char **argv)
{
  CoheriqKernelsScheduler *scheduler;

  g_test_init (&argc, &argv, NULL);
  scheduler = enable_simd (G_STRINGIFY (N_THREADS));

  g_test_add_data_func ("/jobs/each-task-once", scheduler, test_each_task_once);
  g_test_add_data_func ("/jobs/all-threads-come", scheduler, test_all_threads_come);
  g_test_add_data_func ("/jobs/several-callers", scheduler, test_several_callers);
  g_test_add_data_func ("/jobs/nested", scheduler, test_nested);
  g_test_add_data_func ("/jobs/rounding-mode", scheduler, test_rounding_mode);
  g_test_add_data_func ("/jobs/same-bits-on-any-threads", scheduler, test_same_bits);

  return g_test_run ();
}
