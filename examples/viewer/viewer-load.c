/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The slow work, off the main thread: enabling an engine, and computing a file's spectrogram. */

#include "viewer-load.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  char *engine;
  gboolean has_enabled;
  GFile *file;
  char *loss;
} Load;

static void
load_free (gpointer data)
{
  Load *load = data;

  g_free (load->engine);
  g_clear_object (&load->file);
  g_free (load->loss);
  g_free (load);
}

static void
compute_in_thread (GTask *task, gpointer owner, gpointer data, GCancellable *cancellable)
{
  Load *load = data;
  g_autoptr (Audio) audio = NULL;
  GError *error = NULL;
  Mel *mel = NULL;

  /* Kernels take no cancellable as an argument: they watch the thread's current one. */
  g_cancellable_push_current (cancellable);
  audio = audio_read (g_file_peek_path (load->file), &error);
  if (audio != NULL)
    {
      load->loss = g_strdup (audio->loss);
      mel = mel_compute (audio, &(MelOptions) MEL_OPTIONS_INIT, &error);
    }
  g_cancellable_pop_current (cancellable);

  if (mel != NULL)
    g_task_return_pointer (task, mel, (GDestroyNotify) mel_free);
  else
    g_task_return_error (task, error);
}

static void
compute (GTask *task)
{
  Load *load = g_task_get_task_data (task);

  if (load->file == NULL)
    g_task_return_pointer (task, NULL, NULL);
  else if (g_file_peek_path (load->file) == NULL)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                             _ ("Only files on this computer can be opened."));
  else
    g_task_run_in_thread (task, compute_in_thread);
}

static void
on_enabled (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  Load *load = g_task_get_task_data (task);
  GError *error = NULL;

  load->has_enabled = coheriq_enable_engine_finish (result, &error);

  if (load->has_enabled)
    compute (task);
  else
    g_task_return_error (task, error);
}

/* Enables @engine unless one is active, and then computes the spectrogram of @file, if there is
 * one. @owner is the result's source object, and the data of @progress. */
void
viewer_load_async (gpointer owner,
                   const char *engine,
                   GFile *file,
                   GCancellable *cancellable,
                   CoheriqProgressFunc progress,
                   GAsyncReadyCallback callback)
{
  g_autoptr (GTask) task = g_task_new (owner, cancellable, callback, NULL);
  Load *load = g_new0 (Load, 1);

  load->engine = g_strdup (engine);
  g_set_object (&load->file, file);
  g_task_set_task_data (task, load, load_free);

  if (coheriq_active_engine ("kernels", NULL) != NULL)
    compute (task);
  else
    coheriq_enable_engine_async ("kernels", engine, cancellable, progress, g_object_ref (owner),
                                 g_object_unref, on_enabled, g_steal_pointer (&task));
}

/* Returns NULL with no error if there was no file. */
Mel *
viewer_load_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

/* Returns the engine that this load enabled, or NULL. That holds even if the file then failed. */
const char *
viewer_load_get_enabled (GAsyncResult *result)
{
  Load *load = g_task_get_task_data (G_TASK (result));

  return load->has_enabled ? load->engine : NULL;
}

/* Returns why only part of the file could be read, or NULL. */
const char *
viewer_load_get_loss (GAsyncResult *result)
{
  return ((Load *) g_task_get_task_data (G_TASK (result)))->loss;
}
