/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-activation.h"
#include "coheriq-names-private.h"
#include "coheriq-registry-private.h"
#include "coheriq-types-private.h"

#include <glib/gi18n-lib.h>

/* All guarded by the lock. */
static GHashTable *domains;
static GHashTable *engines_by_type;
static GHashTable *refused_types;
static GSList *withdrawn;

static void
lock_registry (void)
{
  coheriq_lock ();

  if (domains == NULL)
    {
      domains = g_hash_table_new (g_str_hash, g_str_equal);
      engines_by_type = g_hash_table_new (NULL, NULL);
      refused_types = g_hash_table_new (NULL, NULL);
    }
}

static void
candidate_free (gpointer data)
{
  CoheriqCandidate *candidate = data;

  g_free (candidate->name);
  g_free (candidate);
}

CoheriqDomainRecord *
coheriq_registry_reserve_domain (const char *name, GError **error)
{
  CoheriqDomainRecord *domain = NULL;

  if (!coheriq_name_check_unreserved (name, COHERIQ_ERROR_DOMAIN, error))
    return NULL;

  lock_registry ();
  if (!g_hash_table_contains (domains, name))
    {
      domain = g_new0 (CoheriqDomainRecord, 1);
      domain->name = g_strdup (name);
      domain->candidates = g_ptr_array_new_with_free_func (candidate_free);
      domain->candidates_by_name = g_hash_table_new (g_str_hash, g_str_equal);
      g_hash_table_insert (domains, domain->name, domain);
    }
  coheriq_unlock ();

  if (domain == NULL)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("There is already a domain called “%s”"), name);

  return domain;
}

/* Publishes @domain, whose type is set, together with its reference. */
void
coheriq_registry_publish_domain (CoheriqDomainRecord *domain)
{
  CoheriqEngineRecord *reference = coheriq_engine_record_new (domain, COHERIQ_REFERENCE);

  reference->type = domain->type;
  reference->info = coheriq_engine_info_new (COHERIQ_REFERENCE, NULL, NULL, NULL);
  reference->lineage = g_ptr_array_new ();
  g_ptr_array_add (reference->lineage, reference);

  domain->reference = reference;
  domain->engines = g_hash_table_new (g_str_hash, g_str_equal);
  domain->compositions = g_hash_table_new (g_str_hash, g_str_equal);
  domain->load_gates = g_hash_table_new (g_str_hash, g_str_equal);

  lock_registry ();
  g_hash_table_insert (domain->engines, reference->name, reference);
  g_hash_table_insert (engines_by_type, GSIZE_TO_POINTER (reference->type), reference);
  reference->is_published = TRUE;
  domain->is_published = TRUE;
  coheriq_unlock ();
}

/* Frees @domain, which was never published, and its name with it. */
void
coheriq_registry_release_domain (CoheriqDomainRecord *domain)
{
  lock_registry ();
  g_hash_table_remove (domains, domain->name);
  coheriq_unlock ();

  g_hash_table_unref (domain->candidates_by_name);
  g_ptr_array_unref (domain->candidates);
  g_free (domain->name);
  g_free (domain->variable);
  coheriq_versions_clear (&domain->versions);
  g_free (domain);
}

/* Tells whether @name is taken, even by a domain that is still being built. */
gboolean
coheriq_registry_has_domain (const char *name)
{
  gboolean found;

  lock_registry ();
  found = g_hash_table_contains (domains, name);
  coheriq_unlock ();

  return found;
}

CoheriqDomainRecord *
coheriq_registry_lookup_domain (const char *name)
{
  CoheriqDomainRecord *domain;

  lock_registry ();
  domain = g_hash_table_lookup (domains, name);
  if (domain != NULL && !domain->is_published)
    domain = NULL;
  coheriq_unlock ();

  return domain;
}

/* A type function cannot fail, so the @reason that its domain was refused waits for its users. */
void
coheriq_registry_refuse_type (GType type, GError *reason)
{
  lock_registry ();
  g_hash_table_insert (refused_types, GSIZE_TO_POINTER (type), reason);
  coheriq_unlock ();
}

