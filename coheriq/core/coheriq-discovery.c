/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Questions about what is installed. None of them loads an engine or settles a domain. */

#include "config.h"

#include "coheriq-description-private.h"
#include "coheriq-discovery.h"
#include "coheriq-loader-private.h"
#include "coheriq-names-private.h"
#include "coheriq-source-private.h"

#include <glib/gi18n-lib.h>

/**
 * coheriq_known_domains:
 *
 * Lists the domains that the process has defined, and those with a description file on the search
 * path.
 *
 * Returns: (transfer full): their names, sorted
 *
 * Since: 1.0
 */
GStrv
coheriq_known_domains (void)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  coheriq_registry_add_domain_names (names);
  coheriq_descriptions_add_names (names);

  return coheriq_names_sort (names, NULL);
}

static CoheriqCatalog *
scan (const char *name, GError **error)
{
  g_autoptr (CoheriqDescription) description = NULL;
  CoheriqDomainRecord *domain;

  if (coheriq_registry_has_domain (name))
    {
      domain = coheriq_load_domain (name, error);
      return domain != NULL ? coheriq_catalog_new (name, domain->version, domain) : NULL;
    }

  description = coheriq_description_find (name, error);
  if (description == NULL)
    return NULL;

  /* Loading this domain would bring in Python's source, so its engines are installed too. If that
   * fails, the plugin files are still worth listing. */
  if (description->python_module != NULL)
    coheriq_source_for_loader ("python3", NULL);

  return coheriq_catalog_new (name, description->version, NULL);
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
  GListStore *store;

  g_return_val_if_fail (domain != NULL, NULL);

  catalog = scan (domain, error);
  if (catalog == NULL)
    return NULL;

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
