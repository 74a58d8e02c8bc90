/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Brings domains and engines into the registry, by name. */

#include "config.h"

#include "coheriq-c3-private.h"
#include "coheriq-description-private.h"
#include "coheriq-engine-info-private.h"
#include "coheriq-limits-private.h"
#include "coheriq-loader-private.h"
#include "coheriq-module-private.h"
#include "coheriq-names-private.h"
#include "coheriq-source-private.h"

#include <glib/gi18n-lib.h>

/* A load in progress on this thread. The code that it runs finds it here. */
typedef struct _Load
{
  struct _Load *outer;
  guint depth;
  CoheriqSearch *search;
  CoheriqEngineInfo *info;
  GError *reported;
} Load;

static _Thread_local Load *current_load;

CoheriqDomainRecord *
coheriq_load_domain (const char *name, GError **error)
{
  CoheriqDomainRecord *domain = coheriq_registry_lookup_domain (name);
  g_auto (CoheriqSetup) setup = FALSE;
  g_autoptr (CoheriqDescription) description = NULL;
  g_autoptr (GError) missing = NULL;

  if (domain != NULL)
    return domain;

  if (!coheriq_setup_begin (&setup, error))
    return NULL;

  /* If another thread is defining the domain, running its code again waits for that thread. */
  description = coheriq_description_find (name, &missing);
  if (description != NULL && !coheriq_description_load (description, error))
    return NULL;

  if (description == NULL && !coheriq_registry_has_domain (name))
    {
      g_propagate_error (error, g_steal_pointer (&missing));
      return NULL;
    }

  domain = coheriq_registry_lookup_domain (name);
  if (domain == NULL)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("Domain “%s” is not materialized yet"), name);

  return domain;
}

const CoheriqCatalog *
coheriq_search_get_catalog (CoheriqSearch *search)
{
  if (search->catalog == NULL)
    search->catalog =
        coheriq_catalog_new (search->domain->name, &search->domain->versions, search->domain);

  return search->catalog;
}

void
coheriq_search_clear (CoheriqSearch *search)
{
  g_clear_pointer (&search->catalog, coheriq_catalog_free);
}

static gboolean
has_own (CoheriqSearch *search, const char *name)
{
  return coheriq_registry_has_engine (search->domain, name) ||
         g_hash_table_contains (coheriq_search_get_catalog (search)->chosen, name);
}

/* Tells whether anything goes by @name, even something that cannot be loaded. */
gboolean
coheriq_search_has (CoheriqSearch *search, const char *name)
{
  return g_str_equal (name, COHERIQ_TRACE_ENGINE) || has_own (search, name);
}

/* Returns the engines called @names, loading them as needed, to be the bases of @engine. */
GPtrArray *
coheriq_load_bases (CoheriqDomainRecord *domain,
                    const char *engine,
                    const char *const *names,
                    GError **error)
{
  g_auto (CoheriqSearch) fresh = { .domain = domain };
  CoheriqSearch *search = current_load != NULL && current_load->search->domain == domain
                              ? current_load->search
                              : &fresh;
  g_autoptr (GPtrArray) bases = g_ptr_array_new ();

  for (; *names != NULL; names++)
    {
      g_autoptr (GError) cause = NULL;
      const CoheriqEngineRecord *base;

      if (g_str_equal (*names, engine))
        {
          g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                       _ ("Engine “%s” lists itself as a base, which is a cycle"), engine);
          return NULL;
        }

      if (!coheriq_search_has (search, *names))
        {
          g_autofree char *offer = coheriq_catalog_offer (search->catalog, *names);

          g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                       _ ("The base “%s” of engine “%s” is not installed. %s"), *names, engine,
                       offer);
          return NULL;
        }

      base = coheriq_search_load (search, *names, &cause);
      if (base == NULL)
        {
          /* A base that is still being built. */
          if (cause != NULL && cause->code == COHERIQ_ERROR_ENGINE)
            cause->code = COHERIQ_ERROR_INHERITANCE;
          g_propagate_error (error, g_steal_pointer (&cause));
          return NULL;
        }

      g_ptr_array_add (bases, (gpointer) base);
    }

  return g_steal_pointer (&bases);
}

