/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fills in the templates of `coheriq new`.
 *
 * A set of templates is a folder of templates/. In a file, {{key}} stands for a value that is safe
 * anywhere, and {{key:syntax}} for any text, as a literal of that syntax. A line that starts with
 * {{if key}} is kept only if the key has a value. In a file's name, ID stands for {{id}}. */

#include "config.h"

#include "layout.h"
#include "new-resources.h"
#include "new-template.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define ROOT "/coheriq/templates/"
#define SUFFIX ".tmpl"
#define MAX_IDENTIFIER 40

/* The text is static, and ends with a NUL. */
static const char *
get_text (const char *path)
{
  g_autoptr (GBytes) bytes = g_resource_lookup_data (coheriq_new_get_resource (), path, 0, NULL);

  return g_bytes_get_data (bytes, NULL);
}

/* Tells whether @word is a keyword of Python, or the name of a module or library in common use. */
gboolean
template_is_taken (const char *word)
{
  g_auto (GStrv) taken = g_strsplit_set (get_text (ROOT "taken-names.txt"), " \n", -1);

  return g_strv_contains ((const char *const *) taken, word);
}

/* Returns a word for @name that can name a file, a C prefix and a Python module. */
char *
template_make_identifier (const char *name)
{
  g_autofree char *ascii = g_str_to_ascii (name, "C");
  GString *word = g_string_new (NULL);

  for (const char *c = ascii; *c != '\0' && word->len < MAX_IDENTIFIER; c++)
    if (g_ascii_isalnum (*c))
      {
        if (word->len > 0 && !g_ascii_isalnum (c[-1]))
          g_string_append_c (word, '_');
        g_string_append_c (word, g_ascii_tolower (*c));
      }

  /* Characters were dropped, so add a hash to keep different names from getting the same files. */
  if (word->len == 0 || word->len >= MAX_IDENTIFIER || strchr (ascii, '?') != NULL)
    g_string_append_printf (word, "%08x", g_str_hash (name));

  if (!g_ascii_isalpha (word->str[0]) || template_is_taken (word->str))
    g_string_prepend (word, "my_");

  return g_string_free (word, FALSE);
}

char *
template_make_camel_case (const char *identifier)
{
  GString *word = g_string_new (NULL);

  for (const char *c = identifier; *c != '\0'; c++)
    if (*c != '_')
      g_string_append_c (word, c == identifier || c[-1] == '_' ? g_ascii_toupper (*c) : *c);

  return g_string_free (word, FALSE);
}

static void
append_key_file_value (GString *out, const char *text)
{
  for (const char *c = text; *c != '\0'; c++)
    {
      const char *specials = "\\\n\r\t ";
      const char *special = strchr (specials, *c);

      if (special != NULL)
        g_string_append_printf (out, "\\%c", "\\nrts"[special - specials]);
      else
        g_string_append_c (out, *c);
    }
}

/* The syntax is c, meson, key, sh, or python, whose literals are TOML's too. */
static void
append_literal (GString *out, const char *text, const char *syntax)
{
  gboolean is_c = g_str_equal (syntax, "c");
  char quote = g_str_equal (syntax, "meson") ? '\'' : '"';

  if (g_str_equal (syntax, "key"))
    {
      append_key_file_value (out, text);
      return;
    }

  if (g_str_equal (syntax, "sh"))
    {
      g_autofree char *quoted = layout_quote (text);

      g_string_append (out, quoted);
      return;
    }

  g_string_append_c (out, quote);
  for (const char *c = text; *c != '\0'; c++)
    if (g_ascii_iscntrl (*c))
      g_string_append_printf (out, is_c ? "\\%03o" : "\\u%04x", (guint) *c);
    else if (*c == quote || *c == '\\' || (is_c && *c == '?'))
      g_string_append_printf (out, "\\%c", *c);
    else
      g_string_append_c (out, *c);
  g_string_append_c (out, quote);
}

