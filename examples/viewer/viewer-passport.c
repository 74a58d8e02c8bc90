/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels' passport as bars, and a probe that runs in the background. */

#include "viewer-passport.h"
#include "viewer-duration.h"

#include <glib/gi18n-lib.h>

struct _ViewerPassport
{
  GtkBox parent_instance;

  GtkLabel *summary;
  GtkStack *controls;
  GtkProgressBar *progress;
  GtkScrolledWindow *scroller;

  /* Set while a probe runs. */
  GCancellable *probing;
};

G_DEFINE_FINAL_TYPE (ViewerPassport, viewer_passport, GTK_TYPE_BOX)

static GtkWidget *
make_label (const char *text, float align, const char *style)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", align, NULL);

  gtk_widget_add_css_class (label, style);
  return label;
}

/* Adds a heading and a bar for each engine, from @row on. The fastest one's bar is full. */
static int
add_ranking (GtkGrid *grid, int row, const char *class_name, GListModel *ranking)
{
  GtkWidget *heading = make_label (class_name, 0, "heading");
  double best_ms = 0;

  gtk_widget_set_margin_top (heading, 9);
  gtk_grid_attach (grid, heading, 0, row++, 3, 1);

  for (guint i = 0; i < g_list_model_get_n_items (ranking); i++, row++)
    {
      g_autoptr (GObject) measurement = g_list_model_get_item (ranking, i);
      g_autofree char *request = NULL;
      g_autofree char *status = NULL;
      g_autofree char *reason = NULL;
      g_autofree char *time = NULL;
      GtkWidget *bar;
      double ms;

      g_object_get (measurement, "request", &request, "status", &status, "reason", &reason, "ms",
                    &ms, NULL);
      if (i == 0)
        best_ms = ms;

      bar =
          g_object_new (GTK_TYPE_PROGRESS_BAR, "fraction", ms > 0 ? MIN (best_ms / ms, 1.0) : 0.0,
                        "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, "tooltip-text", reason, NULL);
      time = ms > 0 ? viewer_format_duration (ms / 1000) : g_strdup (status);

      gtk_grid_attach (grid, make_label (request, 0, "caption"), 0, row, 1, 1);
      gtk_grid_attach (grid, bar, 1, row, 1, 1);
      gtk_grid_attach (grid, make_label (time, 1, "caption"), 2, row, 1, 1);
    }

  return row;
}

static void
show_passport (ViewerPassport *self, CoheriqPassport *passport)
{
  GtkGrid *grid =
      g_object_new (GTK_TYPE_GRID, "column-spacing", 9, "row-spacing", 3, "margin-end", 12, NULL);
  g_auto (GStrv) classes = coheriq_passport_list_judged_classes (passport);
  g_autofree char *choice = coheriq_passport_choose (passport, NULL, NULL);
  g_autofree char *summary = NULL;
  int row = 0;

  for (gsize i = 0; classes[i] != NULL; i++)
    {
      g_autoptr (GListModel) ranking =
          coheriq_passport_rank (passport, (const char *[]){ classes[i], NULL }, NULL);

      if (ranking != NULL && g_list_model_get_n_items (ranking) > 0)
        row = add_ranking (grid, row, classes[i], ranking);
    }

  if (row > 0 && choice != NULL)
    summary = g_strdup_printf (_ ("Longer bars are faster. “auto” would choose “%s”."), choice);

  gtk_label_set_text (self->summary, summary != NULL
                                         ? summary
                                         : _ ("No engine has been measured on this computer."));
  gtk_scrolled_window_set_child (self->scroller, GTK_WIDGET (grid));
}

void
viewer_passport_reload (ViewerPassport *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CoheriqPassport) passport = coheriq_passport_load ("kernels", &error);

  if (passport != NULL)
    show_passport (self, passport);
  else
    gtk_label_set_text (self->summary, error->message);
}

static void
on_progress (double fraction, const char *engine, const char *class_name, gpointer data)
{
  ViewerPassport *self = data;
  g_autofree char *text =
      class_name != NULL ? g_strdup_printf ("%s: %s", engine, class_name) : g_strdup (engine);

  gtk_progress_bar_set_fraction (self->progress, fraction);
  gtk_progress_bar_set_text (self->progress, text);
}

static void
on_probed (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (ViewerPassport) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (CoheriqPassport) passport = coheriq_probe_finish (result, &error);

  g_clear_object (&self->probing);
  gtk_stack_set_visible_child_name (self->controls, "idle");

  if (passport != NULL)
    show_passport (self, passport);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    gtk_label_set_text (self->summary, error->message);
}

void
viewer_passport_probe (ViewerPassport *self, CoheriqProbeFlags flags)
{
  if (self->probing != NULL)
    return;

  self->probing = g_cancellable_new ();
  on_progress (0, _ ("Starting…"), NULL, self);
  gtk_stack_set_visible_child_name (self->controls, "probing");

  coheriq_probe_async ("kernels", NULL, flags, self->probing, on_progress, g_object_ref (self),
                       g_object_unref, on_probed, g_object_ref (self));
}

void
viewer_passport_cancel (ViewerPassport *self)
{
  g_cancellable_cancel (self->probing);
}

static void
viewer_passport_class_init (ViewerPassportClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/coheriq/viewer/viewer-passport.ui");
  gtk_widget_class_bind_template_child (widget_class, ViewerPassport, summary);
  gtk_widget_class_bind_template_child (widget_class, ViewerPassport, controls);
  gtk_widget_class_bind_template_child (widget_class, ViewerPassport, progress);
  gtk_widget_class_bind_template_child (widget_class, ViewerPassport, scroller);
}

static void
viewer_passport_init (ViewerPassport *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
