/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-engine-info-private.h"
#include "coheriq-error.h"
#include "coheriq-lock-private.h"
#include "coheriq-names-private.h"
#include "coheriq-registry-private.h"
#include "coheriq-source-private.h"
#include "coheriq-source-python-private.h"

#include <glib/gi18n-lib.h>

/**
 * CoheriqSource:
 *
 * A further source of engines, beside the plugin files on the search path.
 *
 * A language binding adds one to offer the engines that its own packaging knows, such as Python's
 * entry points, and to load modules written in its language. Such engines are listed, enabled and
 * used as bases like any other.
 *
 * Since: 1.0
 */

/**
 * CoheriqSourceClass::list_engines:
 * @self: a source
 * @domain: a domain's name
 * @engines: where to append a new [class@EngineInfo] for each engine
 *
 * Describes the engines that the source offers for @domain, without loading any.
 */

/**
 * CoheriqSourceClass::load_module:
 * @self: a source
 * @module: the module's name
 * @folder: (nullable): the folder of the plugin file or domain description that names the module,
 *   if one does. It is UTF-8, since PyGObject cannot pass a file name to a virtual function
 * @error: return location for an error
 *
 * Runs @module, which is expected to materialize an engine or a domain.
 *
 * Returns: whether the module ran to its end
 */

/**
 * CoheriqSourceClass::list_domains:
 * @self: a source
 *
 * Names the domains for which the source has engines, without loading anything. Their engines can
 * then be listed, even where the domain has no description and is not defined yet.
 *
 * Returns: (transfer full) (nullable) (array zero-terminated=1): the names
 *
 * Since: 1.1
 */

/**
 * CoheriqSourceClass::adopt_in_environ:
 * @self: a source
 * @envp: (array zero-terminated=1) (element-type filename) (transfer full): an environment
 * @domains: (array zero-terminated=1) (nullable): names of domains, or %NULL for all
 *
 * Does the source's part of [func@adopt_in_environ].
 *
 * Returns: (array zero-terminated=1) (element-type filename) (transfer full): the environment
 *
 * Since: 1.1
 */

typedef struct
{
  char *loader;
} CoheriqSourcePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (CoheriqSource, coheriq_source, G_TYPE_OBJECT)

/* Guarded by the lock. Sources stay for the life of the process. */
static GList *sources;
static GHashTable *claimed_domains;

static void
coheriq_source_class_init (CoheriqSourceClass *klass)
{
}

static void
coheriq_source_init (CoheriqSource *self)
{
}

/**
 * coheriq_add_source:
 * @source: a source
 * @loader: (nullable): the `Loader=` of the plugin files that @source loads, such as `python3`
 *
 * Adds a source of engines, for the life of the process. Its engines come after those of the
 * search path and of earlier sources.
 *
 * Since: 1.0
 */
void
coheriq_add_source (CoheriqSource *source, const char *loader)
{
  CoheriqSourcePrivate *priv = coheriq_source_get_instance_private (source);

  g_return_if_fail (COHERIQ_IS_SOURCE (source));

  g_object_ref (source);

  coheriq_lock ();
  g_free (priv->loader);
  priv->loader = g_strdup (loader);
  sources = g_list_append (sources, source);
  coheriq_unlock ();
}

/**
 * coheriq_source_claim_domain:
 * @self: a source
 * @domain: the name of a domain that was defined in the source's language
 *
 * Declares that only code in that language can implement the domain's named candidates. A C plugin
 * that says it overrides one then draws a warning.
 *
 * Since: 1.1
 */
void
coheriq_source_claim_domain (CoheriqSource *self, const char *domain)
{
  g_return_if_fail (COHERIQ_IS_SOURCE (self));
  g_return_if_fail (domain != NULL);

  coheriq_lock ();
  if (claimed_domains == NULL)
    claimed_domains = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_add (claimed_domains, g_strdup (domain));
  coheriq_unlock ();
}

gboolean
coheriq_sources_claim_domain (const char *domain)
{
  gboolean is_claimed;

  coheriq_lock ();
  is_claimed = claimed_domains != NULL && g_hash_table_contains (claimed_domains, domain);
  coheriq_unlock ();

  return is_claimed;
}

static GList *
copy_sources (void)
{
  GList *snapshot;

  coheriq_lock ();
  snapshot = g_list_copy (sources);
  coheriq_unlock ();

  return snapshot;
}

/* Adds to the set @names a copy of the name of each domain for which a source has engines. */
void
coheriq_sources_add_domain_names (GHashTable *names)
{
  g_autoptr (GList) snapshot = copy_sources ();

  for (GList *link = snapshot; link != NULL; link = link->next)
    {
      CoheriqSourceClass *klass = COHERIQ_SOURCE_GET_CLASS (link->data);
      g_auto (GStrv) domains =
          klass->list_domains != NULL ? klass->list_domains (link->data) : NULL;

      for (gsize i = 0; domains != NULL && domains[i] != NULL; i++)
        if (coheriq_name_check_unreserved (domains[i], COHERIQ_ERROR_DOMAIN, NULL))
          g_hash_table_add (names, g_strdup (domains[i]));
    }
}

