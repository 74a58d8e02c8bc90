/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-domain-builder.h"
#include "coheriq-domain.h"
#include "coheriq-names-private.h"
#include "coheriq-registry-private.h"
#include "coheriq-types-private.h"
#include "coheriq-versions-private.h"

#include <glib/gi18n-lib.h>

/**
 * CoheriqDomainBuilder:
 *
 * Defines a domain at run time, with named candidates.
 *
 * Coheriq keeps the names, and [func@find_owner] says which engine owns each. The caller, usually a
 * language binding, keeps the callables.
 *
 * A builder is for one thread at a time. It holds the domain's name from the start, and gives the
 * name back if it is dropped before it is materialized.
 *
 * Since: 1.0
 */
struct _CoheriqDomainBuilder
{
  GObject parent_instance;
  CoheriqDomainRecord *record;
  gboolean is_materialized;
};

G_DEFINE_FINAL_TYPE (CoheriqDomainBuilder, coheriq_domain_builder, G_TYPE_OBJECT)

static void
coheriq_domain_builder_finalize (GObject *object)
{
  CoheriqDomainBuilder *self = COHERIQ_DOMAIN_BUILDER (object);

  if (self->record != NULL && !self->is_materialized)
    coheriq_registry_release_domain (self->record);

  G_OBJECT_CLASS (coheriq_domain_builder_parent_class)->finalize (object);
}

static void
coheriq_domain_builder_class_init (CoheriqDomainBuilderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_domain_builder_finalize;
}

static void
coheriq_domain_builder_init (CoheriqDomainBuilder *self)
{
}

static gboolean
check_prefix (const char *prefix, GError **error)
{
  g_autofree char *shown = NULL;

  if (coheriq_name_check (prefix, COHERIQ_ERROR_DOMAIN, NULL) && strchr (prefix, '=') == NULL)
    return TRUE;

  shown = coheriq_name_for_display (prefix);
  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
               _ ("“%s” cannot start the name of an environment variable"), shown);
  return FALSE;
}

/**
 * coheriq_domain_builder_new:
 * @name: the domain's name, unique in the process
 * @prefix: (nullable): if given, first use reads the variable `<prefix>_ENGINE`
 * @version: (nullable): the domain's version, such as `1.2` or `1.2.3`
 * @error: return location for an error
 *
 * Starts a domain.
 *
 * Returns: (transfer full): its builder
 *
 * Since: 1.0
 */
CoheriqDomainBuilder *
coheriq_domain_builder_new (const char *name,
                            const char *prefix,
                            const char *version,
                            GError **error)
{
  g_auto (CoheriqSetup) setup = FALSE;
  CoheriqDomainRecord *record;
  CoheriqDomainBuilder *self;

  g_return_val_if_fail (name != NULL, NULL);

  if (!coheriq_setup_begin (&setup, error) || (prefix != NULL && !check_prefix (prefix, error)) ||
      (version != NULL && !coheriq_version_check (version, error)))
    return NULL;

  record = coheriq_registry_reserve_domain (name, error);
  if (record == NULL)
    return NULL;

  record->variable = prefix != NULL ? g_strconcat (prefix, "_ENGINE", NULL) : NULL;
  record->versions.current = g_strdup (version);

  self = g_object_new (COHERIQ_TYPE_DOMAIN_BUILDER, NULL);
  self->record = record;

  return self;
}

static gboolean
check_still_building (CoheriqDomainBuilder *self, GError **error)
{
  if (self->is_materialized)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                 _ ("Domain “%s” is already materialized"), self->record->name);

  return !self->is_materialized;
}

