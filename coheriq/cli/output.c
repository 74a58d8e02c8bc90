/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reports, for people and as JSON. Names and messages come from plugins, and may hold anything. */

#include "config.h"

#include "output.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static int saved_stdout = -1;

/* Returns @text as UTF-8 with nothing that a terminal would act on. */
char *
output_sanitize (const char *text, gboolean keep_lines)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *safe = g_string_new (NULL);

  for (const char *c = valid; *c != '\0'; c = g_utf8_next_char (c))
    {
      gunichar character = g_utf8_get_char (c);

      if (g_unichar_iscntrl (character) && !(keep_lines && character == '\n'))
        g_string_append_printf (safe, "\\x%02x", character);
      else
        g_string_append_unichar (safe, character);
    }

  return g_string_free (safe, FALSE);
}

/* Prints one line, whatever its arguments hold. */
void
output_line (const char *format, ...)
{
  g_autofree char *line = NULL;
  g_autofree char *safe = NULL;
  va_list arguments;

  va_start (arguments, format);
  line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  safe = output_sanitize (line, FALSE);
  g_print ("%s\n", g_strchomp (safe));
}

/* Returns how many columns of a terminal @text takes, once it is sanitized. */
gsize
output_count_columns (const char *text)
{
  g_autofree char *safe = output_sanitize (text, FALSE);
  gsize used = 0;

  for (const char *c = safe; *c != '\0'; c = g_utf8_next_char (c))
    if (!g_unichar_iszerowidth (g_utf8_get_char (c)))
      used += g_unichar_iswide (g_utf8_get_char (c)) ? 2 : 1;

  return used;
}

/* Returns @text with spaces after it, to fill @width columns. */
char *
output_pad (const char *text, gsize width)
{
  g_autofree char *safe = output_sanitize (text, FALSE);
  gsize used = output_count_columns (text);

  return g_strdup_printf ("%s%*s", safe, (int) (width - MIN (used, width)), "");
}

/* Returns a new string for any bytes, and null for NULL. */
json_t *
output_json_string (const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  return valid != NULL ? json_string (valid) : json_null ();
}

json_t *
output_json_strings (const char *const *texts)
{
  json_t *array = json_array ();

  for (; texts != NULL && *texts != NULL; texts++)
    json_array_append_new (array, output_json_string (*texts));

  return array;
}

/* Takes over @report. JSON is UTF-8 in every locale, so this avoids g_print (), which converts. */
void
output_json_print (json_t *report)
{
  json_dumpf (report, stdout, JSON_INDENT (2));
  putchar ('\n');
  json_decref (report);
}

/* Sends standard output to standard error until output_restore (), so that what a plugin prints
 * stays out of a report. */
void
output_divert (void)
{
  (void) fflush (stdout);
  saved_stdout = fcntl (STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (saved_stdout >= 0)
    dup2 (STDERR_FILENO, STDOUT_FILENO);
}

void
output_restore (void)
{
  if (saved_stdout < 0)
    return;

  (void) fflush (stdout);
  dup2 (saved_stdout, STDOUT_FILENO);
  close (saved_stdout);
  saved_stdout = -1;
}