/* Appends to @infos what each source offers for @domain. */
void
coheriq_sources_list_engines (const char *domain, GPtrArray *infos)
{
  g_autoptr (GList) snapshot = copy_sources ();

  for (GList *link = snapshot; link != NULL; link = link->next)
    {
      CoheriqSource *source = link->data;
      g_autoptr (GListStore) offered = NULL;

      if (COHERIQ_SOURCE_GET_CLASS (source)->list_engines == NULL)
        continue;

      offered = g_list_store_new (COHERIQ_TYPE_ENGINE_INFO);
      COHERIQ_SOURCE_GET_CLASS (source)->list_engines (source, domain, offered);

      for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (offered)); i++)
        {
          g_autoptr (CoheriqEngineInfo) theirs = g_list_model_get_item (G_LIST_MODEL (offered), i);
          CoheriqEngineInfo *ours;

          /* Change a copy, since the source may return the same object again. */
          ours = coheriq_engine_info_new (theirs->name, theirs->module, theirs->origin,
                                          theirs->description);
          ours->source = g_object_ref (source);
          g_ptr_array_add (infos, ours);
        }
    }
}

GStrv
coheriq_sources_adopt_in_environ (GStrv envp, const char *const *domains)
{
  g_autoptr (GList) snapshot = copy_sources ();

  for (GList *link = snapshot; link != NULL; link = link->next)
    if (COHERIQ_SOURCE_GET_CLASS (link->data)->adopt_in_environ != NULL)
      envp = COHERIQ_SOURCE_GET_CLASS (link->data)->adopt_in_environ (link->data, envp, domains);

  return envp;
}

static CoheriqSource *
find_source (const char *loader)
{
  CoheriqSource *found = NULL;

  coheriq_lock ();
  for (GList *link = sources; link != NULL && found == NULL; link = link->next)
    {
      CoheriqSourcePrivate *priv = coheriq_source_get_instance_private (link->data);

      if (g_strcmp0 (priv->loader, loader) == 0)
        found = link->data;
    }
  coheriq_unlock ();

  return found;
}

/* Returns the source that loads plugins with `Loader=@loader`. */
CoheriqSource *
coheriq_source_for_loader (const char *loader, GError **error)
{
  CoheriqSource *found = find_source (loader);

  if (found == NULL && g_str_equal (loader, "python3"))
    {
      if (!coheriq_source_import_python (error))
        return NULL;
      found = find_source (loader);
    }

  if (found == NULL)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                 _ ("There is no loader for “%s” modules"), loader);

  return found;
}

gboolean
coheriq_source_load_module (CoheriqSource *self,
                            const char *module,
                            const char *folder,
                            GError **error)
{
  CoheriqSourceClass *klass = COHERIQ_SOURCE_GET_CLASS (self);
  g_autoptr (GError) cause = NULL;

  if (folder != NULL && !g_utf8_validate (folder, -1, NULL))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("The name of its folder is not valid UTF-8"));
      return FALSE;
    }

  if (module != NULL && klass->load_module != NULL &&
      klass->load_module (self, module, folder, &cause))
    return TRUE;

  if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                 _ ("Its source failed to load it, and gave no reason"));

  return FALSE;
}

static void
retire_slot (CoheriqEngine *head, CoheriqEngine *retired, const CoheriqCandidate *candidate)
{
  g_autoptr (GList) entries = coheriq_engine_get_lineage (head);
  const CoheriqImplementation *winner;

  /* An entry that withdrew earlier copied the next implementation, which may be this one's. */
  for (GList *link = entries; link != NULL; link = link->next)
    {
      CoheriqImplementation *own = (CoheriqImplementation *) coheriq_engine_get_implementation (
          link->data, candidate->class_offset);

      if (own->engine == retired && own->next != NULL)
        *own = *own->next;
    }

  winner = coheriq_engine_get_implementation (head, candidate->class_offset);
  if (candidate->current != NULL && candidate->current->engine == retired)
    {
      __atomic_store_n (&candidate->current->engine, winner->engine, __ATOMIC_RELAXED);
      __atomic_store_n (&candidate->current->function, winner->function, __ATOMIC_RELEASE);
    }
}

/**
 * coheriq_retire_engine:
 * @domain: a domain's name
 * @engine: the name of an engine whose code is about to stop working
 *
 * For a language binding whose runtime shuts down before the process ends: makes calls of typed
 * candidates go to the next implementation instead of @engine's, so that exit handlers still get
 * right answers. No other thread may be using the domain.
 *
 * It does nothing unless @engine is in the active lineage.
 *
 * Since: 1.0
 */
void
coheriq_retire_engine (const char *domain, const char *engine)
{
  CoheriqDomainRecord *record;
  CoheriqEngine *head;
  CoheriqEngine *retired;

  g_return_if_fail (domain != NULL);
  g_return_if_fail (engine != NULL);

  record = coheriq_registry_lookup_domain (domain);
  head = record != NULL ? __atomic_load_n (&record->active, __ATOMIC_ACQUIRE) : NULL;
  retired = head != NULL ? coheriq_engine_get_base_by_name (head, engine) : NULL;
  if (retired == NULL)
    return;

  for (guint i = 0; i < record->candidates->len; i++)
    {
      const CoheriqCandidate *candidate = record->candidates->pdata[i];

      if (candidate->class_offset != 0)
        retire_slot (head, retired, candidate);
    }
}
