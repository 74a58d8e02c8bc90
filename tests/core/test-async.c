/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Enabling in the background, and cancelling a cold `auto`. */

#include "support.h"

#include <coheriq/coheriq-kernels.h>
#include <semaphore.h>
#include <stdio.h>

typedef struct
{
  GCancellable *cancellable;
  gboolean cancels_on_progress;

  GThread *thread;
  guint n_reports;
  double fraction;
  gboolean is_done;
  gboolean is_released;
  GError *error;
} Job;

static void
on_progress (double fraction, const char *engine, const char *class_name, gpointer data)
{
  Job *job = data;

  g_assert_true (g_thread_self () == job->thread);
  g_assert_false (job->is_done);
  g_assert_nonnull (engine);
  g_assert_cmpfloat (fraction, >=, job->fraction);
  g_assert_cmpfloat (fraction, <=, 1);

  job->fraction = fraction;
  job->n_reports++;
  if (job->cancels_on_progress)
    g_cancellable_cancel (job->cancellable);
}

static void
on_done (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = data;
  gboolean is_enabled = coheriq_enable_engine_finish (result, &job->error);

  g_assert_true (g_thread_self () == job->thread);
  g_assert_true (is_enabled == (job->error == NULL));
  job->is_done = TRUE;
}

static void
on_release (gpointer data)
{
  Job *job = data;

  g_assert_true (job->is_done);
  job->is_released = TRUE;
}

static void
start (Job *job, const char *domain, const char *engine)
{
  job->thread = g_thread_self ();
  job->cancellable = g_cancellable_new ();
  coheriq_enable_engine_async (domain, engine, job->cancellable, on_progress, job, on_release,
                               on_done, job);
  g_assert_false (job->is_done);
}

static gboolean
finish (Job *job, GError **error)
{
  while (!job->is_released)
    g_main_context_iteration (NULL, TRUE);

  g_object_unref (job->cancellable);
  if (job->error != NULL)
    g_propagate_error (error, job->error);

  return job->error == NULL;
}

static sem_t is_starting;
static sem_t may_start;

static gboolean
start_when_told (CoheriqEngine *engine, gpointer data, GError **error)
{
  sem_post (&is_starting);
  sem_wait (&may_start);
  return TRUE;
}

static void
define_slow_engine (void)
{
  g_autoptr (CoheriqEngineBuilder) builder = NULL;
  g_autoptr (GError) error = NULL;

  sem_init (&is_starting, 0, 0);
  sem_init (&may_start, 0, 0);
  define_domain ("d", NULL, "f");
  builder = start_engine ("d", "slow", "", "f");
  coheriq_engine_builder_set_hook (builder, COHERIQ_STAGE_ACTIVATE, start_when_told, NULL, NULL);
  assert_works (coheriq_engine_builder_materialize (builder, &error));
}

/* An engine that has begun to start cannot be stopped, so the result must say that it is active. */
static void
test_late_cancel (void)
{
  g_autoptr (GError) error = NULL;
  Job job = { 0 };

  define_slow_engine ();
  start (&job, "d", "slow");
  sem_wait (&is_starting);
  g_cancellable_cancel (job.cancellable);
  sem_post (&may_start);

  assert_works (finish (&job, &error));
  g_assert_cmpstr (get_owner ("d", "f"), ==, "slow");
}

static void
test_cancel_while_waiting (void)
{
  g_autoptr (GError) error = NULL;
  Job first = { 0 };
  Job second = { 0 };

  define_slow_engine ();
  start (&first, "d", "slow");
  sem_wait (&is_starting);

  start (&second, "d", "slow");
  /* Either order is right; the pause makes it likely that the second is waiting by then. */
  g_usleep (50000);
  g_cancellable_cancel (second.cancellable);
  finish (&second, &error);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error (&error);

  sem_post (&may_start);
  assert_works (finish (&first, &error));
}

static void
test_errors (void)
{
  g_autoptr (GError) error = NULL;
  Job jobs[3] = { 0 };

  define_domain ("d", NULL, "f");
  assert_works (define_engine ("d", "e", "", "f", &error));

  start (&jobs[0], "d", "absent");
  assert_refused (finish (&jobs[0], &error), ENGINE_NOT_FOUND, "*“absent”*");
  start (&jobs[1], "absent", "e");
  assert_refused (finish (&jobs[1], &error), DOMAIN_NOT_FOUND, "*“absent”*");

  g_assert_cmpstr (get_owner ("d", "f"), ==, "reference");
  start (&jobs[2], "d", "e");
  assert_refused (finish (&jobs[2], &error), SETTLED, "*“f”*");
}

static void
test_cancel_cold_auto (void)
{
  g_autoptr (GError) error = NULL;
  Job job = { .cancels_on_progress = TRUE };

  start (&job, "kernels", COHERIQ_AUTO);
  finish (&job, &error);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error (&error);

  g_assert_null (coheriq_active_engine ("kernels", NULL));
  assert_works (coheriq_enable_engine ("kernels", COHERIQ_REFERENCE, &error));
}

static void
test_current_cancellable (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_cancellable_push_current (cancellable);

  g_assert_false (coheriq_enable_engine ("kernels", COHERIQ_AUTO, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error (&error);

  g_setenv ("COHERIQ_KERNELS_ENGINE", COHERIQ_AUTO, TRUE);
  g_assert_false (coheriq_kernels_synchronize (&error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error (&error);

  /* What needs no measuring is not cancelled. */
  assert_works (coheriq_enable_engine ("kernels", COHERIQ_REFERENCE, &error));
  g_cancellable_pop_current (cancellable);
}

static void
test_cold_auto (void)
{
  g_autoptr (GError) error = NULL;
  Job job = { 0 };

  start (&job, "kernels", COHERIQ_AUTO);
  assert_works (finish (&job, &error));

  g_assert_cmpuint (job.n_reports, >, 1);
  g_assert_cmpfloat (job.fraction, >, 0);
  g_assert_nonnull (coheriq_active_engine ("kernels", NULL));
}

static void
remove_tree (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      remove_tree (child);
    }

  g_assert_no_errno (remove (path));
}

int
main (int argc, char **argv)
{
  /* With a cache of its own, each test's `auto` is cold. */
  g_autofree char *cache = g_dir_make_tmp ("coheriq-XXXXXX", NULL);
  int status;

  g_setenv ("XDG_CACHE_HOME", cache, TRUE);
  g_test_init (&argc, &argv, NULL);

  add_isolated_test ("/async/quick/late-cancel", test_late_cancel);
  add_isolated_test ("/async/quick/cancel-while-waiting", test_cancel_while_waiting);
  add_isolated_test ("/async/quick/errors", test_errors);
  add_isolated_test ("/async/quick/cancel-cold-auto", test_cancel_cold_auto);
  add_isolated_test ("/async/quick/current-cancellable", test_current_cancellable);
  add_isolated_test ("/async/slow/cold-auto", test_cold_auto);

  status = g_test_run ();
  remove_tree (cache);
  return status;
}
