/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-names-private.h"
#include "coheriq-paths-private.h"

#include <dlfcn.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/auxv.h>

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

/* Returns @name in the XDG folder that @get_base gives, or NULL if there is none to trust. GLib
 * would believe the variables in a setuid program, and accepts a relative one, where the
 * specification asks for the default, @in_home. */
char *
coheriq_build_user_folder (const char *(*get_base) (void), const char *in_home, const char *name)
{
  g_autofree char *folder = g_path_is_absolute (get_base ())
                                ? g_build_filename (get_base (), name, NULL)
                                : g_build_filename (g_get_home_dir (), in_home, name, NULL);

  return getauxval (AT_SECURE) == 0 && g_path_is_absolute (folder) ? g_steal_pointer (&folder)
                                                                   : NULL;
}

/* Tells whether two paths lead to one file or folder. */
gboolean
coheriq_is_same_file (const char *a, const char *b)
{
  GStatBuf a_stat;
  GStatBuf b_stat;

  return g_stat (a, &a_stat) == 0 && g_stat (b, &b_stat) == 0 && a_stat.st_dev == b_stat.st_dev &&
         a_stat.st_ino == b_stat.st_ino;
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
