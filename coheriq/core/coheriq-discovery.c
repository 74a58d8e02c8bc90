/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Questions about what is installed. None of them loads an engine or settles a domain. */

#include "config.h"

#include "coheriq-description-private.h"
#include "coheriq-discovery.h"
#include "coheriq-engine-info-private.h"
#include "coheriq-loader-private.h"
#include "coheriq-names-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-plugin-file-private.h"
#include "coheriq-search-path-private.h"
#include "coheriq-source-private.h"

#include <glib/gi18n-lib.h>

/**
 * coheriq_known_domains:
 *
 * Lists the domains that the process has defined, those with a description file on the search path,
 * and those for which a [class@Source] has engines.
 *
 * Returns: (transfer full): their names, sorted
 *
 * Since: 1.0
 */
GStrv
coheriq_known_domains (void)
{
  return coheriq_list_domain_names ();
}

static gboolean
is_known_to_a_source (const char *domain)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  coheriq_sources_add_domain_names (names);

  return g_hash_table_contains (names, domain);
}

static CoheriqCatalog *
scan (const char *name, GError **error)
{
  g_auto (CoheriqSetup) setup = FALSE;
  g_autoptr (CoheriqDescription) description = NULL;
  g_autoptr (GError) cause = NULL;
  CoheriqDomainRecord *domain;

  if (!coheriq_setup_begin (&setup, error))
    return NULL;

  if (coheriq_registry_has_domain (name))
    {
      domain = coheriq_load_domain (name, error);
      return domain != NULL ? coheriq_catalog_new (name, &domain->versions, domain) : NULL;
    }

  description = coheriq_description_find (name, &cause);
  if (g_error_matches (cause, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN_NOT_FOUND) &&
      is_known_to_a_source (name))
    return coheriq_catalog_new (name, NULL, NULL);

  if (description == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return NULL;
    }

  /* Loading this domain would bring in Python's source, so its engines are installed too. If that
   * fails, the plugin files are still worth listing. */
  if (description->python_module != NULL)
    coheriq_source_for_loader ("python3", NULL);

  return coheriq_catalog_new (name, &description->versions, NULL);
}

/**
 * coheriq_available_engines:
 * @domain: a domain's name
 * @error: return location for an error
 *
 * Lists the engines that are installed for a domain and have no known problem. Whether one can run
 * on this machine shows only when it is loaded.
 *
 * Returns: (transfer full): [const@REFERENCE], and then the other names, sorted
 *
 * Since: 1.0
 */
GStrv
coheriq_available_engines (const char *domain, GError **error)
{
  g_autoptr (CoheriqCatalog) catalog = NULL;

  g_return_val_if_fail (domain != NULL, NULL);

  catalog = scan (domain, error);
  return catalog != NULL ? coheriq_catalog_get_usable_names (catalog) : NULL;
}

/**
 * coheriq_list_engines:
 * @domain: a domain's name
 * @error: return location for an error
 *
 * Describes a domain's engines in the order of [func@available_engines], and among them the plugins
 * that are broken or shadowed. The list is a snapshot.
 *
 * Returns: (transfer full): a list of [class@EngineInfo]
 *
 * Since: 1.0
 */
GListModel *
coheriq_list_engines (const char *domain, GError **error)
{
  g_autoptr (CoheriqCatalog) catalog = NULL;
  g_autoptr (CoheriqDescription) description = NULL;
  CoheriqEngineInfo *reference;
  GListStore *store;

  g_return_val_if_fail (domain != NULL, NULL);

  catalog = scan (domain, error);
  if (catalog == NULL)
    return NULL;

  /* The catalog made its own entry for the reference, so no other thread has it. */
  reference = catalog->infos->pdata[0];
  description = coheriq_description_peek (domain);
  if (description != NULL)
    reference->domain_keys = g_steal_pointer (&description->keys);

  store = g_list_store_new (COHERIQ_TYPE_ENGINE_INFO);
  g_list_store_splice (store, 0, 0, catalog->infos->pdata, catalog->infos->len);

  return G_LIST_MODEL (store);
}

/**
 * coheriq_get_engine_variable:
 * @domain: a domain's name
 * @error: return location for an error, also if the domain reads no variable
 *
 * Gets the name of the environment variable that picks the domain's engine. This loads the domain.
 *
 * Returns: (transfer full): the variable's name
 *
 * Since: 1.0
 */
