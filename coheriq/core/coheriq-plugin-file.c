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
#include "coheriq-search-path-private.h"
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

static char *
read_translated (GKeyFile *keys, const char *key)
{
  g_autofree char *untranslated = NULL;

  /* For a bad escape, g_key_file_get_locale_string () would give a value and leak an error. */
  if (!coheriq_key_file_get_text (keys, GROUP, key, &untranslated, NULL))
    return NULL;

  return g_key_file_get_locale_string (keys, GROUP, key, NULL, NULL);
}

/* These keys are only shown to people, so one that cannot be read is left out. */
static void
read_presentation (CoheriqEngineInfo *info)
{
  char **translated[] = { &info->display_name, &info->description, &info->icon_name };
  const char *keys[] = { "Name", "Description", "Icon" };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      *translated[i] = read_translated (info->keys, keys[i]);
      if (g_strcmp0 (*translated[i], "") == 0)
        g_clear_pointer (translated[i], g_free);
    }

  coheriq_key_file_get_list (info->keys, GROUP, "Authors", &info->authors, NULL);
  coheriq_key_file_get_text (info->keys, GROUP, "Version", &info->version, NULL);
  coheriq_key_file_get_text (info->keys, GROUP, "Website", &info->website, NULL);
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
  read_presentation (info);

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

  if (!coheriq_key_file_get_text (info->keys, GROUP, "Module", &info->peas_module, error) ||
      !coheriq_key_file_get_text (info->keys, GROUP, "X-Coheriq-Python-Module", &info->module,
                                  error) ||
      !coheriq_key_file_get_text (info->keys, GROUP, "Loader", &loader, error) ||
      !coheriq_key_file_get_list (info->keys, GROUP, "Depends", &info->depends, error))
    return FALSE;

  /* With its own key for the code, a Python plugin's Module is the stub, for libpeas alone. */
  if (info->module != NULL)
    info->loader = g_strdup ("python3");
  else if (require_key ("Module", info->peas_module, error))
    info->module = g_strdup (info->peas_module);
  else
    return FALSE;

  if (strchr (info->module, '/') != NULL)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("Its Module must be a name, not the path “%s”"), info->module);
      return FALSE;
    }

  if (info->loader != NULL)
    return TRUE;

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
             const CoheriqVersions *domain_versions,
             GError **error)
{
  g_autofree char *versions = NULL;

  info->keys = coheriq_key_file_read (info->origin, GROUP, error);

  if (info->keys == NULL || !read_identity (info, domain, error) || !read_bases (info, error) ||
      !coheriq_key_file_get_flag (info->keys, GROUP, "X-Coheriq-Hybrid", &info->is_hybrid, error) ||
      !coheriq_key_file_get_text (info->keys, GROUP, "X-Coheriq-Domain-Version", &versions, error))
    return FALSE;

  if (versions != NULL && domain_versions != NULL &&
      !coheriq_versions_match (domain_versions, versions, error))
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
coheriq_plugin_file_read (const char *path,
                          const char *domain,
                          const CoheriqVersions *domain_versions)
{
  g_autofree char *stem = g_path_get_basename (path);
  g_autoptr (GError) cause = NULL;
  g_autofree char *message = NULL;
  CoheriqEngineInfo *info;

  if (g_str_has_suffix (stem, SUFFIX))
    stem[strlen (stem) - strlen (SUFFIX)] = '\0';

  info = coheriq_engine_info_new (stem, NULL, path, NULL);
  if (read_plugin (info, domain, domain_versions, &cause))
    return info;

  message = g_utf8_make_valid (cause->message, -1);
  info->problem = g_error_new_literal (
      COHERIQ_ERROR, cause->domain == COHERIQ_ERROR ? cause->code : COHERIQ_ERROR_LOAD, message);
  return info;
}

static void
scan_folder (const char *folder,
             const char *domain,
             const CoheriqVersions *domain_versions,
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
        g_ptr_array_add (infos, coheriq_plugin_file_read (path, domain, domain_versions));
    }
}

/* Returns a key of the plugin file at @path, or NULL if either cannot be read. */
static char *
peek_key (const char *path, const char *key)
{
  g_autoptr (GKeyFile) keys = coheriq_key_file_read (path, GROUP, NULL);
  char *text = NULL;

  if (keys != NULL)
    coheriq_key_file_get_text (keys, GROUP, key, &text, NULL);

  return text;
}

