/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-names-private.h"
#include "coheriq-paths-private.h"

#include <dlfcn.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <stdlib.h>

static char libdir[PATH_MAX];

/* This cannot wait for first use: the loader's path for us may be relative to a working directory
 * that the program leaves. */
__attribute__ ((constructor)) static void
locate_installation (void)
{
  g_autofree char *localedir = NULL;
  Dl_info self;

  if (dladdr (libdir, &self) != 0 && realpath (self.dli_fname, libdir) != NULL)
    *strrchr (libdir, '/') = '\0';
  else
    g_strlcpy (libdir, COHERIQ_LIBDIR, sizeof libdir);

  localedir = g_build_filename (libdir, COHERIQ_LOCALEDIR_FROM_LIBDIR, NULL);
  bindtextdomain (GETTEXT_PACKAGE, localedir);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}

/* Returns the folder that holds this library, so that an installation can be moved. */
const char *
coheriq_get_libdir (void)
{
  return libdir;
}

/* Returns NULL for a variable that is unset or empty, and for any in a setuid program. */
const char *
coheriq_getenv (const char *variable)
{
  const char *value = secure_getenv (variable);

  return value != NULL && *value != '\0' ? value : NULL;
}

static char *
get_user_folder (void)
{
  const char *data_home = coheriq_getenv ("XDG_DATA_HOME");
  const char *home = coheriq_getenv ("HOME");

  /* g_get_user_data_dir () would trust the variables in a setuid program, and relative values. */
  if (data_home != NULL && g_path_is_absolute (data_home))
    return g_build_filename (data_home, COHERIQ_ENGINES_SUBDIR, NULL);
  if (home != NULL && g_path_is_absolute (home))
    return g_build_filename (home, ".local", "share", COHERIQ_ENGINES_SUBDIR, NULL);

  return NULL;
}

static gboolean
is_same_folder (const char *a, const char *b)
{
  GStatBuf a_stat;
  GStatBuf b_stat;

  return g_stat (a, &a_stat) == 0 && g_stat (b, &b_stat) == 0 && a_stat.st_dev == b_stat.st_dev &&
         a_stat.st_ino == b_stat.st_ino;
}

static void
add_folder (GPtrArray *path, const char *folder)
{
  if (folder == NULL || *folder == '\0')
    return;

  if (!g_path_is_absolute (folder) && is_same_folder (folder, "."))
    {
      g_debug ("Not searching “%s”, the current folder, for plugins", folder);
      return;
    }

  if (!g_ptr_array_find_with_equal_func (path, folder, (GEqualFunc) is_same_folder, NULL))
    g_ptr_array_add (path, g_canonicalize_filename (folder, NULL));
}

/* Returns the folders that hold the domains' folders, in order of precedence, each one once. */
GStrv
coheriq_get_search_path (void)
{
  const char *variable = coheriq_getenv ("COHERIQ_PLUGIN_PATH");
  g_auto (GStrv) entries = g_strsplit (variable != NULL ? variable : "", ":", -1);
  g_autofree char *user = get_user_folder ();
  g_autofree char *installed = g_build_filename (libdir, COHERIQ_ENGINES_SUBDIR, NULL);
  GPtrArray *path = g_ptr_array_new ();

  for (gsize i = 0; entries[i] != NULL; i++)
    add_folder (path, entries[i]);
  add_folder (path, user);
  add_folder (path, installed);
  g_ptr_array_add (path, NULL);

  return (GStrv) g_ptr_array_free (path, FALSE);
}

/* Returns the name that has @file_name, or NULL if none does. */
char *
coheriq_name_from_file_name (const char *file_name)
{
  g_autofree char *name = g_uri_unescape_string (file_name, NULL);
  g_autofree char *again = NULL;

  if (name == NULL || !coheriq_name_check_unreserved (name, COHERIQ_ERROR_DOMAIN, NULL))
    return NULL;

  again = coheriq_name_to_file_name (name);
  return g_str_equal (again, file_name) ? g_steal_pointer (&name) : NULL;
}

/* Returns the entries of @folder that are not hidden, sorted; none if it cannot be read. */
GStrv
coheriq_list_folder (const char *folder)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    if (name[0] != '.')
      g_hash_table_add (names, g_strdup (name));

  return coheriq_names_sort (names, NULL);
}
