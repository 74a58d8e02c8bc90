/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds and reads .plugin files. libpeas's own scanner is not used: it warns about a malformed
 * file, which is fatal under G_DEBUG=fatal-warnings, and drops it, or a second file with the same
 * Module=, without a reason that we could show. */

#include "config.h"

#include "coheriq-engine-info-private.h"
#include "coheriq-key-file-private.h"
#include "coheriq-limits-private.h"
#include "coheriq-names-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-plugin-file-private.h"
#include "coheriq-versions-private.h"

#include <glib/gi18n-lib.h>

#define GROUP COHERIQ_PLUGIN_GROUP
#define SUFFIX ".plugin"

static gboolean
require_key (const char *key, gconstpointer value, GError **error)
{
  if (value == NULL)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, _ ("It has no %s key"), key);

  return value != NULL;
}

/* One that cannot be read is left out. g_key_file_get_locale_string() would leak its error. */
static void
read_description (CoheriqEngineInfo *info)
{
  g_autofree char *locale = g_key_file_get_locale_for_key (info->keys, GROUP, "Description", NULL);
  /* For an untranslated value, that is NULL or "C", by GLib's version. */
  g_autofree char *key = locale == NULL || g_str_equal (locale, "C")
                             ? g_strdup ("Description")
                             : g_strdup_printf ("Description[%s]", locale);

  coheriq_key_file_get_text (info->keys, GROUP, key, &info->description, NULL);
}

static gboolean
read_identity (CoheriqEngineInfo *info, const char *domain, GError **error)
{
  g_autofree char *name = NULL;
  g_autofree char *stated_domain = NULL;

  if (!coheriq_key_file_get_text (info->keys, GROUP, "X-Coheriq-Engine", &name, error) ||
      !require_key ("X-Coheriq-Engine", name, error) ||
      !coheriq_name_check_unreserved (name, COHERIQ_ERROR_LOAD, error))
    return FALSE;

  g_free (info->name);
  info->name = g_steal_pointer (&name);
  read_description (info);

  if (!coheriq_key_file_get_text (info->keys, GROUP, "X-Coheriq-Domain", &stated_domain, error))
    return FALSE;

  if (stated_domain != NULL && !g_str_equal (stated_domain, domain))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("It is for domain “%s”, but lies in the folder of “%s”"), stated_domain,
                   domain);
      return FALSE;
    }

  return TRUE;
}

static gboolean
read_bases (CoheriqEngineInfo *info, GError **error)
{
  g_auto (GStrv) bases = NULL;

  if (!coheriq_key_file_get_list (info->keys, GROUP, "X-Coheriq-Bases", &bases, error))
    return FALSE;

  if (bases != NULL && g_strv_length (bases) > COHERIQ_MAX_BASES)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                   _ ("It has more bases than the limit of %d"), COHERIQ_MAX_BASES);
      return FALSE;
    }

  if (bases != NULL && bases[0] != NULL)
    info->bases = g_steal_pointer (&bases);

  return TRUE;
}

static gboolean
read_code (CoheriqEngineInfo *info, GError **error)
{
  g_autofree char *loader = NULL;
  g_autofree char *folder = NULL;

  if (!coheriq_key_file_get_text (info->keys, GROUP, "Module", &info->module, error) ||
      !require_key ("Module", info->module, error) ||
      !coheriq_key_file_get_text (info->keys, GROUP, "Loader", &loader, error) ||
      !coheriq_key_file_get_list (info->keys, GROUP, "Depends", &info->depends, error))
    return FALSE;

  if (strchr (info->module, '/') != NULL)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("Its Module must be a name, not the path “%s”"), info->module);
      return FALSE;
    }

  if (loader != NULL && g_ascii_strcasecmp (loader, "c") != 0)
    {
      /* libpeas 2 calls "python" what libpeas 1 calls "python3". */
      info->loader =
          g_ascii_strdown (g_ascii_strcasecmp (loader, "python") == 0 ? "python3" : loader, -1);
      return TRUE;
    }

  folder = g_path_get_dirname (info->origin);
  info->library = g_strdup_printf (
      "%s/%s%s.so", folder, g_str_has_prefix (info->module, "lib") ? "" : "lib", info->module);
  return TRUE;
}

