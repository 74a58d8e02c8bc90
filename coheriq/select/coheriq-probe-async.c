/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Probing in a thread, with progress in the caller's main context. */

#include "config.h"

#include "coheriq-probe.h"
#include "coheriq/core/coheriq-task-private.h"

typedef struct
{
  char *domain;
  GStrv engines;
  CoheriqProbeFlags flags;
} Job;

static void
job_free (gpointer data)
{
  Job *self = data;

  g_free (self->domain);
  g_strfreev (self->engines);
  g_free (self);
}

static void
work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;
  CoheriqPassport *passport =
      coheriq_probe (job->domain, (const char *const *) job->engines, job->flags, cancellable,
                     coheriq_task_post_progress, task, &error);

  if (passport != NULL)
    g_task_return_pointer (task, passport, g_object_unref);
  else
    g_task_return_error (task, error);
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
  *job = (Job){ g_strdup (domain), g_strdupv ((GStrv) engines), flags };

  task = coheriq_task_new (cancellable, progress, progress_data, progress_destroy, callback,
                           user_data);
  g_task_set_source_tag (task, coheriq_probe_async);
  g_task_set_task_data (task, job, job_free);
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
