/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-registry-private.h"

/* A snapshot of all that offers an engine for one domain. Taking it loads no engine. */
typedef struct
{
  /* Every entry, sorted by name and then by precedence, the reference first. */
  GPtrArray *infos;
  /* For each name, the entry that enabling it would use. That one may have a problem too. */
  GHashTable *chosen;
} CoheriqCatalog;

CoheriqCatalog *coheriq_catalog_new (const char *domain,
                                     const CoheriqVersions *versions,
                                     CoheriqDomainRecord *record);

void coheriq_catalog_free (CoheriqCatalog *self);

GStrv coheriq_catalog_get_usable_names (const CoheriqCatalog *self);

char *coheriq_catalog_offer (const CoheriqCatalog *self, const char *wanted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CoheriqCatalog, coheriq_catalog_free)
