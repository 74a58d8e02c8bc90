/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a trace's tally into tables or lines of JSON, one for each domain and lineage. */

#include "config.h"

#include "coheriq-trace-format-private.h"

#include <glib/gi18n-lib.h>
#include <jansson.h>
#include <stdlib.h>

typedef CoheriqTallyEntry Entry;

typedef struct
{
  const Entry *lineage;
  /* The entries that belong to it, by kind. Calls come by time, and reasons by count. */
  GPtrArray *entries[COHERIQ_ROW_TRANSFERS + 1];
  guint64 to_device;
  guint64 to_host;
  int pid;
  gboolean is_command;
} Section;

#define FOR_EACH_ENTRY(entry, section, kind)                                                    \
  for (const Entry *const *entry##_at = (const Entry *const *) (section)->entries[kind]->pdata, \
                          *entry;                                                               \
       (entry = *entry##_at) != NULL; entry##_at++)

static const char *
candidate_of (const Entry *entry)
{
  return entry->labels[0];
}

static const char *
engine_of (const Entry *entry)
{
  return entry->labels[1];
}

static guint64
add_up (const Section *section, CoheriqRowKind kind, const char *candidate)
{
  guint64 total = 0;

  FOR_EACH_ENTRY (entry, section, kind)
    if (g_str_equal (candidate_of (entry), candidate))
      total += entry->row.count;

  return total;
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

/* Control characters in a name or a reason would break a line, or drive the terminal. */
static void
append_text (GString *out, const char *text)
{
  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      g_string_append_unichar (out, g_unichar_iscntrl (character) ? ' ' : character);
    }
}

/* Pads by characters, where printf () would count bytes. A negative @width pads on the right. */
static void
append_cell (GString *out, const char *text, int width)
{
  int padding = MAX (ABS (width) - (int) g_utf8_strlen (text, -1), 0);

  g_string_append_printf (out, "  %*s", width > 0 ? padding : 0, "");
  append_text (out, text);
  g_string_append_printf (out, "%*s", width < 0 ? padding : 0, "");
}

typedef struct
{
  int candidate;
  int engine;
} Widths;

static Widths
measure (const Section *section)
{
  Widths widths = { 12, 9 };

  for (GStrv engine = section->lineage->labels + 1; *engine != NULL; engine++)
    widths.engine = MAX (widths.engine, (int) g_utf8_strlen (*engine, -1));

  for (int kind = COHERIQ_ROW_CALLS; kind <= COHERIQ_ROW_REASON; kind++)
    FOR_EACH_ENTRY (entry, section, kind)
      widths.candidate = MAX (widths.candidate, (int) g_utf8_strlen (candidate_of (entry), -1));

  return widths;
}

static void
start_heading (GString *out, Widths widths)
{
  append_cell (out, _ ("candidate"), -widths.candidate);
  append_cell (out, _ ("engine"), -widths.engine);
  append_cell (out, _ ("calls"), 10);
}

static void
start_line (GString *out, Widths widths, const Entry *entry)
{
  append_cell (out, candidate_of (entry), -widths.candidate);
  append_cell (out, engine_of (entry), -widths.engine);
  g_string_append_printf (out, "  %10" G_GUINT64_FORMAT, entry->row.count);
}

static void
append_outcome (GString *out, Widths widths, const Entry *entry, const char *outcome)
{
  start_line (out, widths, entry);
  append_cell (out, outcome, 0);
  g_string_append_c (out, '\n');
}

/* Tells whether any call of a candidate ended at another engine than the first that has it. */
static gboolean
was_passed_on (const Section *section, const Entry *calls)
{
  for (int kind = COHERIQ_ROW_ANSWERS; kind <= COHERIQ_ROW_ERRORS; kind++)
    FOR_EACH_ENTRY (entry, section, kind)
      if (g_str_equal (candidate_of (entry), candidate_of (calls)) &&
          !g_str_equal (engine_of (entry), engine_of (calls)))
        return TRUE;

  return FALSE;
}

/* Says why engines declined, and who answered the candidates that were passed on. */
static void
append_hand_ons (GString *out, const Section *section, Widths widths)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autofree char *title = NULL;

  FOR_EACH_ENTRY (entry, section, COHERIQ_ROW_REASON)
    {
      g_autofree char *outcome = g_strdup_printf (_ ("declined: %s"), entry->labels[2]);

      append_outcome (lines, widths, entry, outcome);
    }

  FOR_EACH_ENTRY (calls, section, COHERIQ_ROW_CALLS)
    {
      if (!was_passed_on (section, calls))
        continue;

      for (int kind = COHERIQ_ROW_ANSWERS; kind <= COHERIQ_ROW_ERRORS; kind++)
        FOR_EACH_ENTRY (entry, section, kind)
          if (g_str_equal (candidate_of (entry), candidate_of (calls)))
            append_outcome (lines, widths, entry,
                            kind == COHERIQ_ROW_ANSWERS ? _ ("answered") : _ ("failed"));
    }

  if (lines->len == 0)
    return;

  title = g_strdup_printf (_ ("Hand-ons in %s"), section->lineage->labels[0]);
  append_text (out, title);
  g_string_append_c (out, '\n');
  start_heading (out, widths);
  g_string_append_printf (out, "  %s\n%s", _ ("outcome"), lines->str);
}

static void
append_title (GString *out, const Section *section)
{
  const char *domain = section->lineage->labels[0];
  g_autofree char *names = g_strjoinv (", ", section->lineage->labels + 1);
  gulong n_processes = (gulong) section->lineage->row.count;
  gint64 rank = find_rank ();
  g_autofree char *title = NULL;

  if (section->is_command && rank < 0)
    title = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "Trace of %s in %lu process (%s)",
                                          "Trace of %s in %lu processes (%s)", n_processes),
                             domain, n_processes, names);
  else if (rank >= 0)
    title = g_strdup_printf (_ ("Trace of %s in process %d, rank %d (%s)"), domain, section->pid,
                             (int) rank, names);
  else
    title = g_strdup_printf (_ ("Trace of %s in process %d (%s)"), domain, section->pid, names);

  append_text (out, title);
  g_string_append_c (out, '\n');
}

