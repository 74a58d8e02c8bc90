/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Long kernels stop when the thread's current GCancellable is cancelled, under the engine that
 * COHERIQ_KERNELS_ENGINE names.
 *
 * Nothing here is timed. The program replaces g_cancellable_is_cancelled (), so it can count a
 * call's steps, and cancel between any two of them. */

#include "calls.h"

#include <dlfcn.h>

#define N_ELEMENTS ((gsize) 1 << 22)
#define NEVER G_MAXINT

static gboolean (*real_is_cancelled) (GCancellable *cancellable);
static gboolean is_reference;
static int n_threads;

static int n_looks;
static int n_looks_after;
static int cancel_at;

gboolean
g_cancellable_is_cancelled (GCancellable *cancellable)
{
  if (cancellable == NULL)
    return FALSE;

  if (real_is_cancelled (cancellable))
    g_atomic_int_inc (&n_looks_after);
  else if (g_atomic_int_add (&n_looks, 1) == cancel_at)
    g_cancellable_cancel (cancellable);

  return real_is_cancelled (cancellable);
}

/* Lets @n_steps begin before it cancels, and asserts that the call ends as it then must. */
static void
run_for_steps (Call *call, int n_steps)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  gboolean succeeded;

  call_reset (call, FALSE);
  n_looks = n_looks_after = 0;
  cancel_at = n_steps;

  g_cancellable_push_current (cancellable);
  succeeded = call_run (call, &error);
  g_cancellable_pop_current (cancellable);

  g_assert_cmpint (succeeded, ==, n_steps == NEVER);
  if (succeeded)
    {
      call_assert_result (call);
      return;
    }

  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpint (n_looks_after, <=, 2 * n_threads + 1);
  g_assert_cmpuint (coheriq_kernels_count_hand_ons (NULL, NULL), ==, 0);
  call_assert_inputs_unchanged (call);
}

/* To OpenBLAS and FFTW these are one step for each thread. */
static gboolean
has_one_step (const char *name)
{
  static const char *const names[] = { "gemv",       "gemv-thin", "gemm",
                                       "gemm-deep",  "fft-long",  "fft-prime",
                                       "rfft-prime", "fft-pairs", NULL };

  return !is_reference && g_strv_contains (names, name);
}

static void
test_kernel (gconstpointer name)
{
  gboolean is_slow = strstr (name, "fft") != NULL || g_str_equal (name, "spectrogram");
  g_autoptr (Call) call = call_new (name, N_ELEMENTS / (!is_reference ? 1 : is_slow ? 16 : 4));
  int n_steps;

  run_for_steps (call, 0);
  g_assert_cmpfloat (call_get_share_written (call), ==, 0);

  run_for_steps (call, NEVER);
  n_steps = n_looks;
  if (has_one_step (name))
    return;

  g_assert_cmpint (n_steps, >=, 3);
  run_for_steps (call, n_steps / 3);
  g_assert_cmpfloat (call_get_share_written (call), <, 0.8);
}

/* These would take from seconds to years, and even one thread's task must stop part of the way. */
static void
test_endless (gconstpointer name)
{
  g_autoptr (Call) call = NULL;

  if (g_str_equal (name, "gemm"))
    {
      call = call_new (name, (gsize) 1 << (is_reference ? 22 : 26));
      run_for_steps (call, n_threads + 1);
      g_assert_cmpfloat (call_get_share_written (call), <, 0.8);
    }
  else
    {
      call = call_new (name, (gsize) 1 << (g_str_equal (name, "ball_hits") ? 60 : 40));
      run_for_steps (call, 20);
    }
}

static void
test_short (gconstpointer name)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (Call) call = call_new (name, 1024);

  call_reset (call, FALSE);
  g_cancellable_cancel (cancellable);

  g_cancellable_push_current (cancellable);
  MUST (call_run (call, CHECKED));
  g_cancellable_pop_current (cancellable);

  call_assert_result (call);
}

static void
count_task (gsize task, guint thread, gpointer n_run)
{
  g_atomic_int_inc ((int *) n_run);
}

/* An engine that knows nothing of cancelling would take what is left undone for a result. */
static void
test_scheduler_runs_every_task (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  int n_run = 0;

  g_cancellable_cancel (cancellable);
  g_cancellable_push_current (cancellable);
  coheriq_kernels_scheduler_run (COHERIQ_KERNELS_SCHEDULER (get_entry ("simd")), 100, count_task,
                                 &n_run);
  g_cancellable_pop_current (cancellable);

  g_assert_cmpint (n_run, ==, 100);
}

static void
add_test (const char *folder, const char *name, GTestDataFunc test)
{
  g_autofree char *path = g_strdup_printf ("/cancel/%s/%s", folder, name);

  g_test_add_data_func (path, name, test);
}

int
main (int argc, char **argv)
{
  real_is_cancelled = dlsym (RTLD_NEXT, "g_cancellable_is_cancelled");
  g_test_init (&argc, &argv, NULL);

  is_reference = g_strcmp0 (g_getenv ("COHERIQ_KERNELS_ENGINE"), "reference") == 0;
  n_threads = is_reference ? 1 : (int) coheriq_kernels_count_threads (NULL);

  for (const char *const *name = call_list (); *name != NULL; name++)
    {
      add_test ("long", *name, test_kernel);
      add_test ("short", *name, test_short);
    }

  add_test ("endless", "gemm", test_endless);
  add_test ("endless", "potential", test_endless);
  add_test ("endless", "ball_hits", test_endless);
  if (!is_reference)
    g_test_add_func ("/cancel/scheduler-runs-every-task", test_scheduler_runs_every_task);

  return g_test_run ();
}
