/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Probing in a thread, with progress in the caller's main context. */

#include "config.h"

#include "coheriq-probe.h"

typedef struct
{
  char *domain;
  GStrv engines;
  CoheriqProbeFlags flags;
  CoheriqProgressFunc progress;
  gpointer progress_data;
  GDestroyNotify progress_destroy;

  /* The worker's: the class that it last reported. */
  char *class_name;
} Job;

typedef struct
{
  GTask *task;
  double fraction;
  char *engine;
  char *class_name;
} Notice;

static void
job_free (gpointer data)
{
  Job *self = data;

  g_free (self->domain);
  g_strfreev (self->engines);
  g_free (self->class_name);
  g_free (self);
}

static void
notice_free (gpointer data)
{
  Notice *self = data;

  g_object_unref (self->task);
  g_free (self->engine);
  g_free (self->class_name);
  g_free (self);
}

static gboolean
deliver (gpointer data)
{
  const Notice *notice = data;
  const Job *job = g_task_get_task_data (notice->task);

  if (job->progress != NULL)
    job->progress (notice->fraction, notice->engine, notice->class_name, job->progress_data);

  return G_SOURCE_REMOVE;
}

/* Not g_main_context_invoke (), which would call it in this thread if nobody runs the context. */
static void
post (double fraction, const char *engine, const char *class_name, gpointer user_data)
{
  Job *job = g_task_get_task_data (user_data);
  g_autoptr (GSource) source = NULL;
  Notice *notice;

  if (class_name != NULL && g_strcmp0 (class_name, job->class_name) == 0)
    return;

  g_free (job->class_name);
  job->class_name = g_strdup (class_name);

  notice = g_new (Notice, 1);
  *notice =
      (Notice){ g_object_ref (user_data), fraction, g_strdup (engine), g_strdup (class_name) };

  source = g_idle_source_new ();
  g_source_set_priority (source, g_task_get_priority (user_data));
  g_source_set_callback (source, deliver, notice, notice_free);
  g_source_attach (source, g_task_get_context (user_data));
}

static void
work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;
  CoheriqPassport *passport = coheriq_probe (job->domain, (const char *const *) job->engines,
                                             job->flags, cancellable, post, task, &error);

  if (passport != NULL)
    g_task_return_pointer (task, passport, g_object_unref);
  else
    g_task_return_error (task, error);
}

/* The task may be finalized in the worker, so the caller's data is given back here. */
static void
end_progress (GTask *task)
{
  Job *job = g_task_get_task_data (task);

  job->progress = NULL;
  if (job->progress_destroy != NULL)
    job->progress_destroy (job->progress_data);
}

/**
 * coheriq_probe_async:
 * @domain: the name of a domain that supplies workloads
 * @engines: (nullable) (array zero-terminated=1): the engines to measure, or %NULL
 * @flags: how to probe
 * @cancellable: (nullable): a cancellable
 * @progress: (nullable) (scope notified) (closure progress_data) (destroy progress_destroy): called
 *   in the thread-default main context as the work goes on
 * @progress_data: data for @progress
 * @progress_destroy: (nullable): frees @progress_data, after @callback
 * @callback: (scope async) (closure user_data): called when it is done
 * @user_data: data for @callback
 *
 * Does [func@probe] in the background. Cancelling ends the running helper process at once.
 *
 * Since: 1.0
 */
void
coheriq_probe_async (const char *domain,
                     const char *const *engines,
                     CoheriqProbeFlags flags,
                     GCancellable *cancellable,
                     CoheriqProgressFunc progress,
                     gpointer progress_data,
                     GDestroyNotify progress_destroy,
                     GAsyncReadyCallback callback,
                     gpointer user_data)
{
  g_autoptr (GTask) task = NULL;
  Job *job;

  g_return_if_fail (domain != NULL);

  job = g_new (Job, 1);
  *job = (Job){ g_strdup (domain), g_strdupv ((GStrv) engines), flags, progress, progress_data,
                progress_destroy };

  task = g_task_new (NULL, cancellable, callback, user_data);
  g_task_set_source_tag (task, coheriq_probe_async);
  g_task_set_task_data (task, job, job_free);
  g_signal_connect (task, "notify::completed", G_CALLBACK (end_progress), NULL);
  g_task_run_in_thread (task, work);
}

/**
 * coheriq_probe_finish:
 * @result: the result that the callback got
 * @error: return location for an error
 *
 * Gets the outcome of [func@probe_async].
 *
 * Returns: (transfer full): the passport
 *
 * Since: 1.0
 */
CoheriqPassport *
coheriq_probe_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_async_result_is_tagged (result, coheriq_probe_async), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