/* Loads the plugins that libpeas's Depends= key names, by their modules. */
static gboolean
load_depends (Load *load, GError **error)
{
  const GPtrArray *infos = load->search->catalog->infos;

  for (GStrv module = load->info->depends; module != NULL && *module != NULL; module++)
    {
      const CoheriqEngineInfo *found = NULL;

      for (guint i = 0; i < infos->len && found == NULL; i++)
        {
          const CoheriqEngineInfo *info = infos->pdata[i];

          if (g_strcmp0 (info->peas_module, *module) == 0 || g_strcmp0 (info->module, *module) == 0)
            found = info;
        }

      if (found == NULL)
        {
          g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                       _ ("It depends on the module “%s”, which is not installed"), *module);
          return FALSE;
        }

      if (coheriq_search_load (load->search, found->name, error) == NULL)
        return FALSE;
    }

  return TRUE;
}

/* A hybrid is its @bases, so there is no code to run. */
static gboolean
publish_hybrid (Load *load, GPtrArray *bases, GError **error)
{
  CoheriqEngineRecord *hybrid = coheriq_engine_record_new (load->search->domain, load->info->name);

  hybrid->info = coheriq_engine_info_copy (load->info);
  if (coheriq_registry_reserve_engine (hybrid, error))
    hybrid->lineage = coheriq_c3_linearize (hybrid, bases, error);

  if (hybrid->lineage != NULL)
    {
      coheriq_engine_record_derive_type (hybrid, NULL);
      /* Kept for good: overrides are found by comparing classes. */
      g_type_class_ref (hybrid->type);

      if (coheriq_registry_publish_engine (hybrid, error))
        return TRUE;
    }

  coheriq_registry_release_engine (hybrid);
  return FALSE;
}

static gboolean
run_code (Load *load, GPtrArray *bases, GError **error)
{
  CoheriqEngineInfo *info = load->info;
  g_autofree char *folder = NULL;
  CoheriqSource *source;

  if (info->is_hybrid)
    return publish_hybrid (load, bases, error);

  if (info->library != NULL)
    return coheriq_module_load (info->library, info->module, error);

  if (info->source != NULL)
    return coheriq_source_load_module (info->source, info->module, NULL, error);

  folder = g_path_get_dirname (info->origin);
  source = coheriq_source_for_loader (info->loader, error);
  return source != NULL && coheriq_source_load_module (source, info->module, folder, error);
}

static const CoheriqEngineRecord *
run_load (Load *load, GError **error)
{
  CoheriqDomainRecord *domain = load->search->domain;
  CoheriqEngineInfo *info = load->info;
  g_autoptr (GPtrArray) bases = NULL;
  const CoheriqEngineRecord *engine;

  if (info->problem != NULL)
    {
      g_propagate_error (error, g_error_copy (info->problem));
      return NULL;
    }

  if (load->depth >= COHERIQ_MAX_LINEAGE)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                   _ ("Its lineage is longer than the limit of %d"), COHERIQ_MAX_LINEAGE);
      return NULL;
    }

  bases = coheriq_load_bases (domain, info->name, coheriq_engine_info_get_bases (info), error);
  if (bases == NULL || !load_depends (load, error))
    return NULL;

  /* It may share its module with one of those. */
  if (coheriq_registry_lookup_engine (domain, info->name) == NULL && !run_code (load, bases, error))
    return NULL;

  engine = coheriq_registry_lookup_engine (domain, info->name);
  if (engine != NULL)
    return engine;

  if (load->reported != NULL)
    g_propagate_error (error, g_steal_pointer (&load->reported));
  else if (coheriq_registry_has_engine (domain, info->name))
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                 _ ("Its module “%s” creates the engine, but does not materialize it"),
                 info->module);
  else
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                 _ ("Its module “%s” registers no engine of that name"), info->module);

  return NULL;
}

