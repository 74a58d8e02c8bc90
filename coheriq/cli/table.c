/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shows a recording's report: a line for each candidate and engine, with notes under it. */

#include "config.h"

#include "chart.h"
#include "layout.h"
#include "output.h"
#include "table.h"

#include <coheriq/coheriq.h>
#include <glib/gi18n-lib.h>

#define MAX_NAME_WIDTH 40
#define CALLS_WIDTH 8
#define SHARE_WIDTH 6
#define BAR_WIDTH 10
#define SPEEDUP_WIDTH 6
#define NOTE_INDENT 3
#define MAX_REASONS 3

typedef struct
{
  json_t *report;
  json_t *rows;
  gsize domain_width;
  gsize candidate_width;
  gsize engine_width;
  double top_speedup;
} Table;

static gsize
measure (const json_t *objects, const char *name, const char *heading)
{
  gsize width = output_count_columns (heading);

  for (gsize i = 0; i < json_array_size (objects); i++)
    if (get_text (json_array_get (objects, i), name) != NULL)
      width = MAX (width, output_count_columns (get_text (json_array_get (objects, i), name)));

  return MIN (width, MAX_NAME_WIDTH);
}

static void
append_left (GString *line, const char *text, gsize width)
{
  g_autofree char *padded = output_pad (text, width);

  g_string_append_printf (line, "%s  ", padded);
}

static void
append_right (GString *line, const char *text, gsize width)
{
  g_string_append_printf (line, "%*s%s  ", (int) (width - MIN (output_count_columns (text), width)),
                          "", text);
}

G_GNUC_PRINTF (1, 2)
static void
print_note (const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  layout_print_row (NOTE_INDENT, NULL, 0, text);
}

/* With no @candidate, the columns are blank. */
static GString *
start_line (const Table *self, const json_t *candidate)
{
  double share = 100 * get_number (candidate, "share");
  g_autofree char *calls = g_strdup_printf ("%.0f", get_number (candidate, "calls"));
  g_autofree char *percent = share < 0.5 ? g_strdup ("<1%") : g_strdup_printf ("%.0f%%", share);
  GString *line = g_string_new (NULL);

  append_left (line, candidate ? get_text (candidate, "domain") : "", self->domain_width);
  append_left (line, candidate ? get_text (candidate, "candidate") : "", self->candidate_width);
  append_right (line, candidate ? calls : "", CALLS_WIDTH);
  append_right (line, candidate ? percent : "", SHARE_WIDTH);

  return line;
}

static void
print_heading (const Table *self)
{
  g_autoptr (GString) line = g_string_new (NULL);

  append_left (line, "", self->domain_width + 2 + self->candidate_width);
  append_right (line, _ ("calls"), CALLS_WIDTH);
  /* Translators: the heading over a percentage of the program's running time. */
  append_right (line, _ ("of run"), SHARE_WIDTH);
  if (self->rows != NULL)
    {
      append_left (line, _ ("engine"), self->engine_width);
      append_left (line, _ ("speed-up"), BAR_WIDTH + 2 + SPEEDUP_WIDTH);
      g_string_append (line, _ ("largest difference"));
    }

  g_print ("\n%s\n", g_strchomp (line->str));
}

/* Names the engines of its lineage that answered, unless it answered every call itself. */
static void
append_answers (GString *line, const json_t *row)
{
  json_t *answers = json_object_get (row, "answered_by");
  g_autoptr (GString) list = g_string_new (NULL);
  g_autofree char *safe = NULL;
  const char *name;
  json_t *count;

  json_object_foreach (answers, name, count)
  {
    g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", name);
    if (json_object_size (answers) > 1)
      g_string_append_printf (list, " %.0f", json_number_value (count));
  }

  safe = output_sanitize (list->str, FALSE);
  if (json_object_size (answers) > (json_object_get (answers, get_text (row, "engine")) != NULL))
    /* Translators: a list of engines, perhaps each with a number of calls. */
    g_string_append_printf (line, _ ("  (answered by %s)"), safe);
}

static void
print_declines (const json_t *row)
{
  const char *reason;
  json_t *count;
  guint n_shown = 0;

  json_object_foreach (json_object_get (row, "declined"), reason, count)
  {
    if (n_shown++ < MAX_REASONS)
      print_note (_ ("%.0f declined: %s"), json_number_value (count), reason);
  }

  if (n_shown > MAX_REASONS)
    print_note (_ ("Other reasons for declining, which --report lists: %u"), n_shown - MAX_REASONS);
}

static void
print_row (const Table *self, const json_t *candidate, const json_t *row)
{
  g_autoptr (GString) line = start_line (self, candidate);
  const char *engine = get_text (row, json_object_get (row, "request") ? "request" : "engine");
  json_t *best = json_object_get (self->report, "best");

  append_left (line, engine, self->engine_width);
  if (has_text (row, "status", "ok"))
    {
      g_autofree char *speedup = chart_format_ratio (get_number (row, "speedup"));

      chart_append_bar (line, get_number (row, "speedup") / self->top_speedup, BAR_WIDTH,
                        has_text (best, get_text (row, "domain"), engine));
      append_right (g_string_append (line, "  "), speedup, SPEEDUP_WIDTH);
      g_string_append_printf (line, "%-5.1g", get_number (row, "difference"));
      append_answers (line, row);
    }
  else
    g_string_append_printf (line, "[%s]", get_text (row, "status"));
  g_print ("%s\n", g_strchomp (line->str));

  if (json_object_get (row, "call") == NULL)
    print_declines (row);
  else if (get_number (row, "missed") > 0)
    print_note (_ ("in %.0f of %.0f calls, such as %s"), get_number (row, "missed"),
                get_number (row, "checked"),
                get_text (row, get_text (row, "arguments") ? "arguments" : "candidate"));
  else
    print_note (_ ("in %s"),
                get_text (row, get_text (row, "arguments") ? "arguments" : "candidate"));

  if (!has_text (row, "status", "ok") && get_text (row, "reason") != NULL)
    print_note ("%s", get_text (row, "reason"));
  else if (get_text (row, "reason") != NULL)
    print_note (_ ("%.0f unchecked: %s"), get_number (row, "unchecked"), get_text (row, "reason"));
}

