/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The list of engines, which keeps the user's choice in GSettings. A process cannot change its
 * engine, so once one is active, choosing another offers a restart. */

#include "viewer-chooser.h"

#include <coheriq/coheriq.h>
#include <glib/gi18n-lib.h>

struct _ViewerChooser
{
  GtkBox parent_instance;

  GtkDropDown *list;
  GtkLabel *status;
  GtkActionable *restart;

  GSettings *settings;
  /* The choice that was enabled, or NULL. It may be `auto`, which the active engine never is. */
  char *enabled;
};

G_DEFINE_FINAL_TYPE (ViewerChooser, viewer_chooser, GTK_TYPE_BOX)

static guint changed_signal;

const char *
viewer_chooser_get_choice (ViewerChooser *self)
{
  return gtk_string_object_get_string (gtk_drop_down_get_selected_item (self->list));
}

static void
update (ViewerChooser *self)
{
  const char *active = coheriq_active_engine ("kernels", NULL);
  const char *choice = viewer_chooser_get_choice (self);
  g_autofree char *status = active != NULL ? g_strdup_printf (_ ("“%s” is active."), active)
                                           : g_strdup (_ ("No engine is active."));

  gtk_label_set_text (self->status, status);
  gtk_actionable_set_action_target (self->restart, "s", choice);
  gtk_actionable_set_action_name (self->restart, "app.restart");
  gtk_widget_set_visible (GTK_WIDGET (self->restart), active != NULL &&
                                                          !g_str_equal (choice, active) &&
                                                          g_strcmp0 (choice, self->enabled) != 0);
}

/* Shows the end of an attempt to enable an engine. @enabled is NULL if it failed. */
void
viewer_chooser_show_outcome (ViewerChooser *self, const char *enabled)
{
  if (self->enabled == NULL)
    self->enabled = g_strdup (enabled);

  update (self);
}

static void
on_selected (ViewerChooser *self)
{
  g_settings_set_string (self->settings, "engine", viewer_chooser_get_choice (self));
  update (self);
  g_signal_emit (self, changed_signal, 0);
}

/* The viewer is not installed, so its schema lies beside the program. */
static GSettings *
open_settings (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program);
  g_autoptr (GError) error = NULL;
  g_autoptr (GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory (folder, NULL, TRUE, &error);
  g_autoptr (GSettingsSchema) schema = NULL;

  if (source == NULL)
    g_error ("%s", error->message);

  schema = g_settings_schema_source_lookup (source, "org.coheriq.Viewer", FALSE);
  return g_settings_new_full (schema, NULL, NULL);
}

/* Lists `auto` and the installed engines, and selects @choice, which may also be a hybrid or an
 * engine that has since been removed. */
static void
fill_list (ViewerChooser *self, const char *choice)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new ((const char *[]){ COHERIQ_AUTO, NULL });
  g_auto (GStrv) installed = coheriq_available_engines ("kernels", NULL);
  const char *name;
  guint position = 0;

  gtk_string_list_splice (names, 1, 0, (const char *const *) installed);

  while ((name = gtk_string_list_get_string (names, position)) != NULL &&
         !g_str_equal (name, choice))
    position++;
  if (name == NULL)
    gtk_string_list_append (names, choice);

  gtk_drop_down_set_model (self->list, G_LIST_MODEL (names));
  gtk_drop_down_set_selected (self->list, position);
}

static void
viewer_chooser_finalize (GObject *object)
{
  ViewerChooser *self = VIEWER_CHOOSER (object);

  g_clear_object (&self->settings);
  g_free (self->enabled);

  G_OBJECT_CLASS (viewer_chooser_parent_class)->finalize (object);
}

static void
viewer_chooser_class_init (ViewerChooserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = viewer_chooser_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, "/coheriq/viewer/viewer-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, ViewerChooser, list);
  gtk_widget_class_bind_template_child (widget_class, ViewerChooser, status);
  gtk_widget_class_bind_template_child (widget_class, ViewerChooser, restart);

  changed_signal = g_signal_new ("changed", VIEWER_TYPE_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
viewer_chooser_init (ViewerChooser *self)
{
  const char *variable = g_getenv (VIEWER_ENGINE_VARIABLE);
  g_autofree char *choice = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  self->settings = open_settings ();

  /* The variable wins for one launch, as it does in any other program. */
  choice = variable != NULL && *variable != '\0' ? g_utf8_make_valid (variable, -1)
                                                 : g_settings_get_string (self->settings, "engine");
  fill_list (self, choice);

  g_signal_connect_swapped (self->list, "notify::selected", G_CALLBACK (on_selected), self);
}
