/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes a trace's report where COHERIQ_TRACE says. It goes out in a single write, so that those of
 * ranks and of forked children do not mingle. */

#include "config.h"

#include "coheriq-error.h"
#include "coheriq-paths-private.h"
#include "coheriq-trace-format-private.h"
#include "coheriq-trace-report-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

static int
open_for_append (const char *path, GError **error)
{
  int fd = open (path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  int failure = errno;
  g_autofree char *name = g_filename_display_name (path);

  if (fd < 0)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                 _ ("Cannot write to “%s” (from COHERIQ_TRACE): %s"), name, g_strerror (failure));

  return fd;
}

/* Reads the variable, and tries the file now, not when the work to be reported is over. */
gboolean
coheriq_trace_output_init (CoheriqTraceOutput *self, GError **error)
{
  const char *value = coheriq_getenv ("COHERIQ_TRACE");
  g_auto (GStrv) parts = g_strsplit (value != NULL ? value : "table", ":", 2);
  g_autofree char *folder = NULL;
  g_autofree char *path = NULL;
  int fd;

  self->is_json = g_str_equal (parts[0], "json");

  if ((!self->is_json && !g_str_equal (parts[0], "table")) || g_strcmp0 (parts[1], "") == 0)
    {
      g_autofree char *text = g_filename_display_name (value);

      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                   _ ("COHERIQ_TRACE is “%s”. Use “table”, “json”, “table:FILE” or “json:FILE”."),
                   text);
      return FALSE;
    }

  if (parts[1] == NULL)
    return TRUE;

  /* The program may change its folder before it exits. */
  folder = g_get_current_dir ();
  path = g_build_filename (g_path_is_absolute (parts[1]) ? "" : folder, parts[1], NULL);

  /* Opening a pipe would wait for its reader, and closing it would send that away. */
  if (!g_file_test (path, G_FILE_TEST_EXISTS) ||
      g_file_test (path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
    {
      if ((fd = open_for_append (path, error)) < 0)
        return FALSE;
      close (fd);
    }

  self->path = g_steal_pointer (&path);
  return TRUE;
}

static gboolean
write_all (int fd, const char *text)
{
  while (*text != '\0')
    {
      ssize_t written = write (fd, text, strlen (text));

      if (written < 0 && errno != EINTR)
        return FALSE;
      text += MAX (written, 0);
    }

  return TRUE;
}

/* Reports what @tally holds: the calls of this process, or those of all processes of a command. */
void
coheriq_trace_output_write (const CoheriqTraceOutput *self,
                            CoheriqTally *tally,
                            int pid,
                            gboolean is_command)
{
  g_autofree char *text = coheriq_trace_format (tally, self->is_json, pid, is_command);
  g_autoptr (GError) error = NULL;

  if (*text == '\0')
    {
      if (is_command)
        g_printerr ("%s\n", _ ("The trace is empty: the command used no domain."));
      return;
    }

  if (coheriq_tally_has_overflowed (tally))
    g_printerr ("%s\n", _ ("The trace is incomplete: it has more rows than the limit."));

  if (self->path != NULL)
    {
      int fd = open_for_append (self->path, &error);
      gboolean is_written = fd >= 0 && write_all (fd, text);
      const char *reason = error != NULL ? error->message : g_strerror (errno);

      if (fd >= 0)
        close (fd);
      if (is_written)
        return;

      g_printerr (_ ("The trace could not be saved, so it follows here. %s\n"), reason);
    }

  write_all (STDERR_FILENO, text);
}