static void
set_load_error (const CoheriqEngineInfo *info, const GError *cause, GError **error)
{
  g_autofree char *origin = g_filename_display_name (info->origin != NULL ? info->origin : "?");
  g_autofree char *message = g_utf8_make_valid (cause->message, -1);
  int code = COHERIQ_ERROR_LOAD;

  if (g_error_matches (cause, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE) ||
      g_error_matches (cause, COHERIQ_ERROR, COHERIQ_ERROR_VERSION))
    code = cause->code;

  g_set_error (error, COHERIQ_ERROR, code, _ ("Engine “%s” (%s) failed to load: %s"), info->name,
               origin, message);
}

static const CoheriqEngineRecord *
load_from_catalog (CoheriqSearch *search, const char *name, GError **error)
{
  Load load = { .outer = current_load,
                .depth = current_load != NULL ? current_load->depth + 1 : 0,
                .search = search };
  gboolean was_reserved = coheriq_registry_has_engine (search->domain, name);
  g_autoptr (GError) cause = NULL;
  const CoheriqEngineRecord *engine;

  load.info = g_hash_table_lookup (coheriq_search_get_catalog (search)->chosen, name);
  if (load.info == NULL || (was_reserved && load.info->library != NULL))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE,
                   _ ("Engine “%s” is not materialized yet"), name);
      return NULL;
    }

  current_load = &load;
  engine = run_load (&load, &cause);
  current_load = load.outer;
  g_clear_error (&load.reported);

  if (engine == NULL)
    {
      g_assert (cause != NULL);
      if (!was_reserved)
        coheriq_registry_withdraw_engine (search->domain, name);
      set_load_error (load.info, cause, error);
    }

  return engine;
}

static CoheriqGate *
get_load_gate (CoheriqDomainRecord *domain, const char *name)
{
  CoheriqGate *gate;

  coheriq_lock ();
  gate = g_hash_table_lookup (domain->load_gates, name);
  if (gate == NULL)
    {
      gate = g_new0 (CoheriqGate, 1);
      g_hash_table_insert (domain->load_gates, g_strdup (name), gate);
    }
  coheriq_unlock ();

  return gate;
}

/* Returns the engine called @name, which the search has, loading it and its bases if need be. A
 * load that failed is tried afresh. */
const CoheriqEngineRecord *
coheriq_search_load (CoheriqSearch *search, const char *name, GError **error)
{
  const CoheriqEngineRecord *engine = coheriq_registry_lookup_engine (search->domain, name);
  CoheriqGate *gate;

  if (engine != NULL)
    return engine;

  if (g_str_equal (name, COHERIQ_TRACE_ENGINE) && !has_own (search, name))
    return coheriq_registry_get_trace_engine (search->domain);

  gate = get_load_gate (search->domain, name);
  if (!coheriq_gate_enter (gate))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                   _ ("Its bases form a cycle, through “%s”"), name);
      return NULL;
    }

  engine = coheriq_registry_lookup_engine (search->domain, name);
  if (engine == NULL)
    engine = load_from_catalog (search, name, error);

  coheriq_gate_leave (gate);

  return engine;
}

/* Returns a new description for an engine that is being materialized. If the module that this
 * thread is loading is that engine's, it carries what the catalog knows. */
CoheriqEngineInfo *
coheriq_loader_describe (CoheriqDomainRecord *domain, const char *name)
{
  const CoheriqEngineInfo *loading = NULL;
  const CoheriqEngineInfo *known = NULL;

  if (current_load != NULL && current_load->search->domain == domain)
    {
      loading = current_load->info;
      known = g_hash_table_lookup (current_load->search->catalog->chosen, name);
    }

  if (known == NULL || (known != loading && (known->problem != NULL || known->module == NULL ||
                                             g_strcmp0 (known->module, loading->module) != 0)))
    return coheriq_engine_info_new (name, NULL, NULL, NULL);

  return coheriq_engine_info_copy (known);
}

/**
 * coheriq_report_load_error:
 * @error: why the plugin cannot register its engine
 *
 * Tells whoever is loading a plugin why it failed, since a plugin's entry point returns nothing.
 * Outside a load, it logs a warning.
 *
 * Since: 1.0
 */
void
coheriq_report_load_error (const GError *error)
{
  g_return_if_fail (error != NULL);

  if (current_load == NULL)
    g_warning ("%s", error->message);
  else if (current_load->reported == NULL)
    current_load->reported = g_error_copy (error);
}
