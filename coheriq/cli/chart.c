/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "chart.h"
#include "output.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <unistd.h>

/* With four sizes, a line fits in 80 columns. */
#define NAME_WIDTH 12
#define BAR_WIDTH 18
#define SPEEDUP_WIDTH 7
#define TIME_WIDTH 8

static gboolean
has_colour (void)
{
  const char *refusal = g_getenv ("NO_COLOR");

  return isatty (STDOUT_FILENO) && (refusal == NULL || *refusal == '\0') &&
         g_strcmp0 (g_getenv ("TERM"), "dumb") != 0;
}

static void
append_right (GString *line, const char *text, int width)
{
  g_string_append_printf (line, " %*s%s", MAX (width - (int) g_utf8_strlen (text, -1), 0), "",
                          text);
}

/* Appends a bar that fills @fraction of @width columns. */
void
chart_append_bar (GString *line, double fraction, int width, gboolean is_winner)
{
  static const char *const eighths[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█" };
  gboolean is_utf8 = g_get_console_charset (NULL);
  int left = (int) fmax (1, round (fraction * width * 8));

  if (has_colour ())
    g_string_append (line, is_winner ? "\033[32m" : "\033[34m");

  for (int cell = 0; cell < width; cell++, left -= 8)
    g_string_append (line, left <= 0 ? " " : is_utf8 ? eighths[MIN (left, 8)] : "#");

  if (has_colour ())
    g_string_append (line, "\033[0m");
}

char *
chart_format_ratio (double ratio)
{
  return g_strdup_printf ("%.*f%s", ratio < 1 ? 2 : ratio < 100, ratio,
                          g_get_console_charset (NULL) ? "×" : "x");
}

static int
get_name_width (GPtrArray *ranking)
{
  glong width = NAME_WIDTH;

  for (guint i = 0; i < ranking->len; i++)
    width = MAX (width, g_utf8_strlen (((const Figure *) ranking->pdata[i])->request, -1));

  return (int) MIN (width, 2 * NAME_WIDTH);
}

/* The name, a bar as long as the engine is fast, and how many times as fast as the reference. */
static GString *
start_line (GPtrArray *ranking, guint index)
{
  const Figure *place = ranking->pdata[index];
  g_autofree char *name = output_pad (place->request, (gsize) get_name_width (ranking));
  GString *line = g_string_new (NULL);
  g_autofree char *speedup = NULL;
  double fastest = place->ms;
  double ratio = 1;

  for (guint i = 0; i < ranking->len; i++)
    {
      const Figure *other = ranking->pdata[i];

      if (other->ms > 0)
        fastest = fmin (fastest, other->ms);
      if (g_str_equal (other->engine, COHERIQ_REFERENCE))
        ratio = other->ms / place->ms;
    }

  speedup = chart_format_ratio (ratio);

  g_string_append_printf (line, "  %s ", name);
  chart_append_bar (line, fastest / place->ms, BAR_WIDTH, index == 0);
  append_right (line, speedup, SPEEDUP_WIDTH);

  return line;
}

static void
append_time (GString *line, double ms)
{
  g_autofree char *time = ms > 0 ? figure_format_time (ms) : g_strdup ("-");

  append_right (line, time, TIME_WIDTH);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  return (*(const guint64 *) a > *(const guint64 *) b) -
         (*(const guint64 *) a < *(const guint64 *) b);
}

static GArray *
list_sizes (const char *class_name, GPtrArray *rows)
{
  GArray *sizes = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint i = 0; i < rows->len; i++)
    {
      const Figure *row = rows->pdata[i];

      if (g_str_equal (row->class_name, class_name) &&
          !g_array_binary_search (sizes, &row->size, compare_sizes, NULL))
        g_array_sort (g_array_append_vals (sizes, &row->size, 1), compare_sizes);
    }

  return sizes;
}

static const Figure *
find_row (GPtrArray *rows, const char *request, const char *class_name, guint64 size)
{
  for (guint i = 0; i < rows->len; i++)
    {
      const Figure *row = rows->pdata[i];

      if (row->size == size && g_str_equal (row->request, request) &&
          g_str_equal (row->class_name, class_name))
        return row;
    }

  return NULL;
}

