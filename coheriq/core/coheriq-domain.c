/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-description-private.h"
#include "coheriq-domain.h"
#include "coheriq-engine-private.h"
#include "coheriq-key-file-private.h"

/**
 * CoheriqDomain:
 *
 * The base of a domain's type, and so of all its engines.
 *
 * A library defines a subclass with `COHERIQ_DEFINE_DOMAIN()`: its virtual functions are the
 * candidates, and their implementations the reference. [class@DomainBuilder] defines one at run
 * time.
 *
 * Since: 1.0
 */

G_DEFINE_ABSTRACT_TYPE (CoheriqDomain, coheriq_domain, COHERIQ_TYPE_ENGINE)

static void
coheriq_domain_class_init (CoheriqDomainClass *klass)
{
}

static void
coheriq_domain_init (CoheriqDomain *self)
{
}

static CoheriqDomainRecord *
record_of (CoheriqDomain *self)
{
  const CoheriqEngineRecord *engine =
      COHERIQ_IS_DOMAIN (self) ? coheriq_engine_get_record (COHERIQ_ENGINE (self)) : NULL;

  return engine != NULL ? engine->domain : NULL;
}

/**
 * coheriq_domain_get_domain_name:
 * @self: any entry of a lineage
 *
 * Gets the name of the domain that @self belongs to.
 *
 * Returns: the name
 *
 * Since: 1.0
 */
const char *
coheriq_domain_get_domain_name (CoheriqDomain *self)
{
  const CoheriqDomainRecord *record = record_of (self);

  g_return_val_if_fail (record != NULL, NULL);

  return record->name;
}

/**
 * coheriq_domain_get_domain_version:
 * @self: any entry of a lineage
 *
 * Gets the version of the domain that @self belongs to.
 *
 * Returns: (nullable): the version, if it has one
 *
 * Since: 1.0
 */
const char *
coheriq_domain_get_domain_version (CoheriqDomain *self)
{
  const CoheriqDomainRecord *record = record_of (self);

  g_return_val_if_fail (record != NULL, NULL);

  return record->versions.current;
}

/**
 * coheriq_domain_list_candidates:
 * @self: any entry of a lineage
 *
 * Lists the domain's candidates, in the order that it marked them.
 *
 * Returns: (transfer full): their names
 *
 * Since: 1.0
 */
GStrv
coheriq_domain_list_candidates (CoheriqDomain *self)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  const CoheriqDomainRecord *record = record_of (self);

  g_return_val_if_fail (record != NULL, NULL);

  for (guint i = 0; i < record->candidates->len; i++)
    g_strv_builder_add (names, ((const CoheriqCandidate *) record->candidates->pdata[i])->name);

  return g_strv_builder_end (names);
}

static const CoheriqCandidate *
find_candidate (CoheriqDomain *self, const char *name)
{
  const CoheriqDomainRecord *record = record_of (self);

  g_return_val_if_fail (record != NULL, NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return g_hash_table_lookup (record->candidates_by_name, name);
}

/**
 * coheriq_domain_get_signature:
 * @self: any entry of a lineage
 * @candidate: a candidate's name
 *
 * Gets a candidate's signature, in the domain's language. That of a typed candidate is its slot's
 * C declaration without the instance, such as `int add (int a, int b)`.
 *
 * Returns: (nullable): the signature, or %NULL if the domain gave none or has no such candidate
 *
 * Since: 1.1
 */
const char *
coheriq_domain_get_signature (CoheriqDomain *self, const char *candidate)
{
  const CoheriqCandidate *found = find_candidate (self, candidate);

  return found != NULL ? __atomic_load_n (&found->signature, __ATOMIC_ACQUIRE) : NULL;
}

/**
 * coheriq_domain_is_typed:
 * @self: any entry of a lineage
 * @candidate: a candidate's name
 *
 * Tells a typed candidate, which is a virtual function of the domain's class, from a named one,
 * whose implementations a language binding keeps.
 *
 * Returns: whether the domain has a typed candidate of that name
 *
 * Since: 1.1
 */
gboolean
coheriq_domain_is_typed (CoheriqDomain *self, const char *candidate)
{
  const CoheriqCandidate *found = find_candidate (self, candidate);

  return found != NULL && found->class_offset != 0;
}

/* This waits for the first question, so that using a domain reads no file. Threads that race here
 * mark the same candidates. */
static void
mark_described_containers (CoheriqDomainRecord *record)
{
  g_autoptr (CoheriqDescription) description = coheriq_description_peek (record->name);
  g_auto (GStrv) names = NULL;

  if (description != NULL)
    coheriq_key_file_get_list (description->keys, COHERIQ_DOMAIN_GROUP, "Containers", &names, NULL);

  for (GStrv name = names; name != NULL && *name != NULL; name++)
    {
      CoheriqCandidate *candidate = g_hash_table_lookup (record->candidates_by_name, *name);

      if (candidate != NULL)
        g_atomic_int_set (&candidate->is_container, TRUE);
      else
        g_warning ("%s lists “%s” under Containers, but the domain has no such candidate",
                   description->path, *name);
    }

  g_atomic_int_set (&record->has_described_containers, TRUE);
}

/**
 * coheriq_domain_is_container:
 * @self: any entry of a lineage
 * @candidate: a candidate's name
 *
 * Tells whether a candidate constructs a container, which the overrides of one engine may rely on.
 *
 * Returns: whether the domain marked it as such, or its description lists it under `Containers`
 *
 * Since: 1.1
 */
gboolean
coheriq_domain_is_container (CoheriqDomain *self, const char *candidate)
{
  const CoheriqCandidate *found = find_candidate (self, candidate);

  if (found != NULL && !g_atomic_int_get (&record_of (self)->has_described_containers))
    mark_described_containers (record_of (self));

  return found != NULL && g_atomic_int_get (&found->is_container);
}
