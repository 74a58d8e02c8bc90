/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where plugins are looked for: the folders of the search path, and the "hosted" plugin files,
 * which come from an application's own PeasEngine.
 *
 * What the program adds is kept here and not in its environment, which every child would inherit.
 * Only a helper process is given it, in a variable of its own. */

#include "config.h"

#include "coheriq-lock-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-search-path-private.h"

/* The added folders and the hosted files, as the text of a GVariant. */
#define HELPER_VARIABLE "COHERIQ_HELPER_PLUGINS"
#define HELPER_FORMAT "(^aay^aay)"

/* Absolute paths, in the order that they were added. Guarded by the lock. */
static GPtrArray *added_folders;
static GPtrArray *hosted_files;

static void
lock_additions (void)
{
  g_autoptr (GVariant) inherited = NULL;
  g_autofree char **folders = NULL;
  g_autofree char **files = NULL;
  const char *text;

  coheriq_lock ();
  if (added_folders != NULL)
    return;

  added_folders = g_ptr_array_new ();
  hosted_files = g_ptr_array_new ();

  text = coheriq_getenv (HELPER_VARIABLE);
  if (text != NULL)
    inherited = g_variant_parse (G_VARIANT_TYPE ("(aayaay)"), text, NULL, NULL, NULL);
  if (inherited == NULL)
    return;

  g_variant_get (inherited, HELPER_FORMAT, &folders, &files);
  for (gsize i = 0; folders[i] != NULL; i++)
    g_ptr_array_add (added_folders, folders[i]);
  for (gsize i = 0; files[i] != NULL; i++)
    g_ptr_array_add (hosted_files, files[i]);
}

static void
add_to (GPtrArray **additions, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  lock_additions ();
  if (!g_ptr_array_find_with_equal_func (*additions, absolute, g_str_equal, NULL))
    g_ptr_array_add (*additions, g_steal_pointer (&absolute));
  coheriq_unlock ();
}

static GStrv
copy_of (GPtrArray **additions)
{
  g_autoptr (GStrvBuilder) copy = g_strv_builder_new ();

  lock_additions ();
  for (guint i = 0; i < (*additions)->len; i++)
    g_strv_builder_add (copy, (*additions)->pdata[i]);
  coheriq_unlock ();

  return g_strv_builder_end (copy);
}

void
coheriq_search_path_add_folder (const char *folder)
{
  add_to (&added_folders, folder);
}

void
coheriq_search_path_add_hosted_file (const char *path)
{
  add_to (&hosted_files, path);
}

GStrv
coheriq_search_path_get_hosted_files (void)
{
  return copy_of (&hosted_files);
}

/* Takes the @environment of a helper process, and returns it with what this process has added. */
GStrv
coheriq_search_path_pass_on (GStrv environment)
{
  g_auto (GStrv) folders = copy_of (&added_folders);
  g_auto (GStrv) files = copy_of (&hosted_files);
  g_autoptr (GVariant) both = g_variant_ref_sink (g_variant_new (HELPER_FORMAT, folders, files));
  g_autofree char *text = g_variant_print (both, FALSE);

  return g_environ_setenv (environment, HELPER_VARIABLE, text, TRUE);
}

static void
append_folder (GPtrArray *path, const char *folder)
{
  if (folder == NULL || *folder == '\0')
    return;

  if (!g_path_is_absolute (folder) && coheriq_is_same_file (folder, "."))
    {
      g_debug ("Not searching “%s”, the current folder, for plugins", folder);
      return;
    }

  if (!g_ptr_array_find_with_equal_func (path, folder, (GEqualFunc) coheriq_is_same_file, NULL))
    g_ptr_array_add (path, g_canonicalize_filename (folder, NULL));
}

/* Returns the folders that hold the domains' folders, in order of precedence, each one once.
 * @n_before_hosted, if given, gets how many of them come before the hosted files. */
GStrv
coheriq_get_search_path (guint *n_before_hosted)
{
  const char *variable = coheriq_getenv ("COHERIQ_PLUGIN_PATH");
  g_auto (GStrv) entries = g_strsplit (variable != NULL ? variable : "", ":", -1);
  g_auto (GStrv) added = copy_of (&added_folders);
  g_autofree char *user =
      coheriq_build_user_folder (g_get_user_data_dir, ".local/share", COHERIQ_ENGINES_SUBDIR);
  g_autofree char *installed =
      g_build_filename (coheriq_get_libdir (), COHERIQ_ENGINES_SUBDIR, NULL);
  GPtrArray *path = g_ptr_array_new ();

  for (gsize i = 0; entries[i] != NULL; i++)
    append_folder (path, entries[i]);
  for (gsize i = 0; added[i] != NULL; i++)
    append_folder (path, added[i]);

  if (n_before_hosted != NULL)
    *n_before_hosted = path->len;

  append_folder (path, user);
  append_folder (path, installed);
  g_ptr_array_add (path, NULL);

  return (GStrv) g_ptr_array_free (path, FALSE);
}
