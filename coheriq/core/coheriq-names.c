/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-activation.h"
#include "coheriq-limits-private.h"
#include "coheriq-names-private.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

#define MAX_NAMES_OFFERED 40

/* Returns @name, which may be any bytes, as text of a bearable length for a message. */
char *
coheriq_name_for_display (const char *name)
{
  g_autofree char *start = NULL;

  if (strnlen (name, COHERIQ_MAX_NAME_BYTES + 1) <= COHERIQ_MAX_NAME_BYTES)
    return g_utf8_make_valid (name, -1);

  start = g_utf8_make_valid (name, 40);
  return g_strconcat (start, "…", NULL);
}

gboolean
coheriq_name_check (const char *name, CoheriqError code, GError **error)
{
  gsize length = strnlen (name, COHERIQ_MAX_NAME_BYTES + 1);
  g_autofree char *shown = NULL;

  if (length > 0 && length <= COHERIQ_MAX_NAME_BYTES && g_utf8_validate (name, -1, NULL))
    return TRUE;

  shown = coheriq_name_for_display (name);

  if (length == 0)
    g_set_error (error, COHERIQ_ERROR, code, _ ("A name cannot be empty"));
  else if (length > COHERIQ_MAX_NAME_BYTES)
    g_set_error (error, COHERIQ_ERROR, code,
                 _ ("The name “%s” is longer than the limit of %d bytes"), shown,
                 COHERIQ_MAX_NAME_BYTES);
  else
    g_set_error (error, COHERIQ_ERROR, code, _ ("The name “%s” is not valid UTF-8"), shown);

  return FALSE;
}

gboolean
coheriq_name_check_unreserved (const char *name, CoheriqError code, GError **error)
{
  if (g_str_equal (name, COHERIQ_REFERENCE) || g_str_equal (name, COHERIQ_AUTO))
    {
      g_set_error (error, COHERIQ_ERROR, code, _ ("The name “%s” is reserved"), name);
      return FALSE;
    }

  return coheriq_name_check (name, code, error);
}

/* Escapes what would let @name lead out of its folder, or hide there. */
char *
coheriq_name_to_file_name (const char *name)
{
  GString *file_name = g_string_new (NULL);

  for (const char *c = name; *c != '\0'; c++)
    {
      if (*c == '/' || *c == '%' || (*c == '.' && c == name))
        g_string_append_printf (file_name, "%%%02X", (guint) *c);
      else
        g_string_append_c (file_name, *c);
    }

  return g_string_free (file_name, FALSE);
}

/* Counts the insertions, deletions, changes and swaps of bytes that turn one name into the other,
 * ignoring ASCII case. */
static gsize
edit_distance (const char *a, const char *b)
{
  gsize rows[3][COHERIQ_MAX_NAME_BYTES + 1];
  gsize a_length = strnlen (a, COHERIQ_MAX_NAME_BYTES);
  gsize b_length = strnlen (b, COHERIQ_MAX_NAME_BYTES);

  for (gsize j = 0; j <= b_length; j++)
    rows[0][j] = j;

  for (gsize i = 1; i <= a_length; i++)
    {
      gsize *row = rows[i % 3];
      const gsize *above = rows[(i + 2) % 3];
      const gsize *two_above = rows[(i + 1) % 3];

      row[0] = i;
      for (gsize j = 1; j <= b_length; j++)
        {
          gsize change = g_ascii_tolower (a[i - 1]) != g_ascii_tolower (b[j - 1]);
          gsize best = MIN (above[j], row[j - 1]) + 1;

          best = MIN (best, above[j - 1] + change);
          if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
            best = MIN (best, two_above[j - 2] + 1);
          row[j] = best;
        }
    }

  return rows[a_length % 3][b_length];
}

static const char *
find_near_match (const char *const *names, const char *wanted)
{
  gsize best_distance = (strlen (wanted) + 1) / 3 + 1;
  const char *best = NULL;

  for (; *names != NULL; names++)
    {
      gsize distance = edit_distance (wanted, *names);

      if (distance < best_distance)
        {
          best_distance = distance;
          best = *names;
        }
    }

  return best;
}

/* Returns "a, b, c. Did you mean “b”?", to end a message about @wanted, which is not in @names. */
char *
coheriq_names_offer (const char *const *names, const char *wanted)
{
  const char *match = find_near_match (names, wanted);
  GString *text = g_string_new (names[0] != NULL ? names[0] : _ ("none"));

  for (gsize i = 1; names[0] != NULL && names[i] != NULL && i <= MAX_NAMES_OFFERED; i++)
    g_string_append_printf (text, ", %s", i < MAX_NAMES_OFFERED ? names[i] : "…");
  g_string_append_c (text, '.');

  if (match != NULL)
    {
      g_string_append_c (text, ' ');
      g_string_append_printf (text, _ ("Did you mean “%s”?"), match);
    }

  return g_string_free (text, FALSE);
}

static int
compare_names (const void *a, const void *b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* Returns the keys of @names in code point order, after @first if that is given. */
GStrv
coheriq_names_sort (GHashTable *names, const char *first)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  guint length;
  g_autofree gpointer *keys = g_hash_table_get_keys_as_array (names, &length);

  qsort (keys, length, sizeof *keys, compare_names);

  if (first != NULL)
    g_strv_builder_add (builder, first);
  g_strv_builder_addv (builder, (const char **) keys);

  return g_strv_builder_end (builder);
}