static void
append_table (GString *out, const Section *section)
{
  Widths widths = measure (section);

  append_hand_ons (out, section, widths);
  append_title (out, section);

  if (section->lineage->row.kind == COHERIQ_ROW_UNWATCHED)
    g_string_append_printf (
        out, "  %s\n",
        _ ("Its library was built for Coheriq 1.0, and must be rebuilt to be watched."));
  else
    {
      start_heading (out, widths);
      append_cell (out, _ ("total ms"), 12);
      append_cell (out, _ ("mean µs"), 12);
      append_cell (out, _ ("hand-ons"), 9);
      append_cell (out, _ ("errors"), 7);
      g_string_append_c (out, '\n');
    }

  FOR_EACH_ENTRY (calls, section, COHERIQ_ROW_CALLS)
    {
      double nanoseconds = (double) calls->row.amount;

      start_line (out, widths, calls);
      g_string_append_printf (out,
                              "  %12.3f  %12.2f  %9" G_GUINT64_FORMAT "  %7" G_GUINT64_FORMAT "\n",
                              nanoseconds / 1e6, nanoseconds / 1e3 / (double) calls->row.count,
                              add_up (section, COHERIQ_ROW_DECLINES, candidate_of (calls)),
                              add_up (section, COHERIQ_ROW_ERRORS, candidate_of (calls)));
    }

  if (section->to_device > 0 || section->to_host > 0)
    {
      g_autofree char *to_device = g_format_size (section->to_device);
      g_autofree char *to_host = g_format_size (section->to_host);

      g_string_append_printf (out, _ ("  Moved %s to the device, and %s to the host\n"), to_device,
                              to_host);
    }
}

static json_t *
describe_calls (const Section *section, const Entry *calls)
{
  const char *candidate = candidate_of (calls);
  json_t *answers = json_object ();

  FOR_EACH_ENTRY (entry, section, COHERIQ_ROW_ANSWERS)
    if (g_str_equal (candidate_of (entry), candidate))
      json_object_set_new (answers, engine_of (entry),
                           json_integer ((json_int_t) entry->row.count));

  return json_pack ("{ss sI sf sI sI so}", "engine", engine_of (calls), "calls",
                    (json_int_t) calls->row.count, "ms", (double) calls->row.amount / 1e6,
                    "hand_ons", (json_int_t) add_up (section, COHERIQ_ROW_DECLINES, candidate),
                    "errors", (json_int_t) add_up (section, COHERIQ_ROW_ERRORS, candidate),
                    "answered_by", answers);
}

