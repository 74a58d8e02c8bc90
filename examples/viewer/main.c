/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shows the spectrogram of an audio file, the engine that computed it, and how the installed
 * engines compare on this machine. */

#include "viewer-chooser.h"
#include "viewer-window.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <locale.h>
#include <unistd.h>

/* How to start again after the application has quit, if the user asked for that. */
typedef struct
{
  GStrv arguments;
  GStrv environment;
} Restart;

static void
present_window (GtkApplication *app, GFile *file)
{
  ViewerWindow *window = g_object_new (VIEWER_TYPE_WINDOW, "application", app, NULL);

  viewer_window_open (window, file);
  gtk_window_present (GTK_WINDOW (window));
}

static void
on_activate (GtkApplication *app)
{
  present_window (app, NULL);
}

static void
on_open (GtkApplication *app, GFile **files, int n_files)
{
  for (int i = 0; i < n_files; i++)
    present_window (app, files[i]);
}

/* Closes the windows, and notes their files. The engine is passed on in its variable, which would
 * otherwise win over the setting if this launch had it. */
static void
activate_restart (GSimpleAction *action, GVariant *engine, gpointer data)
{
  GtkApplication *app = GTK_APPLICATION (g_application_get_default ());
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (app));
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();
  Restart *restart = data;

  g_strv_builder_add (arguments, g_get_prgname ());

  for (GList *link = windows; link != NULL; link = link->next)
    {
      GFile *file = viewer_window_get_file (link->data);
      g_autofree char *uri = file != NULL ? g_file_get_uri (file) : NULL;

      if (uri != NULL)
        g_strv_builder_add (arguments, uri);
      gtk_window_close (link->data);
    }

  restart->arguments = g_strv_builder_end (arguments);
  restart->environment = g_environ_setenv (g_get_environ (), VIEWER_ENGINE_VARIABLE,
                                           g_variant_get_string (engine, NULL), TRUE);
}

static void
on_startup (GtkApplication *app)
{
  static const char *const shortcuts[][2] = {
    { "win.open", "<Control>o" },
    { "win.probe-quickly", "<Control>r" },
    { "win.probe-fully", "<Control><Shift>r" },
    { "win.cancel-all", "Escape" },
    { "win.reload", "F5" },
    { "window.close", "<Control>w" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_application_set_accels_for_action (app, shortcuts[i][0],
                                           (const char *[]){ shortcuts[i][1], NULL });
}

int
main (int argc, char **argv)
{
  /* An engine lasts as long as its process, so each launch must be a process of its own. */
  g_autoptr (AdwApplication) app =
      adw_application_new (NULL, G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE);
  const GActionEntry actions[] = { { "restart", activate_restart, "s" } };
  Restart restart = { 0 };
  int status;

  (void) setlocale (LC_ALL, "");

  g_signal_connect (app, "startup", G_CALLBACK (on_startup), NULL);
  g_signal_connect (app, "activate", G_CALLBACK (on_activate), NULL);
  g_signal_connect (app, "open", G_CALLBACK (on_open), NULL);
  g_action_map_add_action_entries (G_ACTION_MAP (app), actions, G_N_ELEMENTS (actions), &restart);

  /* This also waits until the settings are written. */
  status = g_application_run (G_APPLICATION (app), argc, argv);
  if (restart.arguments == NULL)
    return status;

  execve ("/proc/self/exe", restart.arguments, restart.environment);
  g_printerr (_ ("Cannot restart: %s\n"), g_strerror (errno));
  return EXIT_FAILURE;
}