/* Returns the paths of the engines' plugin files that libpeas knows by @folder and @module. It does
 * not tell which file it read. */
GStrv
coheriq_plugin_files_of_module (const char *folder, const char *module)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  g_auto (GStrv) entries = coheriq_list_folder (folder);

  for (gsize i = 0; entries[i] != NULL; i++)
    {
      g_autofree char *path = g_build_filename (folder, entries[i], NULL);
      g_autofree char *stated = g_str_has_suffix (path, SUFFIX) ? peek_key (path, "Module") : NULL;
      g_autofree char *engine =
          g_strcmp0 (stated, module) == 0 ? peek_key (path, "X-Coheriq-Engine") : NULL;

      if (engine != NULL)
        g_strv_builder_add (paths, path);
    }

  return g_strv_builder_end (paths);
}

/* Returns the domain that the plugin file at @path states, if it does. */
char *
coheriq_plugin_file_get_domain (const char *path)
{
  return peek_key (path, "X-Coheriq-Domain");
}

/* Tells whether a hosted plugin file states @domain, or states none and lies where one of that
 * domain's would: in its folder, or one level below. */
gboolean
coheriq_plugin_file_is_for (const char *path, const char *domain)
{
  g_autofree char *stated = coheriq_plugin_file_get_domain (path);
  g_autofree char *file_name = coheriq_name_to_file_name (domain);
  g_autofree char *ending = g_strconcat ("/", file_name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *above = g_path_get_dirname (folder);

  if (stated != NULL)
    return g_str_equal (stated, domain);

  return g_str_has_suffix (folder, ending) || g_str_has_suffix (above, ending);
}

static void
scan_hosted_files (const char *domain, const CoheriqVersions *domain_versions, GPtrArray *infos)
{
  g_auto (GStrv) paths = coheriq_search_path_get_hosted_files ();

  for (gsize i = 0; paths[i] != NULL; i++)
    if (coheriq_plugin_file_is_for (paths[i], domain))
      g_ptr_array_add (infos, coheriq_plugin_file_read (paths[i], domain, domain_versions));
}

/* A host may search the same folders as we do. Of two entries for one file, of which one is among
 * the hosted ones from @start to @end, this keeps the earlier. */
static void
drop_repeated_files (GPtrArray *infos, guint start, guint end)
{
  for (guint later = infos->len; start < end && later-- > start;)
    for (guint earlier = later < end ? 0 : start; earlier < MIN (later, end); earlier++)
      if (coheriq_is_same_file (((CoheriqEngineInfo *) infos->pdata[earlier])->origin,
                                ((CoheriqEngineInfo *) infos->pdata[later])->origin))
        {
          g_ptr_array_remove_index (infos, later);
          break;
        }
}

/* As with libpeas, a plugin may have a folder of its own. */
static void
scan_root (const char *root,
           const char *domain,
           const CoheriqVersions *domain_versions,
           GPtrArray *infos)
{
  g_autofree char *file_name = coheriq_name_to_file_name (domain);
  g_autofree char *folder = g_build_filename (root, file_name, NULL);
  g_autoptr (GPtrArray) subfolders = g_ptr_array_new_with_free_func (g_free);

  scan_folder (folder, domain, domain_versions, infos, subfolders);
  for (guint i = 0; i < subfolders->len; i++)
    scan_folder (subfolders->pdata[i], domain, domain_versions, infos, NULL);
}

/* Fills @infos, which is empty, with every plugin file of @domain, in order of precedence. */
void
coheriq_plugin_files_scan (const char *domain,
                           const CoheriqVersions *domain_versions,
                           GPtrArray *infos)
{
  guint n_before_hosted;
  g_auto (GStrv) roots = coheriq_get_search_path (&n_before_hosted);
  guint hosted_start;
  guint hosted_end;

  for (guint i = 0; i < n_before_hosted; i++)
    scan_root (roots[i], domain, domain_versions, infos);

  hosted_start = infos->len;
  scan_hosted_files (domain, domain_versions, infos);
  hosted_end = infos->len;

  for (guint i = n_before_hosted; roots[i] != NULL; i++)
    scan_root (roots[i], domain, domain_versions, infos);

  drop_repeated_files (infos, hosted_start, hosted_end);
}