char *
coheriq_get_engine_variable (const char *domain, GError **error)
{
  CoheriqDomainRecord *record;

  g_return_val_if_fail (domain != NULL, NULL);

  record = coheriq_load_domain (domain, error);
  if (record == NULL)
    return NULL;

  if (record->variable == NULL)
    g_set_error (
        error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
        _ ("Domain “%s” reads no environment variable; only a call can enable its engines"),
        domain);

  return g_strdup (record->variable);
}

static gboolean
has_python_description (void)
{
  g_auto (GStrv) names = coheriq_list_domain_names ();

  for (gsize i = 0; names[i] != NULL; i++)
    {
      g_autoptr (CoheriqDescription) description = coheriq_description_peek (names[i]);

      if (description != NULL && description->python_module != NULL)
        return TRUE;
    }

  return FALSE;
}

/**
 * coheriq_adopt_in_environ:
 * @envp: (array zero-terminated=1) (element-type filename) (transfer full): an environment
 * @domains: (array zero-terminated=1) (nullable): names of loaded domains, or %NULL for every
 *   installed one
 *
 * Prepares the environment of a command, so that each of its processes adopts the libraries of
 * @domains when it imports them. A domain *adopts* a library that knows nothing of Coheriq by
 * putting candidates in place of its functions. Other domains are ignored.
 *
 * This chooses no engine: each domain follows its variable. With %NULL, it may start Python.
 *
 * Returns: (array zero-terminated=1) (element-type filename) (transfer full): the environment
 *
 * Since: 1.1
 */
GStrv
coheriq_adopt_in_environ (GStrv envp, const char *const *domains)
{
  g_return_val_if_fail (envp != NULL, NULL);

  /* Where Python cannot start, no domain of its can be loaded either. */
  if (domains == NULL && has_python_description ())
    coheriq_source_for_loader ("python3", NULL);

  return coheriq_sources_adopt_in_environ (envp, domains);
}

/**
 * coheriq_add_search_path:
 * @folder: (type filename): a folder that holds one folder for each domain
 *
 * Adds a folder to the search path, for the life of the process. It comes after the entries of
 * `COHERIQ_PLUGIN_PATH` and the folders added earlier, and before the user's folder. A relative
 * path is taken from the current folder, now.
 *
 * The helper processes that verify and time engines search it too. Other children do not.
 *
 * Since: 1.1
 */
void
coheriq_add_search_path (const char *folder)
{
  g_return_if_fail (folder != NULL && *folder != '\0');

  coheriq_search_path_add_folder (folder);
}

/**
 * coheriq_check_name:
 * @name: any bytes
 * @error: return location for the reason
 *
 * Checks that a domain or an engine could have @name. It may be taken all the same.
 *
 * Returns: whether it could
 *
 * Since: 1.1
 */
gboolean
coheriq_check_name (const char *name, GError **error)
{
  g_return_val_if_fail (name != NULL, FALSE);

  return coheriq_name_check_unreserved (name, COHERIQ_ERROR_DOMAIN, error);
}

/**
 * coheriq_get_folder_name:
 * @domain: a domain's name
 *
 * Gets the name of a domain's folder on the search path. Its description has the same name,
 * followed by `.domain`.
 *
 * Returns: (transfer full): @domain, with `/`, `%` and a leading `.` escaped as in a URI
 *
 * Since: 1.1
 */
char *
coheriq_get_folder_name (const char *domain)
{
  g_return_val_if_fail (domain != NULL, NULL);

  return coheriq_name_to_file_name (domain);
}

/**
 * coheriq_get_cache_folder:
 *
 * Gets the folder in which Coheriq and its engines keep what they can work out again, such as
 * measurements and plans: `coheriq` in the user's cache folder. It is not created.
 *
 * Returns: (transfer full) (nullable) (type filename): an absolute path, or %NULL in a setuid
 * program or if the user has no home
 *
 * Since: 1.1
 */
char *
coheriq_get_cache_folder (void)
{
  /* GLib would fall back on the password file, and write where a service was given no home. */
  if (coheriq_getenv ("XDG_CACHE_HOME") == NULL && coheriq_getenv ("HOME") == NULL)
    return NULL;

  return coheriq_build_user_folder (g_get_user_cache_dir, ".cache", "coheriq");
}
