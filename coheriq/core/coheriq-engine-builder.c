/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-c3-private.h"
#include "coheriq-domain.h"
#include "coheriq-engine-builder.h"
#include "coheriq-engine-info-private.h"
#include "coheriq-engine-private.h"
#include "coheriq-limits-private.h"
#include "coheriq-loader-private.h"
#include "coheriq-names-private.h"
#include "coheriq-source-private.h"
#include "coheriq-versions-private.h"

#include <glib/gi18n-lib.h>

/**
 * CoheriqEngineBuilder:
 *
 * Defines an engine: its bases, its overrides and, if it has one, its class.
 *
 * An engine in C uses `COHERIQ_DEFINE_ENGINE()` instead, and a class in another language
 * [func@register_engine].
 *
 * A builder is for one thread at a time. It holds the engine's name from the start, and gives the
 * name back if it is dropped before it is materialized.
 *
 * Since: 1.0
 */
struct _CoheriqEngineBuilder
{
  GObject parent_instance;
  CoheriqEngineRecord *record;
  GPtrArray *base_names;
  GStrvBuilder *warnings;
  gboolean is_materialized;

  /* The engine's class: a given one, or one to derive with these functions. */
  GType given_type;
  void (*type_init) (GType type);
  GClassInitFunc class_init;
};

G_DEFINE_FINAL_TYPE (CoheriqEngineBuilder, coheriq_engine_builder, G_TYPE_OBJECT)

static void
coheriq_engine_builder_finalize (GObject *object)
{
  CoheriqEngineBuilder *self = COHERIQ_ENGINE_BUILDER (object);

  if (self->record != NULL && !self->is_materialized)
    coheriq_registry_release_engine (self->record);
  g_ptr_array_unref (self->base_names);
  g_strv_builder_unref (self->warnings);

  G_OBJECT_CLASS (coheriq_engine_builder_parent_class)->finalize (object);
}

static void
coheriq_engine_builder_class_init (CoheriqEngineBuilderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_engine_builder_finalize;
}

static void
coheriq_engine_builder_init (CoheriqEngineBuilder *self)
{
  self->base_names = g_ptr_array_new_with_free_func (g_free);
  self->warnings = g_strv_builder_new ();
  self->given_type = G_TYPE_NONE;
}

static inline gboolean
is_builder (CoheriqEngineBuilder *self)
{
  return COHERIQ_IS_ENGINE_BUILDER (self) && self->record != NULL;
}

/**
 * coheriq_engine_builder_new:
 * @domain: the name of a materialized domain, or of one that has a description file
 * @name: the engine's name, unique in the domain
 * @error: return location for an error
 *
 * Starts an engine.
 *
 * Returns: (transfer full): its builder
 *
 * Since: 1.0
 */
CoheriqEngineBuilder *
coheriq_engine_builder_new (const char *domain, const char *name, GError **error)
{
  g_auto (CoheriqSetup) setup = FALSE;
  g_autoptr (CoheriqEngineBuilder) self = NULL;
  g_autoptr (GError) cause = NULL;
  CoheriqDomainRecord *record;

  g_return_val_if_fail (domain != NULL, NULL);
  g_return_val_if_fail (name != NULL, NULL);

  if (!coheriq_setup_begin (&setup, error))
    return NULL;

  record = coheriq_load_domain (domain, &cause);
  if (record == NULL)
    {
      g_autofree char *shown = coheriq_name_for_display (name);

      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE, _ ("Cannot create engine “%s”: %s"),
                   shown, cause->message);
      return NULL;
    }

  self = g_object_new (COHERIQ_TYPE_ENGINE_BUILDER, NULL);
  self->record = coheriq_engine_record_new (record, name);

  return coheriq_registry_reserve_engine (self->record, error) ? g_steal_pointer (&self) : NULL;
}