static void
append_json (GString *out, const Section *section)
{
  const Entry *lineage = section->lineage;
  json_t *names = json_array ();
  json_t *candidates = json_object ();
  json_t *declined = json_array ();
  gint64 rank = find_rank ();
  json_t *report;
  char *text;

  for (GStrv engine = lineage->labels + 1; *engine != NULL; engine++)
    json_array_append_new (names, json_string (*engine));

  FOR_EACH_ENTRY (calls, section, COHERIQ_ROW_CALLS)
    json_object_set_new (candidates, candidate_of (calls), describe_calls (section, calls));

  FOR_EACH_ENTRY (entry, section, COHERIQ_ROW_REASON)
    json_array_append_new (declined,
                           json_pack ("{ss ss ss sI}", "candidate", candidate_of (entry), "engine",
                                      engine_of (entry), "reason", entry->labels[2], "calls",
                                      (json_int_t) entry->row.count));

  report = json_pack ("{ss si so* sI so sb so so sI sI}", "domain", lineage->labels[0], "pid",
                      section->pid, "rank", rank >= 0 ? json_integer (rank) : NULL, "processes",
                      (json_int_t) lineage->row.count, "lineage", names, "watched",
                      lineage->row.kind == COHERIQ_ROW_LINEAGE, "candidates", candidates,
                      "declined", declined, "bytes_to_device", (json_int_t) section->to_device,
                      "bytes_to_host", (json_int_t) section->to_host);

  text = json_dumps (report, JSON_COMPACT | JSON_REAL_PRECISION (15));
  if (text != NULL)
    g_string_append_printf (out, "%s\n", text);

  free (text);
  json_decref (report);
}

static int
compare_by_amount_then_count (gconstpointer a, gconstpointer b)
{
  const CoheriqTallyRow *first = &(*(const Entry *const *) a)->row;
  const CoheriqTallyRow *second = &(*(const Entry *const *) b)->row;

  if (first->amount != second->amount)
    return first->amount < second->amount ? 1 : -1;

  return (first->count < second->count) - (first->count > second->count);
}

static gboolean
is_well_formed (const Entry *entry)
{
  guint n_labels = g_strv_length (entry->labels);

  if (entry->row.kind == COHERIQ_ROW_TRANSFERS)
    return TRUE;

  return entry->row.kind < COHERIQ_ROW_TRANSFERS && entry->row.count > 0 &&
         n_labels >= (entry->row.kind == COHERIQ_ROW_REASON ? 3 : 2);
}

static void
section_gather (Section *self, const GArray *entries)
{
  for (gsize kind = 0; kind < G_N_ELEMENTS (self->entries); kind++)
    self->entries[kind] = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < entries->len; i++)
    {
      Entry *entry = &g_array_index (entries, Entry, i);

      if (entry->row.parent == self->lineage->row.key && is_well_formed (entry))
        g_ptr_array_add (self->entries[entry->row.kind], entry);
    }

  for (gsize kind = 0; kind < G_N_ELEMENTS (self->entries); kind++)
    g_ptr_array_sort (self->entries[kind], compare_by_amount_then_count);

  FOR_EACH_ENTRY (entry, self, COHERIQ_ROW_TRANSFERS)
    {
      self->to_device = entry->row.count;
      self->to_host = entry->row.amount;
    }
}

static void
section_clear (Section *self)
{
  for (gsize kind = 0; kind < G_N_ELEMENTS (self->entries); kind++)
    g_ptr_array_unref (self->entries[kind]);
}

/* Returns the report of the process or command @pid, which is empty if nothing was traced. */
char *
coheriq_trace_format (CoheriqTally *tally, gboolean is_json, int pid, gboolean is_command)
{
  g_autoptr (GArray) entries = coheriq_tally_read (tally);
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < entries->len; i++)
    {
      Section section = { .lineage = &g_array_index (entries, Entry, i),
                          .pid = pid,
                          .is_command = is_command };

      if (section.lineage->row.kind > COHERIQ_ROW_UNWATCHED || !is_well_formed (section.lineage))
        continue;

      section_gather (&section, entries);
      (is_json ? append_json : append_table) (out, &section);
      section_clear (&section);
    }

  return g_string_free (out, FALSE);
}
