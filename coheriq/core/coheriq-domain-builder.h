/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-version.h>
#include <glib-object.h>

G_BEGIN_DECLS

#define COHERIQ_TYPE_DOMAIN_BUILDER (coheriq_domain_builder_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (
    CoheriqDomainBuilder, coheriq_domain_builder, COHERIQ, DOMAIN_BUILDER, GObject)

COHERIQ_AVAILABLE_IN_1_0
CoheriqDomainBuilder *coheriq_domain_builder_new (const char *name,
                                                  const char *prefix,
                                                  const char *version,
                                                  GError **error);

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_domain_builder_set_oldest_version (CoheriqDomainBuilder *self,
                                                    const char *version,
                                                    GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_domain_builder_add_candidate (CoheriqDomainBuilder *self,
                                               const char *name,
                                               GError **error);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_domain_builder_set_signature (CoheriqDomainBuilder *self,
                                           const char *candidate,
                                           const char *signature);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_domain_builder_set_container (CoheriqDomainBuilder *self, const char *candidate);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_domain_builder_materialize (CoheriqDomainBuilder *self, GError **error);

G_END_DECLS