/**
 * coheriq_domain_builder_set_oldest_version:
 * @self: a builder, which is not materialized
 * @version: a version no later than the domain's own, such as `1.0`
 * @error: return location for an error
 *
 * Makes the domain accept an engine that was written for any version from @version to its own.
 * Without this call, it accepts only those written for its own.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
coheriq_domain_builder_set_oldest_version (CoheriqDomainBuilder *self,
                                           const char *version,
                                           GError **error)
{
  g_return_val_if_fail (COHERIQ_IS_DOMAIN_BUILDER (self), FALSE);
  g_return_val_if_fail (version != NULL, FALSE);

  if (!check_still_building (self, error) ||
      !coheriq_version_check_oldest (version, self->record->versions.current, error))
    return FALSE;

  g_free (self->record->versions.oldest);
  self->record->versions.oldest = g_strdup (version);
  return TRUE;
}

static gboolean
add_slot (CoheriqDomainBuilder *self, const CoheriqSlot *slot, GError **error)
{
  CoheriqDomainRecord *record = self->record;
  CoheriqCandidate *candidate;

  if (!check_still_building (self, error) ||
      !coheriq_name_check (slot->name, COHERIQ_ERROR_DOMAIN, error))
    return FALSE;

  if (g_hash_table_contains (record->candidates_by_name, slot->name))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                   _ ("Domain “%s” already has a candidate called “%s”"), record->name, slot->name);
      return FALSE;
    }

  candidate = g_new0 (CoheriqCandidate, 1);
  candidate->name = g_strdup (slot->name);
  candidate->index = record->candidates->len;
  candidate->class_offset = slot->class_offset;
  candidate->current = slot->current;
  g_ptr_array_add (record->candidates, candidate);
  g_hash_table_insert (record->candidates_by_name, candidate->name, candidate);

  return TRUE;
}

/**
 * coheriq_domain_builder_add_candidate:
 * @self: a builder
 * @name: the name of a function or a class, unique in the domain
 * @error: return location for an error
 *
 * Marks a candidate.
 *
 * Returns: whether it was marked
 *
 * Since: 1.0
 */
