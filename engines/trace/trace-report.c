/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The report, as a table or as JSON. Each process appends its own in a single write, so that those
 * of ranks and of forked children do not mingle. */

#include "trace-report.h"

#include <coheriq/coheriq.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <json-glib/json-glib.h>
#include <stdlib.h>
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
trace_output_init (TraceOutput *self, GError **error)
{
  const char *value = secure_getenv ("COHERIQ_TRACE");
  g_auto (GStrv) parts = g_strsplit (value != NULL && *value != '\0' ? value : "table", ":", 2);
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

/* Returns the rank that an MPI launcher gave this process, or −1. */
static gint64
find_rank (void)
{
  static const char *const variables[] = { "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK" };
  gint64 rank = -1;

  for (gsize i = 0; i < G_N_ELEMENTS (variables) && rank < 0; i++)
    if (g_getenv (variables[i]) != NULL)
      g_ascii_string_to_signed (g_getenv (variables[i]), 10, 0, G_MAXINT, &rank, NULL);

  return rank;
}

/* Pads by characters, where printf() would count bytes. A negative @width pads on the right. */
static void
append_cell (GString *table, const char *text, int width)
{
  int padding = MAX (ABS (width) - (int) g_utf8_strlen (text, -1), 0);

  g_string_append_printf (table, "  %*s%s%*s", width > 0 ? padding : 0, "", text,
                          width < 0 ? padding : 0, "");
}

static char *
format_table (const GList *lineage, GArray *rows)
{
  GString *table = g_string_new (NULL);
  g_autoptr (GString) names = g_string_new (NULL);
  gint64 rank = find_rank ();
  int engine_width = 9;

  for (; lineage != NULL; lineage = lineage->next)
    {
      const char *name = coheriq_engine_get_name (lineage->data);

      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", name);
      engine_width = MAX (engine_width, (int) g_utf8_strlen (name, -1));
    }

  if (rank >= 0)
    g_string_printf (table, _ ("Trace of kernels in process %d, rank %d (%s)\n"), (int) getpid (),
                     (int) rank, names->str);
  else
    g_string_printf (table, _ ("Trace of kernels in process %d (%s)\n"), (int) getpid (),
                     names->str);

  append_cell (table, _ ("candidate"), -12);
  append_cell (table, _ ("engine"), -engine_width);
  append_cell (table, _ ("calls"), 10);
  append_cell (table, _ ("total ms"), 12);
  append_cell (table, _ ("mean µs"), 12);
  append_cell (table, _ ("hand-ons"), 9);
  append_cell (table, _ ("errors"), 7);
  g_string_append_c (table, '\n');

  for (guint i = 0; i < rows->len; i++)
    {
      const TraceRow *row = &g_array_index (rows, TraceRow, i);
      double nanoseconds = (double) row->nanoseconds;

      append_cell (table, row->candidate, -12);
      append_cell (table, row->engine, -engine_width);
      g_string_append_printf (table,
                              "  %10" G_GUINT64_FORMAT "  %12.3f  %12.2f  %9" G_GUINT64_FORMAT
                              "  %7" G_GUINT64_FORMAT "\n",
                              row->calls, nanoseconds / 1e6,
                              nanoseconds / 1e3 / (double) row->calls, row->hand_ons, row->errors);
    }

  return g_string_free (table, FALSE);
}

static char *
format_json (const GList *lineage, GArray *rows)
{
  g_autoptr (JsonNode) root = json_node_new (JSON_NODE_OBJECT);
  g_autofree char *text = NULL;
  JsonObject *report = json_object_new ();
  JsonObject *candidates = json_object_new ();
  JsonArray *names = json_array_new ();
  gint64 rank = find_rank ();

  for (; lineage != NULL; lineage = lineage->next)
    json_array_add_string_element (names, coheriq_engine_get_name (lineage->data));

  for (guint i = 0; i < rows->len; i++)
    {
      const TraceRow *row = &g_array_index (rows, TraceRow, i);
      JsonObject *fields = json_object_new ();

      json_object_set_string_member (fields, "engine", row->engine);
      json_object_set_int_member (fields, "calls", (gint64) row->calls);
      json_object_set_double_member (fields, "ms", (double) row->nanoseconds / 1e6);
      json_object_set_int_member (fields, "hand_ons", (gint64) row->hand_ons);
      json_object_set_int_member (fields, "errors", (gint64) row->errors);
      json_object_set_object_member (candidates, row->candidate, fields);
    }

  json_object_set_string_member (report, "domain", "kernels");
  json_object_set_int_member (report, "pid", getpid ());
  if (rank >= 0)
    json_object_set_int_member (report, "rank", rank);
  json_object_set_array_member (report, "lineage", names);
  json_object_set_object_member (report, "candidates", candidates);
  json_node_take_object (root, report);

  text = json_to_string (root, FALSE);
  return g_strconcat (text, "\n", NULL);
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

static int
compare_by_time (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const TraceRow *) a)->nanoseconds;
  guint64 second = ((const TraceRow *) b)->nanoseconds;

  return (first < second) - (first > second);
}

/* @lineage has the engines after the layer, and @rows a TraceRow for each candidate that ran. */
void
trace_output_write (const TraceOutput *self, const GList *lineage, GArray *rows)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;

  g_array_sort (rows, compare_by_time);
  text = self->is_json ? format_json (lineage, rows) : format_table (lineage, rows);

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