static gboolean
check_still_building (CoheriqEngineBuilder *self, GError **error)
{
  if (self->is_materialized)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE,
                 _ ("Engine “%s” is already materialized"), self->record->name);

  return !self->is_materialized;
}

/**
 * coheriq_engine_builder_require_version:
 * @self: a builder
 * @versions: the minor versions of the domain that the engine was written for, such as `1.2` or
 *   `1.2;1.4-1.6`
 * @error: return location for an error
 *
 * Checks the domain's version.
 *
 * Returns: whether it accepts an engine for one of @versions
 *
 * Since: 1.0
 */
gboolean
coheriq_engine_builder_require_version (CoheriqEngineBuilder *self,
                                        const char *versions,
                                        GError **error)
{
  g_return_val_if_fail (is_builder (self), FALSE);
  g_return_val_if_fail (versions != NULL, FALSE);

  if (coheriq_versions_match (&self->record->domain->versions, versions, error))
    return TRUE;

  g_prefix_error (error, _ ("Engine “%s” does not suit domain “%s”: "), self->record->name,
                  self->record->domain->name);
  return FALSE;
}

/**
 * coheriq_engine_builder_add_base:
 * @self: a builder
 * @name: the name of another engine of the domain
 * @error: return location for an error
 *
 * Appends a base. It is looked for, and loaded, when the engine is materialized.
 *
 * Returns: whether it was appended
 *
 * Since: 1.0
 */
gboolean
coheriq_engine_builder_add_base (CoheriqEngineBuilder *self, const char *name, GError **error)
{
  g_return_val_if_fail (is_builder (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  if (!check_still_building (self, error) ||
      !coheriq_name_check (name, COHERIQ_ERROR_INHERITANCE, error))
    return FALSE;

  if (self->base_names->len == COHERIQ_MAX_BASES)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                   _ ("Engine “%s” has more bases than the limit of %d"), self->record->name,
                   COHERIQ_MAX_BASES);
      return FALSE;
    }

  g_ptr_array_add (self->base_names, g_strdup (name));
  return TRUE;
}

/**
 * coheriq_engine_builder_add_base_type:
 * @self: a builder
 * @type: the type of a materialized engine of the domain
 * @error: return location for an error
 *
 * Appends a base, given as an object.
 *
 * Returns: whether it was appended
 *
 * Since: 1.0
 */
gboolean
coheriq_engine_builder_add_base_type (CoheriqEngineBuilder *self, GType type, GError **error)
{
  const CoheriqEngineRecord *base = coheriq_registry_lookup_type (type);

  g_return_val_if_fail (is_builder (self), FALSE);

  if (base == NULL)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                 _ ("A base of engine “%s” is not a materialized engine"), self->record->name);
  else if (base->domain != self->record->domain)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                 _ ("Engine “%s” of domain “%s” cannot have the base “%s”, of domain “%s”"),
                 self->record->name, self->record->domain->name, base->name, base->domain->name);
  else
    return coheriq_engine_builder_add_base (self, base->name, error);

  return FALSE;
}

static CoheriqCandidate *
find_candidate (const CoheriqEngineRecord *engine, const char *name, GError **error)
{
  const CoheriqDomainRecord *domain = engine->domain;
  CoheriqCandidate *candidate = g_hash_table_lookup (domain->candidates_by_name, name);

  if (candidate == NULL)
    {
      g_auto (GStrv) known = coheriq_names_sort (domain->candidates_by_name, NULL);
      g_autofree char *shown = coheriq_name_for_display (name);
      g_autofree char *offer = coheriq_names_offer ((const char *const *) known, shown);

      g_set_error (
          error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE,
          _ ("Engine “%s” overrides “%s”, which is no candidate of domain “%s”. Candidates: %s"),
          engine->name, shown, domain->name, offer);
    }

  return candidate;
}

