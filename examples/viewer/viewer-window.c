/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "viewer-window.h"
#include "mel.h"
#include "viewer-passport.h"

#include <glib/gi18n-lib.h>

struct _ViewerWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *heading;
  GtkStack *stack;
  GtkDrawingArea *canvas;
  AdwStatusPage *failure;
  GtkLabel *engine;
  ViewerPassport *passport;

  /* Cancelling a load only drops its result: a kernel cannot be interrupted. */
  GCancellable *loading;
  Mel *mel;
};

G_DEFINE_FINAL_TYPE (ViewerWindow, viewer_window, ADW_TYPE_APPLICATION_WINDOW)

static void
draw_spectrogram (GtkDrawingArea *canvas, cairo_t *cr, int width, int height, gpointer data)
{
  ViewerWindow *self = data;

  if (self->mel != NULL)
    {
      Picture picture = mel_get_picture (self->mel);

      picture_draw (&picture, cr, width, height);
    }
}

/* The first use of a kernel settles the engine, which under `auto` may take seconds, so even that
 * stays off the main thread. With no file, that is all there is to do. */
static void
load_in_thread (GTask *task, gpointer window, gpointer path, GCancellable *cancellable)
{
  g_autoptr (Audio) audio = NULL;
  GError *error = NULL;
  Mel *mel = NULL;

  if (coheriq_settle_domain ("kernels", &error) != NULL && path != NULL)
    audio = audio_read (path, &error);

  if (audio != NULL)
    mel = mel_compute (audio, &(MelOptions) MEL_OPTIONS_INIT, &error);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, mel, mel != NULL ? (GDestroyNotify) mel_free : NULL);
}

static void
set_heading (ViewerWindow *self, const char *subtitle)
{
  const char *title = adw_window_title_get_title (self->heading);
  g_autofree char *whole = g_strdup_printf ("%s – %s", title, subtitle);

  adw_window_title_set_subtitle (self->heading, subtitle);
  gtk_window_set_title (GTK_WINDOW (self), whole);
}

static void
show_failure (ViewerWindow *self, const char *message)
{
  g_autofree char *markup = g_markup_escape_text (message, -1);

  adw_status_page_set_description (self->failure, markup);
  gtk_stack_set_visible_child_name (self->stack, "failure");
  set_heading (self, _ ("Failed"));
}

static void
on_loaded (GObject *window, GAsyncResult *result, gpointer data)
{
  ViewerWindow *self = VIEWER_WINDOW (window);
  g_autoptr (GError) error = NULL;
  g_autoptr (Mel) mel = g_task_propagate_pointer (G_TASK (result), &error);
  g_autofree char *subtitle = NULL;
  const char *engine = coheriq_active_engine ("kernels", NULL);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  gtk_label_set_text (self->engine, engine != NULL ? engine : _ ("None"));
  viewer_passport_reload (self->passport);

  if (error != NULL)
    show_failure (self, error->message);

  if (mel == NULL)
    return;

  subtitle = g_strdup_printf (_ ("Computed by %s in %.1f ms"), engine, 1000 * mel->seconds);
  set_heading (self, subtitle);

  g_clear_pointer (&self->mel, mel_free);
  self->mel = g_steal_pointer (&mel);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  gtk_stack_set_visible_child_name (self->stack, "spectrogram");
}

static void
cancel_load (ViewerWindow *self)
{
  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
}

static void
start_load (ViewerWindow *self, const char *path)
{
  g_autoptr (GTask) task = NULL;

  cancel_load (self);
  self->loading = g_cancellable_new ();

  task = g_task_new (self, self->loading, on_loaded, NULL);
  g_task_set_task_data (task, g_strdup (path), g_free);
  g_task_run_in_thread (task, load_in_thread);
}

void
viewer_window_open (ViewerWindow *self, GFile *file)
{
  g_autofree char *base = g_file_get_basename (file);
  g_autofree char *name = g_filename_display_name (base != NULL ? base : "");

  adw_window_title_set_title (self->heading, name);

  if (g_file_peek_path (file) == NULL)
    {
      cancel_load (self);
      show_failure (self, _ ("Only files on this computer can be opened."));
      return;
    }

  set_heading (self, _ ("Computing…"));
  gtk_stack_set_visible_child_name (self->stack, "busy");
  start_load (self, g_file_peek_path (file));
}

static void
on_file_chosen (ViewerWindow *self, int response, GtkFileChooser *chooser)
{
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;

  if (file != NULL)
    viewer_window_open (self, file);

  g_object_unref (chooser);
}

static void
activate_open (GtkWidget *window, const char *action, GVariant *parameter)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      _ ("Open Audio File"), GTK_WINDOW (window), GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect_object (chooser, "response", G_CALLBACK (on_file_chosen), window,
                           G_CONNECT_SWAPPED);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
activate_probe (GtkWidget *window, const char *action, GVariant *parameter)
{
  viewer_passport_probe (VIEWER_WINDOW (window)->passport, g_str_equal (action, "win.probe-quickly")
                                                               ? COHERIQ_PROBE_FLAGS_QUICK
                                                               : COHERIQ_PROBE_FLAGS_NONE);
}

static void
activate_cancel_probe (GtkWidget *window, const char *action, GVariant *parameter)
{
  viewer_passport_cancel (VIEWER_WINDOW (window)->passport);
}

/* Work in the background holds references, so closing cannot leave this to dispose. */
static gboolean
viewer_window_close_request (GtkWindow *window)
{
  cancel_load (VIEWER_WINDOW (window));
  viewer_passport_cancel (VIEWER_WINDOW (window)->passport);

  return GTK_WINDOW_CLASS (viewer_window_parent_class)->close_request (window);
}

static void
viewer_window_finalize (GObject *object)
{
  ViewerWindow *self = VIEWER_WINDOW (object);

  g_clear_object (&self->loading);
  g_clear_pointer (&self->mel, mel_free);

  G_OBJECT_CLASS (viewer_window_parent_class)->finalize (object);
}

static void
viewer_window_class_init (ViewerWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = viewer_window_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = viewer_window_close_request;

  g_type_ensure (VIEWER_TYPE_PASSPORT);
  gtk_widget_class_set_template_from_resource (widget_class, "/coheriq/viewer/viewer-window.ui");
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, heading);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, canvas);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, failure);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, engine);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, passport);

  gtk_widget_class_install_action (widget_class, "win.open", NULL, activate_open);
  gtk_widget_class_install_action (widget_class, "win.probe-quickly", NULL, activate_probe);
  gtk_widget_class_install_action (widget_class, "win.probe-fully", NULL, activate_probe);
  gtk_widget_class_install_action (widget_class, "win.cancel-probe", NULL, activate_cancel_probe);
}

static void
viewer_window_init (ViewerWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->canvas, draw_spectrogram, self, NULL);

  start_load (self, NULL);
}
