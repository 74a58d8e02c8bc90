/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-source.h"

void coheriq_sources_list_engines (const char *domain, GPtrArray *infos);

void coheriq_sources_add_domain_names (GHashTable *names);
GStrv coheriq_sources_adopt_in_environ (GStrv envp, const char *const *domains);

gboolean coheriq_sources_claim_domain (const char *domain);

CoheriqSource *coheriq_source_for_loader (const char *loader, GError **error);

gboolean coheriq_source_load_module (CoheriqSource *self,
                                     const char *module,
                                     const char *folder,
                                     GError **error);
