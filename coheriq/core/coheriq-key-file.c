/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads key files as editors really save them. GKeyFile alone refuses a byte-order mark and UTF-16,
 * and keeps the spaces at the end of a value. */

#include "config.h"

#include "coheriq-error.h"
#include "coheriq-key-file-private.h"
#include "coheriq-limits-private.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

static char *
decode (const char *bytes, gsize length, GError **error)
{
  if (length >= 2 && (memcmp (bytes, "\xff\xfe", 2) == 0 || memcmp (bytes, "\xfe\xff", 2) == 0))
    return g_convert (bytes, (gssize) length, "UTF-8", "UTF-16", NULL, NULL, error);

  if (memchr (bytes, '\0', length) != NULL)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, _ ("It is not a text file"));
      return NULL;
    }

  return g_strndup (bytes, length);
}

/* A backslash that ends a line stands for itself. After another bad escape, GLib 2.74 warns. */
static void
append_line (GString *text, const char *line)
{
  gsize end = strlen (line);
  gsize start = end;

  while (start > 0 && line[start - 1] == '\\')
    start--;

  g_string_append (text, line);
  g_string_append (text, (end - start) % 2 == 1 ? "\\\n" : "\n");
}

/* Parses @bytes, which must have @group. */
GKeyFile *
coheriq_key_file_parse (const char *bytes, gsize length, const char *group, GError **error)
{
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  g_autofree char *text = decode (bytes, length, error);
  g_autoptr (GString) tidy = g_string_new (NULL);
  g_auto (GStrv) lines = NULL;

  if (text == NULL)
    return NULL;

  lines = g_strsplit_set (g_str_has_prefix (text, "\xef\xbb\xbf") ? text + 3 : text, "\r\n", -1);
  for (gsize i = 0; lines[i] != NULL; i++)
    append_line (tidy, g_strstrip (lines[i]));

  if (!g_key_file_load_from_data (keys, tidy->str, tidy->len, G_KEY_FILE_NONE, error))
    return NULL;

  if (!g_key_file_has_group (keys, group))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, _ ("It has no [%s] group"), group);
      return NULL;
    }

  return g_steal_pointer (&keys);
}

GKeyFile *
coheriq_key_file_read (const char *path, const char *group, GError **error)
{
  g_autofree char *bytes = NULL;
  GStatBuf status;
  gsize length;

  if (g_stat (path, &status) != 0)
    g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, g_strerror (errno));
  else if (!S_ISREG (status.st_mode))
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, _ ("It is not a regular file"));
  else if (status.st_size > COHERIQ_MAX_KEY_FILE_BYTES)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                 _ ("It is larger than the limit of %d bytes"), COHERIQ_MAX_KEY_FILE_BYTES);
  else if (g_file_get_contents (path, &bytes, &length, error))
    return coheriq_key_file_parse (bytes, length, group, error);

  return NULL;
}

/* The getters leave @value alone if the key is absent or empty. */

static gboolean
has_value (GKeyFile *keys, const char *group, const char *key)
{
  g_autofree char *raw = g_key_file_get_value (keys, group, key, NULL);

  return raw != NULL && *raw != '\0';
}

gboolean
coheriq_key_file_get_text (
    GKeyFile *keys, const char *group, const char *key, char **value, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree char *text = NULL;

  if (!has_value (keys, group, key))
    return TRUE;

  /* For a bad escape, GKeyFile gives both a value and an error. */
  text = g_key_file_get_string (keys, group, key, &cause);
  if (cause != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  g_free (*value);
  *value = g_steal_pointer (&text);
  return TRUE;
}

gboolean
coheriq_key_file_get_list (
    GKeyFile *keys, const char *group, const char *key, GStrv *value, GError **error)
{
  g_autoptr (GStrvBuilder) builder = NULL;
  g_auto (GStrv) items = NULL;

  if (!has_value (keys, group, key))
    return TRUE;

  items = g_key_file_get_string_list (keys, group, key, NULL, error);
  if (items == NULL)
    return FALSE;

  builder = g_strv_builder_new ();
  for (gsize i = 0; items[i] != NULL; i++)
    if (*g_strstrip (items[i]) != '\0')
      g_strv_builder_add (builder, items[i]);

  g_strfreev (*value);
  *value = g_strv_builder_end (builder);
  return TRUE;
}

gboolean
coheriq_key_file_get_flag (
    GKeyFile *keys, const char *group, const char *key, gboolean *value, GError **error)
{
  g_autofree char *text = NULL;

  if (!coheriq_key_file_get_text (keys, group, key, &text, error))
    return FALSE;

  if (text == NULL)
    return TRUE;

  if (g_ascii_strcasecmp (text, "true") == 0 || g_str_equal (text, "1"))
    *value = TRUE;
  else if (g_ascii_strcasecmp (text, "false") == 0 || g_str_equal (text, "0"))
    *value = FALSE;
  else
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("%s must be true or false, not “%s”"), key, text);
      return FALSE;
    }

  return TRUE;
}
