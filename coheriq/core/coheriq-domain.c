/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-domain.h"
#include "coheriq-engine-private.h"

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

static const CoheriqDomainRecord *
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

  return record->version;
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
