/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lays text out for people: rows and paragraphs that wrap at words. */

#include "config.h"

#include "layout.h"
#include "output.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The least room that text gets, however narrow the terminal or wide its row's name. */
#define MIN_TEXT_WIDTH 20

/* In a pipe nothing wraps unless COLUMNS asks for it, so that `grep` sees whole rows. */
static gsize
get_width (void)
{
  const char *variable = g_getenv ("COLUMNS");
  struct winsize size;
  guint64 columns;

  if (variable != NULL && g_ascii_string_to_unsigned (variable, 10, 1, G_MAXINT, &columns, NULL))
    return columns;

  return ioctl (STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : G_MAXINT;
}

/* Prints @lead and then @text, whose further lines start @hang columns in. A word that is longer
 * than a line stays whole, since it may be a path. */
static void
print_wrapped (const char *lead, gsize hang, const char *text)
{
  g_autofree char *safe = output_sanitize (text, FALSE);
  g_auto (GStrv) words = g_strsplit (safe, " ", -1);
  g_autoptr (GString) line = g_string_new (lead);
  gsize width = MAX (get_width (), hang + MIN_TEXT_WIDTH);
  gsize used = output_count_columns (lead);

  for (GStrv word = words; *word != NULL; word++)
    {
      gsize length = output_count_columns (*word);

      if (used > hang && used + length > width)
        {
          output_line ("%s", line->str);
          g_string_printf (line, "%*s", (int) hang, "");
          used = hang;
        }

      g_string_append_printf (line, "%s ", *word);
      used += length + 1;
    }

  output_line ("%s", line->str);
}

/* Prints @name in a column of its own, and @text beside it. Either may be NULL. */
void
layout_print_row (gsize indent, const char *name, gsize name_width, const char *text)
{
  g_autofree char *padded = output_pad (name != NULL ? name : "", name_width);
  g_autofree char *lead = g_strdup_printf ("%*s%s ", (int) indent, "", padded);

  print_wrapped (lead, indent + name_width + 1, text != NULL ? text : "");
}

void
layout_print_paragraph (const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  print_wrapped ("", 0, text);
}

void
layout_print_heading (const char *heading)
{
  g_print ("\n%s\n", heading);
}

/* Returns @word as it would be typed in a shell, with quotes only if it needs them. */
char *
layout_quote (const char *word)
{
  gboolean is_plain = word[strspn (word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-+@")] == '\0';

  return is_plain ? g_strdup (word) : g_shell_quote (word);
}