/**
 * coheriq_engine_builder_add_override:
 * @self: a builder
 * @candidate: the name of one of the domain's candidates
 * @error: return location for an error
 *
 * Declares that the engine overrides @candidate. Doing so twice is an error.
 *
 * Returns: whether it was declared
 *
 * Since: 1.0
 */
gboolean
coheriq_engine_builder_add_override (CoheriqEngineBuilder *self,
                                     const char *candidate,
                                     GError **error)
{
  CoheriqCandidate *found;

  g_return_val_if_fail (is_builder (self), FALSE);
  g_return_val_if_fail (candidate != NULL, FALSE);

  if (!check_still_building (self, error))
    return FALSE;

  found = find_candidate (self->record, candidate, error);
  if (found == NULL)
    return FALSE;

  if (!g_hash_table_add (self->record->declared, found))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE,
                   _ ("Engine “%s” already overrides “%s”"), self->record->name, candidate);
      return FALSE;
    }

  return TRUE;
}

/**
 * coheriq_engine_builder_add_warning:
 * @self: a builder that is not materialized
 * @message: what is amiss with the engine, for people
 *
 * Records a warning for [method@EngineInfo.get_warnings], which `coheriq inspect` shows. Nothing is
 * logged: a binding warns in its own language's way.
 *
 * Since: 1.1
 */
void
coheriq_engine_builder_add_warning (CoheriqEngineBuilder *self, const char *message)
{
  g_return_if_fail (is_builder (self) && !self->is_materialized);
  g_return_if_fail (message != NULL);

  g_strv_builder_add (self->warnings, message);
}

/**
 * coheriq_engine_builder_set_hook:
 * @self: a builder that is not materialized
 * @stage: a step of activation
 * @hook: (scope notified) (closure user_data) (destroy destroy): the function that does it
 * @user_data: data for @hook
 * @destroy: (nullable): frees @user_data
 *
 * Sets a function to call in place of one of the virtual functions of [class@Engine].
 *
 * Since: 1.0
 */
void
coheriq_engine_builder_set_hook (CoheriqEngineBuilder *self,
                                 CoheriqStage stage,
                                 CoheriqEngineHook hook,
                                 gpointer user_data,
                                 GDestroyNotify destroy)
{
  g_return_if_fail (is_builder (self) && !self->is_materialized);
  g_return_if_fail (stage < COHERIQ_N_STAGES);

  coheriq_hook_clear (&self->record->hooks[stage]);
  self->record->hooks[stage] = (CoheriqHook){ hook, user_data, destroy };
}

/**
 * coheriq_engine_builder_set_engine_type:
 * @self: a builder that is not materialized
 * @type: a subclass of the domain's type, or `G_TYPE_NONE`
 *
 * Gives the engine a class, whose virtual functions are its overrides. If the class derives from
 * another engine's, that engine is its first base. Without a class, the engine gets an empty one.
 *
 * Since: 1.0
 */
void
coheriq_engine_builder_set_engine_type (CoheriqEngineBuilder *self, GType type)
{
  g_return_if_fail (is_builder (self) && !self->is_materialized);

  self->given_type = type != G_TYPE_INVALID ? type : G_TYPE_NONE;
}

/**
 * coheriq_engine_builder_get_engine_type:
 * @self: a builder
 *
 * Gets the type of the engine's instances.
 *
 * Returns: the type, or `G_TYPE_NONE` until the engine is materialized
 *
 * Since: 1.0
 */
GType
coheriq_engine_builder_get_engine_type (CoheriqEngineBuilder *self)
{
  g_return_val_if_fail (is_builder (self), G_TYPE_NONE);

  return self->is_materialized ? self->record->type : G_TYPE_NONE;
}