static void
print_heading (const char *class_name, GPtrArray *ranking, GArray *sizes)
{
  double size = (double) ((const Figure *) ranking->pdata[0])->size;
  /* Translators: a chart's heading: a class of kernels, and the problem size whose times put the
   * engines in order. */
  g_autofree char *title = g_strdup_printf (_ ("%s, ranked at size %.0f"), class_name, size);
  g_autofree char *padded =
      output_pad (title, (gsize) get_name_width (ranking) + BAR_WIDTH + SPEEDUP_WIDTH + 4);
  g_autoptr (GString) line = g_string_new (padded);

  for (guint i = 0; i < sizes->len; i++)
    g_string_append_printf (line, " %*" G_GUINT64_FORMAT, TIME_WIDTH,
                            g_array_index (sizes, guint64, i));

  g_print (has_colour () ? "\033[1m%s\033[0m\n" : "%s\n", line->str);
}

/* A line for each engine that has times, with one for each size. */
void
chart_print_class (const char *class_name, GPtrArray *ranking, GPtrArray *rows)
{
  g_autoptr (GArray) sizes = list_sizes (class_name, rows);

  print_heading (class_name, ranking, sizes);

  for (guint i = 0; i < ranking->len; i++)
    {
      const Figure *place = ranking->pdata[i];
      g_autoptr (GString) line = place->ms > 0 ? start_line (ranking, i) : NULL;
      g_autoptr (GString) notes = g_string_new (NULL);
      g_autofree char *safe = NULL;

      for (guint j = 0; line != NULL && j < sizes->len; j++)
        {
          const Figure *row =
              find_row (rows, place->request, class_name, g_array_index (sizes, guint64, j));

          append_time (line, row != NULL ? row->ms : 0);
          if (row != NULL && row->handed_on)
            /* Translators: a problem size, and the engine that did the work in this one's place. */
            g_string_append_printf (notes, _ ("  (at size %.0f, handed on to %s)"),
                                    (double) row->size,
                                    row->answered_by != NULL ? row->answered_by : "?");
        }

      safe = output_sanitize (notes->str, FALSE);
      if (line != NULL)
        g_print ("%s%s\n", line->str, safe);
    }

  g_print ("\n");
}

/* The overall ranking, and why each engine that cannot be chosen cannot. */
void
chart_print_choice (GPtrArray *ranking, const char *const *classes)
{
  g_autofree char *names = g_strjoinv (", ", (GStrv) classes);

  output_line (_ ("Geometric mean over %s:"), names);

  for (guint i = 0; i < ranking->len; i++)
    {
      const Figure *place = ranking->pdata[i];
      g_autoptr (GString) line = place->ms > 0 ? start_line (ranking, i) : NULL;

      if (line != NULL)
        {
          append_time (line, place->ms);
          g_print ("%s\n", line->str);
        }
    }

  for (guint i = 0; i < ranking->len; i++)
    {
      const Figure *place = ranking->pdata[i];
      g_autofree char *name = output_pad (place->request, (gsize) get_name_width (ranking));

      if (place->reason != NULL && figure_is_ok (place))
        output_line ("  %s %s", name, place->reason);
      else if (place->reason != NULL)
        output_line ("  %s [%s] %s", name, place->status, place->reason);
      else if (place->unchecked != NULL)
        {
          g_autofree char *unchecked = g_strjoinv (", ", place->unchecked);

          output_line (_ ("  %s [unchecked] No check reaches its overrides of: %s"), name,
                       unchecked);
        }
    }

  for (guint i = 1; i < ranking->len; i++)
    {
      const Figure *winner = ranking->pdata[0];
      const Figure *place = ranking->pdata[i];

      if (place->reason == NULL && place->ms < winner->ms)
        output_line (_ ("“%s” is within 5%% of “%s”, and a tie goes to the reference, the host or "
                        "a single engine."),
                     winner->request, place->request);
    }
}