static gboolean
read_plugin (CoheriqEngineInfo *info,
             const char *domain,
             const char *domain_version,
             GError **error)
{
  g_autofree char *versions = NULL;

  info->keys = coheriq_key_file_read (info->origin, GROUP, error);

  if (info->keys == NULL || !read_identity (info, domain, error) || !read_bases (info, error) ||
      !coheriq_key_file_get_flag (info->keys, GROUP, "X-Coheriq-Hybrid", &info->is_hybrid, error) ||
      !coheriq_key_file_get_text (info->keys, GROUP, "X-Coheriq-Domain-Version", &versions, error))
    return FALSE;

  if (versions != NULL && !coheriq_version_match (domain_version, versions, error))
    return FALSE;

  if (info->is_hybrid)
    return require_key ("X-Coheriq-Bases", info->bases, error);

  if (!read_code (info, error))
    return FALSE;

  if (info->library != NULL && !g_file_test (info->library, G_FILE_TEST_IS_REGULAR))
    {
      g_autofree char *shown = g_filename_display_name (info->library);

      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, _ ("Its library %s is missing"),
                   shown);
      return FALSE;
    }

  return TRUE;
}

/* Describes the plugin file at @path. What is wrong with it becomes the result's problem. */
CoheriqEngineInfo *
coheriq_plugin_file_read (const char *path, const char *domain, const char *domain_version)
{
  g_autofree char *stem = g_path_get_basename (path);
  g_autoptr (GError) cause = NULL;
  g_autofree char *message = NULL;
  CoheriqEngineInfo *info;

  if (g_str_has_suffix (stem, SUFFIX))
    stem[strlen (stem) - strlen (SUFFIX)] = '\0';

  info = coheriq_engine_info_new (stem, NULL, path, NULL);
  if (read_plugin (info, domain, domain_version, &cause))
    return info;

  message = g_utf8_make_valid (cause->message, -1);
  info->problem = g_error_new_literal (
      COHERIQ_ERROR, cause->domain == COHERIQ_ERROR ? cause->code : COHERIQ_ERROR_LOAD, message);
  return info;
}

static void
scan_folder (const char *folder,
             const char *domain,
             const char *domain_version,
             GPtrArray *infos,
             GPtrArray *subfolders)
{
  g_auto (GStrv) entries = coheriq_list_folder (folder);

  for (gsize i = 0; entries[i] != NULL; i++)
    {
      g_autofree char *path = g_build_filename (folder, entries[i], NULL);

      if (subfolders != NULL && g_file_test (path, G_FILE_TEST_IS_DIR))
        g_ptr_array_add (subfolders, g_steal_pointer (&path));
      else if (g_str_has_suffix (path, SUFFIX))
        g_ptr_array_add (infos, coheriq_plugin_file_read (path, domain, domain_version));
    }
}

/* Appends to @infos every plugin file of @domain, in order of precedence. As with libpeas, a plugin
 * may have a folder of its own. */
void
coheriq_plugin_files_scan (const char *domain, const char *domain_version, GPtrArray *infos)
{
  g_autofree char *file_name = coheriq_name_to_file_name (domain);
  g_auto (GStrv) path = coheriq_get_search_path ();

  for (gsize i = 0; path[i] != NULL; i++)
    {
      g_autofree char *folder = g_build_filename (path[i], file_name, NULL);
      g_autoptr (GPtrArray) subfolders = g_ptr_array_new_with_free_func (g_free);

      scan_folder (folder, domain, domain_version, infos, subfolders);
      for (guint j = 0; j < subfolders->len; j++)
        scan_folder (subfolders->pdata[j], domain, domain_version, infos, NULL);
    }
}