char *
template_make_literal (const char *text, const char *syntax)
{
  GString *literal = g_string_new (NULL);

  append_literal (literal, text, syntax);
  return g_string_free (literal, FALSE);
}

static gboolean
replace (const GMatchInfo *match, GString *out, gpointer values)
{
  g_autofree char *key = g_match_info_fetch (match, 1);
  g_autofree char *syntax = g_match_info_fetch (match, 2);
  const char *value = g_hash_table_lookup (values, key);

  g_return_val_if_fail (value != NULL, TRUE);

  if (syntax != NULL && *syntax != '\0')
    append_literal (out, value, syntax);
  else
    g_string_append (out, value);

  return FALSE;
}

static gboolean
select_line (const GMatchInfo *match, GString *out, gpointer values)
{
  g_autofree char *key = g_match_info_fetch (match, 1);
  g_autofree char *line = g_match_info_fetch (match, 2);

  if (g_hash_table_contains (values, key))
    g_string_append (out, line);

  return FALSE;
}

static char *
expand (const char *template, GHashTable *values)
{
  g_autoptr (GRegex) condition = g_regex_new ("^{{if (\\w+)}}(.*\\n)", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GRegex) field = g_regex_new ("{{(\\w+)(?::(\\w+))?}}", 0, 0, NULL);
  g_autofree char *kept =
      g_regex_replace_eval (condition, template, -1, 0, 0, select_line, values, NULL);

  return g_regex_replace_eval (field, kept, -1, 0, 0, replace, values, NULL);
}

/* Adds the path of each file to @written before it writes it. */
static gboolean
write_set (
    const char *set, GHashTable *values, const char *folder, GPtrArray *written, GError **error)
{
  g_autofree char *source = g_strconcat (ROOT, set, "/", NULL);
  g_auto (GStrv) files =
      g_resource_enumerate_children (coheriq_new_get_resource (), source, 0, error);

  for (gsize i = 0; files != NULL && files[i] != NULL; i++)
    {
      g_autofree char *path = g_strconcat (source, files[i], NULL);
      g_autofree char *text = expand (get_text (path), values);
      g_autoptr (GString) name =
          g_string_new_len (files[i], (gssize) (strlen (files[i]) - strlen (SUFFIX)));

      g_string_replace (name, "ID", g_hash_table_lookup (values, "id"), 1);
      g_ptr_array_add (written, g_build_filename (folder, name->str, NULL));
      if (!g_file_set_contents_full (written->pdata[written->len - 1], text, -1,
                                     G_FILE_SET_CONTENTS_NONE, 0666, error))
        return FALSE;
    }

  return files != NULL;
}

static gboolean
is_empty_folder (const char *path)
{
  g_autoptr (GDir) dir = g_dir_open (path, 0, NULL);

  return dir != NULL && g_dir_read_name (dir) == NULL;
}

/* Writes the files of @sets into @folder, which must be new or empty. On failure none is left. */
gboolean
template_write (const char *const *sets, GHashTable *values, const char *folder, GError **error)
{
  g_autoptr (GPtrArray) written = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *shown = g_filename_display_name (folder);
  gboolean is_new = !g_file_test (folder, G_FILE_TEST_EXISTS);

  if (is_new && g_mkdir_with_parents (folder, 0777) != 0)
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_FAILED, _ ("Cannot make the folder “%s”: %s"),
                   shown, g_strerror (errno));
      return FALSE;
    }

  if (!is_empty_folder (folder))
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                   _ ("“%s” exists, and is not an empty folder. Name another with --folder"),
                   shown);
      return FALSE;
    }

  for (; *sets != NULL; sets++)
    if (!write_set (*sets, values, folder, written, error))
      {
        for (guint i = 0; i < written->len; i++)
          g_unlink (written->pdata[i]);
        if (is_new)
          g_rmdir (folder);
        return FALSE;
      }

  return TRUE;
}
