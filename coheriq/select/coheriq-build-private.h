/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-json-private.h"
#include "coheriq/core/coheriq-error.h"
#include "coheriq/core/coheriq-loader-private.h"

/* The cheap facts that tell one build of a domain and its engines from another. Finding them loads
 * nothing. */
typedef struct _CoheriqBuild CoheriqBuild;

CoheriqBuild *coheriq_build_new (CoheriqSearch *search);

void coheriq_build_free (CoheriqBuild *self);

gboolean coheriq_build_is_installed (CoheriqBuild *self, const char *engine);

gboolean coheriq_build_allows_auto (CoheriqBuild *self, const char *engine);

char *coheriq_build_get_key (CoheriqBuild *self, const char *engine, JsonObject *entry);

gboolean coheriq_engine_info_allows_auto (CoheriqEngineInfo *info, const char *domain);

char *coheriq_find_domain_library (const CoheriqDomainRecord *domain);