static gboolean
adopt_given_type (CoheriqEngineBuilder *self, GError **error)
{
  CoheriqEngineRecord *engine = self->record;
  GType type = self->given_type;

  if (!g_type_is_a (type, engine->domain->type) || G_TYPE_IS_ABSTRACT (type))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE,
                   _ ("The type %s of engine “%s” is not a concrete subclass of %s"),
                   g_type_name (type), engine->name, g_type_name (engine->domain->type));
      return FALSE;
    }

  if (coheriq_registry_lookup_type (type) != NULL)
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_ENGINE,
                   _ ("The type %s of engine “%s” is already that of another engine"),
                   g_type_name (type), engine->name);
      return FALSE;
    }

  engine->type = type;
  for (engine->parent = NULL; engine->parent == NULL;)
    {
      type = g_type_parent (type);
      engine->parent = coheriq_registry_lookup_type (type);
    }

  return TRUE;
}

/* The code and the plugin file may each list the bases. If both do, they must agree. */
static GStrv
settle_base_names (CoheriqEngineBuilder *self, CoheriqEngineInfo *info, GError **error)
{
  const CoheriqEngineRecord *engine = self->record;
  const char *const *in_file = coheriq_engine_info_get_bases (info);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gboolean extends_engine =
      self->given_type != G_TYPE_NONE && engine->parent != engine->domain->reference;
  g_auto (GStrv) names = NULL;

  for (guint i = 0; i < self->base_names->len; i++)
    g_strv_builder_add (builder, self->base_names->pdata[i]);

  if (self->base_names->len == 0 && in_file[0] != NULL)
    g_strv_builder_addv (builder, (const char **) in_file);
  else if (self->base_names->len == 0 && extends_engine)
    g_strv_builder_add (builder, engine->parent->name);

  names = g_strv_builder_end (builder);

  if (in_file[0] != NULL && !g_strv_equal (in_file, (const char *const *) names))
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                 _ ("The code of engine “%s” and its X-Coheriq-Bases key list different bases"),
                 engine->name);
  else if (extends_engine && !g_str_equal (names[0], engine->parent->name))
    g_set_error (
        error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
        _ ("The class of engine “%s” derives from that of “%s”, which must then be its first base"),
        engine->name, engine->parent->name);
  else
    return g_steal_pointer (&names);

  return NULL;
}

static gboolean
apply_class_overrides (CoheriqEngineRecord *engine, GError **error)
{
  const char *const *names;

  /* Kept for good: overrides are found by comparing classes. */
  g_type_class_ref (engine->type);

  for (names = coheriq_engine_type_get_declared_overrides (engine->type);
       names != NULL && *names != NULL; names++)
    {
      CoheriqCandidate *candidate = find_candidate (engine, *names, error);

      if (candidate == NULL)
        return FALSE;
      g_hash_table_add (engine->declared, candidate);
    }

  return TRUE;
}

/* The binding keeps the functions of named candidates, and a C plugin cannot give it one. */
static void
warn_of_empty_overrides (CoheriqEngineBuilder *self)
{
  const CoheriqEngineRecord *engine = self->record;
  const GPtrArray *candidates = engine->domain->candidates;

  for (guint i = 0; i < candidates->len; i++)
    {
      const CoheriqCandidate *candidate = candidates->pdata[i];
      g_autofree char *message = NULL;

      if (candidate->class_offset != 0 || !g_hash_table_contains (engine->declared, candidate))
        continue;

      message = g_strdup_printf (
          _ ("Engine “%s” is a C plugin and claims “%s”, which only code in the language of domain "
             "“%s” can override. Calling it will fail: write that override in the domain’s "
             "language"),
          engine->name, candidate->name, engine->domain->name);
      g_warning ("%s", message);
      g_strv_builder_add (self->warnings, message);
    }
}

/**
 * coheriq_engine_builder_materialize:
 * @self: a builder
 * @error: return location for an error
 *
 * Loads the engine's bases, works out its lineage, and makes it available to enable.
 *
 * Returns: whether the engine was materialized by this call
 *
 * Since: 1.0
 */