/* Such a verdict is the same for all of the domain's candidates, so it is shown once. */
static gboolean
did_not_run (const json_t *row)
{
  return has_text (row, "status", "unavailable") || has_text (row, "status", "skipped");
}

static gboolean
has_no_part (const json_t *row)
{
  json_t *answers = json_object_get (row, "answered_by");

  return has_text (row, "status", "ok") && get_number (row, "unchecked") == 0 &&
         json_object_size (json_object_get (row, "declined")) == 0 &&
         json_object_size (answers) == (json_object_get (answers, COHERIQ_REFERENCE) != NULL);
}

/* Whether @row's engine left all its calls to a base whose own row says the same. */
static gboolean
is_repetition (const Table *self, const json_t *row)
{
  json_t *answers = json_object_get (row, "answered_by");
  json_t *other;
  gsize i;

  if (!has_text (row, "status", "ok") ||
      has_text (json_object_get (self->report, "best"), get_text (row, "domain"),
                get_text (row, "request")))
    return FALSE;

  json_array_foreach (self->rows, i, other)
  {
    if (has_text (other, "domain", get_text (row, "domain")) &&
        has_text (other, "candidate", get_text (row, "candidate")) &&
        has_text (other, "status", "ok") &&
        json_object_get (answers, get_text (row, "engine")) == NULL &&
        json_object_get (answers, get_text (other, "engine")) != NULL &&
        json_equal (answers, json_object_get (other, "answered_by")) &&
        json_equal (json_object_get (row, "declined"), json_object_get (other, "declined")))
      return TRUE;
  }

  return FALSE;
}

/* Where no call could be checked, each engine has the same reason. */
static void
print_candidate (const Table *self, const json_t *candidate)
{
  json_t *domain =
      json_object_get (json_object_get (self->report, "domains"), get_text (candidate, "domain"));
  const char *said = get_text (domain, "reason");
  gboolean is_shown = FALSE;
  gboolean has_run = FALSE;
  json_t *row;
  gsize i;

  json_array_foreach (self->rows, i, row)
  {
    if (!has_text (row, "domain", get_text (candidate, "domain")) ||
        !has_text (row, "candidate", get_text (candidate, "candidate")) || did_not_run (row) ||
        (has_text (row, "status", "unchecked") && has_text (row, "reason", said)))
      continue;

    has_run = TRUE;
    if (has_no_part (row) || is_repetition (self, row))
      continue;

    print_row (self, is_shown ? NULL : candidate, row);
    is_shown = TRUE;
    said = has_text (row, "status", "unchecked") ? get_text (row, "reason") : said;
  }

  if (!is_shown)
    {
      g_autoptr (GString) line = start_line (self, candidate);

      g_print ("%s\n",
               g_strchomp (g_string_append (line, has_run ? _ ("no engine has it") : "")->str));
      if (get_text (candidate, "reason") != NULL)
        print_note (_ ("%.0f unchecked: %s"), get_number (candidate, "unstored"),
                    get_text (candidate, "reason"));
    }
}

static void
print_absent (const Table *self)
{
  g_autoptr (GHashTable) shown = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  json_t *row;
  gsize i;

  json_array_foreach (self->rows, i, row)
  {
    char *text = !did_not_run (row)
                     ? NULL
                     : g_strdup_printf ("%s=%s [%s] %s", get_text (row, "domain"),
                                        get_text (row, "engine"), get_text (row, "status"),
                                        get_text (row, "reason") ? get_text (row, "reason") : "");

    if (text != NULL && !g_hash_table_contains (shown, text))
      layout_print_paragraph ("%s", text);
    if (text != NULL)
      g_hash_table_add (shown, text);
  }
}

/* A report with no rows gives the calls and their times alone. */
void
table_print (json_t *report)
{
  json_t *candidates = json_object_get (report, "candidates");
  json_t *rows = json_object_get (report, "rows");
  Table table = { report,
                  rows,
                  measure (candidates, "domain", ""),
                  measure (candidates, "candidate", ""),
                  MAX (measure (rows, "request", _ ("engine")), measure (rows, "engine", "")),
                  .top_speedup = 1 };

  if (json_array_size (candidates) == 0)
    return;

  for (gsize i = 0; i < json_array_size (rows); i++)
    table.top_speedup = MAX (table.top_speedup, get_number (json_array_get (rows, i), "speedup"));

  print_heading (&table);
  for (gsize i = 0; i < json_array_size (candidates); i++)
    print_candidate (&table, json_array_get (candidates, i));

  g_print ("\n");
  print_absent (&table);
}
