/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shows the spectrogram of an audio file, the engine that computed it, and how the installed
 * engines compare on this machine. */

#include "viewer-window.h"

#include <locale.h>

static ViewerWindow *
present_window (GtkApplication *app)
{
  ViewerWindow *window = g_object_new (VIEWER_TYPE_WINDOW, "application", app, NULL);

  gtk_window_present (GTK_WINDOW (window));
  return window;
}

static void
on_activate (GtkApplication *app)
{
  present_window (app);
}

static void
on_open (GtkApplication *app, GFile **files, int n_files)
{
  for (int i = 0; i < n_files; i++)
    viewer_window_open (present_window (app), files[i]);
}

static void
on_startup (GtkApplication *app)
{
  static const char *const shortcuts[][2] = {
    { "win.open", "<Control>o" },
    { "win.probe-quickly", "<Control>r" },
    { "win.probe-fully", "<Control><Shift>r" },
    { "win.cancel-probe", "Escape" },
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

  (void) setlocale (LC_ALL, "");

  g_signal_connect (app, "startup", G_CALLBACK (on_startup), NULL);
  g_signal_connect (app, "activate", G_CALLBACK (on_activate), NULL);
  g_signal_connect (app, "open", G_CALLBACK (on_open), NULL);

  return g_application_run (G_APPLICATION (app), argc, argv);
}
