/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "output.h"
#include "progress.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#define LINE_WIDTH 60

static gboolean
can_redraw (void)
{
  return isatty (STDERR_FILENO) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0;
}

/* A CoheriqProgressFunc for a Progress. */
void
progress_show (double fraction, const char *engine, const char *class_name, gpointer data)
{
  Progress *self = data;
  g_autofree char *shown = output_sanitize (engine, FALSE);
  g_autofree char *shown_class = output_sanitize (class_name != NULL ? class_name : "", FALSE);
  gboolean is_new = g_strcmp0 (self->engine, engine) != 0;

  if (!is_new && self->class_name == g_intern_string (class_name))
    return;

  g_free (self->engine);
  self->engine = g_strdup (engine);
  self->class_name = g_intern_string (class_name);

  /* Spaces wipe the old line, so that under NO_COLOR there is no escape sequence at all. */
  if (can_redraw ())
    {
      g_autofree char *text =
          g_strdup_printf ("%3.0f%%  %s  %s", 100 * fraction, shown, shown_class);
      g_autofree char *cut = g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), LINE_WIDTH));
      g_autofree char *padded = output_pad (cut, LINE_WIDTH);

      g_printerr ("\r%s", padded);
    }
  else if (is_new && !self->is_quiet)
    g_printerr (_ ("%3.0f%%  Running %s\n"), 100 * fraction, shown);
}

void
progress_end (Progress *self)
{
  if (self->engine != NULL && can_redraw ())
    g_printerr ("\r%*s\r", LINE_WIDTH, "");

  g_clear_pointer (&self->engine, g_free);
}
