/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A GTask whose worker thread reports progress to the caller's main context. */

#include "config.h"

#include "coheriq-task-private.h"

#define RELAY_KEY "coheriq-progress"

typedef struct
{
  CoheriqProgressFunc progress;
  gpointer data;
  GDestroyNotify destroy;

  /* The class that was last reported. Only the worker thread uses this. */
  char *class_name;
} Relay;

typedef struct
{
  GTask *task;
  double fraction;
  char *engine;
  char *class_name;
} Notice;

static void
relay_free (gpointer data)
{
  Relay *self = data;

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
  const Relay *relay = g_object_get_data (G_OBJECT (notice->task), RELAY_KEY);

  if (relay->progress != NULL)
    relay->progress (notice->fraction, notice->engine, notice->class_name, relay->data);

  return G_SOURCE_REMOVE;
}

/* The CoheriqProgressFunc for the worker of @task, which coheriq_task_new () made. */
void
coheriq_task_post_progress (double fraction,
                            const char *engine,
                            const char *class_name,
                            gpointer task)
{
  Relay *relay = g_object_get_data (task, RELAY_KEY);
  g_autoptr (GSource) source = NULL;
  Notice *notice;

  if (class_name != NULL && g_strcmp0 (class_name, relay->class_name) == 0)
    return;

  g_free (relay->class_name);
  relay->class_name = g_strdup (class_name);

  notice = g_new (Notice, 1);
  *notice = (Notice){ g_object_ref (task), fraction, g_strdup (engine), g_strdup (class_name) };

  /* Not g_main_context_invoke (), which would call it in this thread if nobody runs the context. */
  source = g_idle_source_new ();
  g_source_set_priority (source, g_task_get_priority (task));
  g_source_set_callback (source, deliver, notice, notice_free);
  g_source_attach (source, g_task_get_context (task));
}

/* The task may be finalized in the worker, so the caller's data is given back here. */
static void
end_progress (GTask *task, GParamSpec *pspec, Relay *relay)
{
  relay->progress = NULL;
  if (relay->destroy != NULL)
    relay->destroy (relay->data);
}

GTask *
coheriq_task_new (GCancellable *cancellable,
                  CoheriqProgressFunc progress,
                  gpointer progress_data,
                  GDestroyNotify progress_destroy,
                  GAsyncReadyCallback callback,
                  gpointer user_data)
{
  GTask *task = g_task_new (NULL, cancellable, callback, user_data);
  Relay *relay = g_new (Relay, 1);

  *relay = (Relay){ progress, progress_data, progress_destroy };
  g_object_set_data_full (G_OBJECT (task), RELAY_KEY, relay, relay_free);
  g_signal_connect (task, "notify::completed", G_CALLBACK (end_progress), relay);

  return task;
}