CoheriqDomainRecord *
coheriq_registry_get_typed_domain (GType type, GError **error)
{
  const CoheriqEngineRecord *engine = coheriq_registry_lookup_type (type);
  const GError *reason;

  if (engine != NULL && engine == engine->domain->reference)
    return engine->domain;

  lock_registry ();
  reason = g_hash_table_lookup (refused_types, GSIZE_TO_POINTER (type));
  coheriq_unlock ();

  if (reason != NULL)
    g_propagate_error (error, g_error_copy (reason));
  else
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("%s is not the type of a materialized domain"), g_type_name (type));

  return NULL;
}

/* Adds to the set @names a copy of each domain's name. */
void
coheriq_registry_add_domain_names (GHashTable *names)
{
  GHashTableIter iter;
  gpointer name;

  lock_registry ();
  g_hash_table_iter_init (&iter, domains);
  while (g_hash_table_iter_next (&iter, &name, NULL))
    g_hash_table_add (names, g_strdup (name));
  coheriq_unlock ();
}

CoheriqEngineRecord *
coheriq_engine_record_new (CoheriqDomainRecord *domain, const char *name)
{
  CoheriqEngineRecord *engine = g_new0 (CoheriqEngineRecord, 1);

  engine->domain = domain;
  engine->name = g_strdup (name);
  engine->declared = g_hash_table_new (NULL, NULL);

  return engine;
}

static gboolean
take_name (CoheriqEngineRecord *engine, gboolean publish, GError **error)
{
  CoheriqEngineRecord *holder;

  lock_registry ();
  holder = g_hash_table_lookup (engine->domain->engines, engine->name);
  if (holder == NULL || holder == engine)
    {
      holder = engine;
      g_hash_table_insert (engine->domain->engines, engine->name, engine);
      engine->is_published = publish;
      if (publish)
        g_hash_table_insert (engines_by_type, GSIZE_TO_POINTER (engine->type), engine);
    }
  coheriq_unlock ();

  if (holder != engine)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE,
                 _ ("Domain “%s” already has an engine called “%s”"), engine->domain->name,
                 engine->name);

  return holder == engine;
}

gboolean
coheriq_registry_reserve_engine (CoheriqEngineRecord *engine, GError **error)
{
  return coheriq_name_check_unreserved (engine->name, COHERIQ_ERROR_ENGINE, error) &&
         take_name (engine, FALSE, error);
}

/* Fails only if the reservation was withdrawn, and another engine took the name. */
gboolean
coheriq_registry_publish_engine (CoheriqEngineRecord *engine, GError **error)
{
  return take_name (engine, TRUE, error);
}

void
coheriq_hook_clear (CoheriqHook *hook)
{
  if (hook->destroy != NULL)
    hook->destroy (hook->data);

  *hook = (CoheriqHook){ 0 };
}

/* Frees @engine, which was never published, and its name with it. */
void
coheriq_registry_release_engine (CoheriqEngineRecord *engine)
{
  lock_registry ();
  if (g_hash_table_lookup (engine->domain->engines, engine->name) == engine)
    g_hash_table_remove (engine->domain->engines, engine->name);
  coheriq_unlock ();

  for (guint i = 0; i < COHERIQ_N_STAGES; i++)
    coheriq_hook_clear (&engine->hooks[i]);

  g_clear_pointer (&engine->lineage, g_ptr_array_unref);
  g_clear_object (&engine->info);
  g_hash_table_unref (engine->declared);
  g_free (engine->name);
  g_free (engine);
}

/* Frees the name that a failed load took, so that the load can be tried again. */
void
coheriq_registry_withdraw_engine (CoheriqDomainRecord *domain, const char *name)
{
  CoheriqEngineRecord *engine;

  lock_registry ();
  engine = g_hash_table_lookup (domain->engines, name);
  g_hash_table_remove (domain->engines, name);
  if (engine != NULL && engine->is_published)
    {
      g_hash_table_remove (engines_by_type, GSIZE_TO_POINTER (engine->type));
      /* Another thread may have seen it. */
      withdrawn = g_slist_prepend (withdrawn, engine);
    }
  coheriq_unlock ();
}

/* Tells whether @name is taken, even by an engine that is still being built. */
gboolean
coheriq_registry_has_engine (CoheriqDomainRecord *domain, const char *name)
{
  gboolean found;

  lock_registry ();
  found = g_hash_table_contains (domain->engines, name);
  coheriq_unlock ();

  return found;
}

