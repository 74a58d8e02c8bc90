/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "viewer-window.h"
#include "viewer-chooser.h"
#include "viewer-duration.h"
#include "viewer-load.h"
#include "viewer-passport.h"

#include <glib/gi18n-lib.h>

struct _ViewerWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *heading;
  GtkStack *stack;
  GtkDrawingArea *canvas;
  GtkLabel *loss;
  GtkProgressBar *progress;
  AdwStatusPage *failure;
  ViewerChooser *chooser;
  ViewerPassport *passport;

  GFile *file;
  /* Belongs to the latest load. An earlier one that is still winding down has another. */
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

static void
set_heading (ViewerWindow *self, const char *subtitle)
{
  const char *title = adw_window_title_get_title (self->heading);
  g_autofree char *whole =
      subtitle != NULL ? g_strdup_printf ("%s – %s", title, subtitle) : g_strdup (title);

  adw_window_title_set_subtitle (self->heading, subtitle != NULL ? subtitle : "");
  gtk_window_set_title (GTK_WINDOW (self), whole);
}

static void
show_failure (ViewerWindow *self, const GError *error)
{
  gboolean is_cancelled = g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_autofree char *markup = is_cancelled ? NULL : g_markup_escape_text (error->message, -1);

  adw_status_page_set_icon_name (self->failure,
                                 is_cancelled ? "process-stop-symbolic" : "dialog-error-symbolic");
  adw_status_page_set_description (self->failure, markup);
  gtk_stack_set_visible_child_name (self->stack, "failure");
  set_heading (self, is_cancelled ? _ ("Cancelled") : _ ("Failed"));
}

static void
show_spectrogram (ViewerWindow *self, Mel *mel, const char *loss)
{
  g_autofree char *duration = viewer_format_duration (mel->seconds);
  g_autofree char *subtitle = g_strdup_printf (_ ("Computed by %s in %s"),
                                               coheriq_active_engine ("kernels", NULL), duration);
  g_autofree char *warning =
      g_strdup_printf (_ ("Part of the file could not be read. %s"), loss != NULL ? loss : "");

  g_clear_pointer (&self->mel, mel_free);
  self->mel = mel;

  set_heading (self, subtitle);
  gtk_label_set_text (self->loss, warning);
  gtk_widget_set_visible (GTK_WIDGET (self->loss), loss != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  gtk_stack_set_visible_child_name (self->stack, "spectrogram");
}

static void
on_load_progress (double fraction, const char *engine, const char *class_name, gpointer data)
{
  ViewerWindow *self = data;
  g_autofree char *text = g_strdup_printf (_ ("Measuring “%s”…"), engine);

  gtk_progress_bar_set_fraction (self->progress, fraction);
  gtk_progress_bar_set_text (self->progress, text);
  gtk_widget_set_visible (GTK_WIDGET (self->progress), fraction < 1);
}

static void
on_loaded (GObject *window, GAsyncResult *result, gpointer data)
{
  ViewerWindow *self = VIEWER_WINDOW (window);
  g_autoptr (GError) error = NULL;
  g_autoptr (Mel) mel = viewer_load_finish (result, &error);

  viewer_chooser_show_outcome (self->chooser, viewer_load_get_enabled (result));

  if (g_task_get_cancellable (G_TASK (result)) != self->loading)
    return;

  viewer_passport_reload (self->passport);

  if (error != NULL)
    show_failure (self, error);
  else if (mel != NULL)
    show_spectrogram (self, g_steal_pointer (&mel), viewer_load_get_loss (result));
  else
    {
      set_heading (self, NULL);
      gtk_stack_set_visible_child_name (self->stack, "empty");
    }
}

static void
drop_load (ViewerWindow *self)
{
  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
}

static void
start_load (ViewerWindow *self)
{
  drop_load (self);
  self->loading = g_cancellable_new ();

  set_heading (self, self->file != NULL ? _ ("Computing…") : _ ("Starting…"));
  gtk_widget_set_visible (GTK_WIDGET (self->progress), FALSE);
  gtk_stack_set_visible_child_name (self->stack, "busy");

  viewer_load_async (self, viewer_chooser_get_choice (self->chooser), self->file, self->loading,
                     on_load_progress, on_loaded);
}

/* Until an engine is active, a new choice needs no restart. */
static void
on_choice_changed (ViewerWindow *self)
{
  if (coheriq_active_engine ("kernels", NULL) == NULL)
    start_load (self);
}

/* Enables the chosen engine, and shows @file unless that is NULL. */
void
viewer_window_open (ViewerWindow *self, GFile *file)
{
  g_set_object (&self->file, file);

  if (file != NULL)
    {
      g_autofree char *base = g_file_get_basename (file);
      g_autofree char *name = g_filename_display_name (base != NULL ? base : "");

      adw_window_title_set_title (self->heading, name);
    }

  start_load (self);
}

GFile *
viewer_window_get_file (ViewerWindow *self)
{
  return self->file;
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
activate_cancel (GtkWidget *window, const char *action, GVariant *parameter)
{
  if (!g_str_equal (action, "win.cancel-probe"))
    g_cancellable_cancel (VIEWER_WINDOW (window)->loading);
  if (!g_str_equal (action, "win.cancel-load"))
    viewer_passport_cancel (VIEWER_WINDOW (window)->passport);
}

static void
activate_reload (GtkWidget *window, const char *action, GVariant *parameter)
{
  start_load (VIEWER_WINDOW (window));
}

/* Work in the background holds references, so closing cannot leave this to dispose. */
static gboolean
viewer_window_close_request (GtkWindow *window)
{
  drop_load (VIEWER_WINDOW (window));
  viewer_passport_cancel (VIEWER_WINDOW (window)->passport);

  return GTK_WINDOW_CLASS (viewer_window_parent_class)->close_request (window);
}

static void
viewer_window_finalize (GObject *object)
{
  ViewerWindow *self = VIEWER_WINDOW (object);

  g_clear_object (&self->file);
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

  g_type_ensure (VIEWER_TYPE_CHOOSER);
  g_type_ensure (VIEWER_TYPE_PASSPORT);
  gtk_widget_class_set_template_from_resource (widget_class, "/coheriq/viewer/viewer-window.ui");
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, heading);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, canvas);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, failure);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, loss);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, chooser);
  gtk_widget_class_bind_template_child (widget_class, ViewerWindow, passport);
  gtk_widget_class_bind_template_callback (widget_class, on_choice_changed);

  gtk_widget_class_install_action (widget_class, "win.open", NULL, activate_open);
  gtk_widget_class_install_action (widget_class, "win.probe-quickly", NULL, activate_probe);
  gtk_widget_class_install_action (widget_class, "win.probe-fully", NULL, activate_probe);
  gtk_widget_class_install_action (widget_class, "win.cancel-probe", NULL, activate_cancel);
  gtk_widget_class_install_action (widget_class, "win.cancel-load", NULL, activate_cancel);
  gtk_widget_class_install_action (widget_class, "win.cancel-all", NULL, activate_cancel);
  gtk_widget_class_install_action (widget_class, "win.reload", NULL, activate_reload);
}

static void
viewer_window_init (ViewerWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->canvas, draw_spectrogram, self, NULL);
}
