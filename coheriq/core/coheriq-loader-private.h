/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-catalog-private.h"

CoheriqDomainRecord *coheriq_load_domain (const char *name, GError **error);

/* One search for engines. It scans for plugins at most once, and only if it must. */
typedef struct
{
  CoheriqDomainRecord *domain;
  CoheriqCatalog *catalog;
} CoheriqSearch;

const CoheriqCatalog *coheriq_search_get_catalog (CoheriqSearch *search);

gboolean coheriq_search_has (CoheriqSearch *search, const char *name);

const CoheriqEngineRecord *coheriq_search_load (CoheriqSearch *search,
                                                const char *name,
                                                GError **error);

void coheriq_search_clear (CoheriqSearch *search);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CoheriqSearch, coheriq_search_clear)

GPtrArray *coheriq_load_bases (CoheriqDomainRecord *domain,
                               const char *engine,
                               const char *const *names,
                               GError **error);

CoheriqEngineInfo *coheriq_loader_describe (CoheriqDomainRecord *domain, const char *name);