gboolean
coheriq_domain_builder_add_candidate (CoheriqDomainBuilder *self, const char *name, GError **error)
{
  g_return_val_if_fail (COHERIQ_IS_DOMAIN_BUILDER (self) && self->record != NULL, FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  return add_slot (self, &(CoheriqSlot){ .name = name }, error);
}

static CoheriqCandidate *
find_candidate (CoheriqDomainBuilder *self, const char *name)
{
  g_return_val_if_fail (COHERIQ_IS_DOMAIN_BUILDER (self) && self->record != NULL, NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return g_hash_table_lookup (self->record->candidates_by_name, name);
}

/**
 * coheriq_domain_builder_set_signature:
 * @self: a builder, which may be materialized
 * @candidate: the name of a candidate that it marked
 * @signature: the candidate's name and parameters, as its language writes them
 *
 * Sets what [method@Domain.get_signature] gives.
 *
 * Since: 1.1
 */
void
coheriq_domain_builder_set_signature (CoheriqDomainBuilder *self,
                                      const char *candidate,
                                      const char *signature)
{
  CoheriqCandidate *found = find_candidate (self, candidate);

  g_return_if_fail (found != NULL);

  __atomic_store_n (&found->signature, g_intern_string (signature), __ATOMIC_RELEASE);
}

/**
 * coheriq_domain_builder_set_container:
 * @self: a builder, which may be materialized
 * @candidate: the name of a candidate that it marked
 *
 * Says that @candidate constructs a container. See [method@Domain.is_container].
 *
 * Since: 1.1
 */
void
coheriq_domain_builder_set_container (CoheriqDomainBuilder *self, const char *candidate)
{
  CoheriqCandidate *found = find_candidate (self, candidate);

  g_return_if_fail (found != NULL);

  g_atomic_int_set (&found->is_container, TRUE);
}

static void
publish (CoheriqDomainBuilder *self, GType type)
{
  self->record->type = type;
  self->is_materialized = TRUE;
  coheriq_registry_publish_domain (self->record);
}

/**
 * coheriq_domain_builder_materialize:
 * @self: a builder
 * @error: return location for an error
 *
 * Ends the marking of candidates. From now on they can be used, and engines made for them.
 *
 * Returns: whether the domain was materialized by this call
 *
 * Since: 1.0
 */
gboolean
coheriq_domain_builder_materialize (CoheriqDomainBuilder *self, GError **error)
{
  g_auto (CoheriqSetup) setup = FALSE;

  g_return_val_if_fail (COHERIQ_IS_DOMAIN_BUILDER (self) && self->record != NULL, FALSE);

  if (!check_still_building (self, error) || !coheriq_setup_begin (&setup, error))
    return FALSE;

  publish (self, coheriq_type_derive (COHERIQ_TYPE_DOMAIN, self->record->name, NULL));
  return TRUE;
}

static void
add_details (CoheriqCandidate *candidate, const CoheriqSlotDetails *details)
{
  g_autoptr (GString) signature = g_string_new (details->signature);

  /* The preprocessor leaves a space after each type, and before each comma. */
  g_string_replace (signature, "* ", "*", 0);
  g_string_replace (signature, " ,", ",", 0);

  candidate->signature = details->signature != NULL ? g_intern_string (signature->str) : NULL;
  candidate->watched = details->watched;
  candidate->is_container = details->is_container;
}

static GQuark
oldest_version_quark (void)
{
  return g_quark_from_static_string ("coheriq-oldest-version");
}

/* The type keeps the version until the domain is defined, which checks it. */
void
coheriq_domain_type_set_oldest_version (GType type, const char *version)
{
  g_return_if_fail (g_type_is_a (type, COHERIQ_TYPE_DOMAIN));
  g_return_if_fail (version != NULL);

  g_type_set_qdata (type, oldest_version_quark (), (gpointer) g_intern_string (version));
}

/* Builds and materializes a typed domain, from its type function. Each slot must be filled by the
 * class. If the domain is refused, every use of it reports why. */
void
coheriq_define_domain_with_details (GType type,
                                    const char *name,
                                    const char *prefix,
                                    const char *version,
                                    const CoheriqSlot *slots,
                                    const CoheriqSlotDetails *details,
                                    gsize n_slots)
{
  g_auto (CoheriqSetup) setup = FALSE;
  g_autoptr (CoheriqDomainBuilder) self = NULL;
  GError *error = NULL;
  const char *oldest;

  g_return_if_fail (g_type_is_a (type, COHERIQ_TYPE_DOMAIN));

  if (coheriq_setup_begin (&setup, &error))
    self = coheriq_domain_builder_new (name, prefix, version, &error);

  oldest = self != NULL ? g_type_get_qdata (type, oldest_version_quark ()) : NULL;
  if (oldest != NULL)
    coheriq_domain_builder_set_oldest_version (self, oldest, &error);

  for (gsize i = 0; self != NULL && i < n_slots && error == NULL; i++)
    if (add_slot (self, &slots[i], &error) && details != NULL)
      add_details (self->record->candidates->pdata[i], &details[i]);

  if (self != NULL && error == NULL)
    publish (self, type);
  else
    coheriq_registry_refuse_type (type, error);
}

/* The same for a domain that has no signatures, and cannot be watched. */
void
coheriq_define_domain (GType type,
                       const char *name,
                       const char *prefix,
                       const char *version,
                       const CoheriqSlot *slots,
                       gsize n_slots)
{
  coheriq_define_domain_with_details (type, name, prefix, version, slots, NULL, n_slots);
}

/* Calls a domain's type function, for coheriq_use_domain (). In a child that was forked during
 * set-up, the function could wait for a thread that is gone. It then returns G_TYPE_INVALID
 * instead, for which coheriq_use_domain () gives that reason. */
GType
coheriq_ensure_domain_type (GType (*get_type) (void))
{
  g_auto (CoheriqSetup) setup = FALSE;

  return coheriq_setup_begin (&setup, NULL) ? get_type () : G_TYPE_INVALID;
}