gboolean
coheriq_engine_builder_materialize (CoheriqEngineBuilder *self, GError **error)
{
  g_auto (CoheriqSetup) setup = FALSE;
  g_autoptr (CoheriqEngineInfo) info = NULL;
  g_autoptr (GPtrArray) bases = NULL;
  g_auto (GStrv) base_names = NULL;
  CoheriqEngineRecord *engine;

  g_return_val_if_fail (is_builder (self), FALSE);

  engine = self->record;
  if (!check_still_building (self, error) || !coheriq_setup_begin (&setup, error) ||
      (self->given_type != G_TYPE_NONE && !adopt_given_type (self, error)))
    return FALSE;

  info = coheriq_loader_describe (engine->domain, engine->name);
  base_names = settle_base_names (self, info, error);
  bases = base_names != NULL ? coheriq_load_bases (engine->domain, engine->name,
                                                   (const char *const *) base_names, error)
                             : NULL;
  if (bases == NULL)
    return FALSE;

  g_clear_pointer (&engine->lineage, g_ptr_array_unref);
  engine->lineage = coheriq_c3_linearize (engine, bases, error);
  if (engine->lineage == NULL)
    return FALSE;

  if (self->given_type == G_TYPE_NONE)
    {
      coheriq_engine_record_derive_type (engine, self->class_init);
      if (self->type_init != NULL)
        self->type_init (engine->type);
    }

  if (!apply_class_overrides (engine, error))
    return FALSE;

  if (info->library != NULL && coheriq_sources_claim_domain (engine->domain->name))
    warn_of_empty_overrides (self);

  info->warnings = g_strv_builder_end (self->warnings);
  g_strfreev (info->bases);
  info->bases = g_steal_pointer (&base_names);
  g_set_object (&engine->info, info);

  self->is_materialized = coheriq_registry_publish_engine (engine, error);
  return self->is_materialized;
}

static CoheriqEngineBuilder *
new_with_bases (const char *domain, const char *name, const char *const *bases, GError **error)
{
  g_autoptr (CoheriqEngineBuilder) self = coheriq_engine_builder_new (domain, name, error);

  for (; self != NULL && bases != NULL && *bases != NULL; bases++)
    if (!coheriq_engine_builder_add_base (self, *bases, error))
      return NULL;

  return g_steal_pointer (&self);
}

/**
 * coheriq_register_engine:
 * @domain: a domain's name
 * @name: the engine's name
 * @bases: (nullable) (array zero-terminated=1): the names of its bases, in order
 * @type: a subclass of the domain's type, or `G_TYPE_NONE` for a hybrid with no code
 * @error: return location for an error
 *
 * Builds and materializes an engine in one call. See [class@EngineBuilder].
 *
 * Returns: whether the engine was materialized
 *
 * Since: 1.0
 */
gboolean
coheriq_register_engine (
    const char *domain, const char *name, const char *const *bases, GType type, GError **error)
{
  g_autoptr (CoheriqEngineBuilder) self = new_with_bases (domain, name, bases, error);

  if (self == NULL)
    return FALSE;

  coheriq_engine_builder_set_engine_type (self, type);
  return coheriq_engine_builder_materialize (self, error);
}

/* Builds and materializes an engine whose type derives from its first base's. @type_init gets the
 * new type before its class exists, to add private data and interfaces. */
gboolean
coheriq_define_engine (GType domain_type,
                       const char *name,
                       const char *const *bases,
                       void (*type_init) (GType type),
                       GClassInitFunc class_init,
                       GError **error)
{
  const CoheriqDomainRecord *domain = coheriq_registry_get_typed_domain (domain_type, error);
  g_autoptr (CoheriqEngineBuilder) self =
      domain != NULL ? new_with_bases (domain->name, name, bases, error) : NULL;

  if (self == NULL)
    return FALSE;

  self->type_init = type_init;
  self->class_init = class_init;
  return coheriq_engine_builder_materialize (self, error);
}