const CoheriqEngineRecord *
coheriq_registry_lookup_engine (CoheriqDomainRecord *domain, const char *name)
{
  const CoheriqEngineRecord *engine;

  lock_registry ();
  engine = g_hash_table_lookup (domain->engines, name);
  if (engine != NULL && !engine->is_published)
    engine = NULL;
  coheriq_unlock ();

  return engine;
}

/* Returns the engine, or reference, whose type is exactly @type. */
const CoheriqEngineRecord *
coheriq_registry_lookup_type (GType type)
{
  const CoheriqEngineRecord *engine;

  lock_registry ();
  engine = g_hash_table_lookup (engines_by_type, GSIZE_TO_POINTER (type));
  coheriq_unlock ();

  return engine;
}

/* Returns the general `trace`. It is not among the domain's engines and overrides nothing: it only
 * marks the place in a lineage where calls are counted. */
const CoheriqEngineRecord *
coheriq_registry_get_trace_engine (CoheriqDomainRecord *domain)
{
  const CoheriqEngineRecord *trace;
  CoheriqEngineRecord *made;

  lock_registry ();
  trace = domain->trace;
  coheriq_unlock ();

  if (trace != NULL)
    return trace;

  made = coheriq_engine_record_new (domain, COHERIQ_TRACE_ENGINE);
  made->info = coheriq_engine_info_new (made->name, NULL, NULL,
                                        _ ("Reports the calls that reach it, and their time"));
  made->lineage = g_ptr_array_new ();
  g_ptr_array_add (made->lineage, made);
  g_ptr_array_add (made->lineage, domain->reference);
  coheriq_engine_record_derive_type (made, NULL);
  g_type_class_ref (made->type);

  lock_registry ();
  if (domain->trace == NULL)
    domain->trace = made;
  trace = domain->trace;
  coheriq_unlock ();

  if (trace != made)
    coheriq_registry_release_engine (made);

  return trace;
}

gboolean
coheriq_registry_is_trace_engine (const CoheriqEngineRecord *engine)
{
  gboolean is_trace;

  lock_registry ();
  is_trace = engine == engine->domain->trace;
  coheriq_unlock ();

  return is_trace;
}

/* Appends to @infos a reference to the description of each engine but the reference. */
void
coheriq_registry_add_engine_infos (CoheriqDomainRecord *domain, GPtrArray *infos)
{
  CoheriqEngineRecord *engine;
  GHashTableIter iter;

  lock_registry ();
  g_hash_table_iter_init (&iter, domain->engines);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &engine))
    if (engine->is_published && engine != domain->reference)
      g_ptr_array_add (infos, g_object_ref (engine->info));
  coheriq_unlock ();
}

/* Returns what @engine itself put in a slot, or NULL if it inherits it. Its class must exist. */
GCallback
coheriq_engine_record_get_own_slot (const CoheriqEngineRecord *engine, gsize class_offset)
{
  GCallback function = G_STRUCT_MEMBER (GCallback, g_type_class_peek (engine->type), class_offset);

  if (engine->parent != NULL &&
      function ==
          G_STRUCT_MEMBER (GCallback, g_type_class_peek (engine->parent->type), class_offset))
    return NULL;

  return function;
}

gboolean
coheriq_engine_record_overrides (const CoheriqEngineRecord *engine,
                                 const CoheriqCandidate *candidate)
{
  return engine->parent == NULL || g_hash_table_contains (engine->declared, candidate) ||
         (candidate->class_offset != 0 &&
          coheriq_engine_record_get_own_slot (engine, candidate->class_offset) != NULL);
}

/* Gives @engine, whose lineage is set, a type under its first base's, or as near as can be. */
void
coheriq_engine_record_derive_type (CoheriqEngineRecord *engine, GClassInitFunc class_init)
{
  const CoheriqEngineRecord *parent = engine->lineage->pdata[1];

  while (parent->parent != NULL && !coheriq_type_is_derivable (parent->type))
    parent = parent->parent;

  engine->parent = parent;
  engine->type = coheriq_type_derive (parent->type, engine->name, class_init);
}
