/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-engine.h>

G_BEGIN_DECLS

#define COHERIQ_TYPE_DOMAIN (coheriq_domain_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (CoheriqDomain, coheriq_domain, COHERIQ, DOMAIN, CoheriqEngine)

/**
 * CoheriqDomainClass:
 * @parent_class: the parent class
 *
 * The class structure that a typed domain extends with a slot for each candidate.
 */
struct _CoheriqDomainClass
{
  CoheriqEngineClass parent_class;

  /*< private >*/
  gpointer padding[8];
};

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_domain_get_domain_name (CoheriqDomain *self);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_domain_get_domain_version (CoheriqDomain *self);

COHERIQ_AVAILABLE_IN_1_0
GStrv coheriq_domain_list_candidates (CoheriqDomain *self);

COHERIQ_AVAILABLE_IN_1_1
const char *coheriq_domain_get_signature (CoheriqDomain *self, const char *candidate);

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_domain_is_typed (CoheriqDomain *self, const char *candidate);

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_domain_is_container (CoheriqDomain *self, const char *candidate);

#ifndef __GI_SCANNER__

/* What COHERIQ_DEFINE_DOMAIN () is made of, for a domain that writes its own public functions. */

/* A typed candidate. If `current` is not NULL, activation publishes the winner there: first its
 * engine, and then, with release order, its function. */
typedef struct
{
  const char *name;
  gsize class_offset;
  CoheriqImplementation *current;
} CoheriqSlot;

COHERIQ_AVAILABLE_IN_1_0
void coheriq_define_domain (GType type,
                            const char *name,
                            const char *prefix,
                            const char *version,
                            const CoheriqSlot *slots,
                            gsize n_slots);

/* More about the slot of the same index. `watched` has the slot's type. In a watched lineage it
 * stands in for every implementation, and gets the entry where the search for one began. */
typedef struct
{
  const char *signature;
  GCallback watched;
  gboolean is_container;
} CoheriqSlotDetails;

COHERIQ_AVAILABLE_IN_1_1
void coheriq_define_domain_with_details (GType type,
                                         const char *name,
                                         const char *prefix,
                                         const char *version,
                                         const CoheriqSlot *slots,
                                         const CoheriqSlotDetails *details,
                                         gsize n_slots);

/* The same as coheriq_domain_builder_set_oldest_version (), for a typed domain. Call it in the
 * `type_code` of COHERIQ_DEFINE_DOMAIN_WITH_CODE (), or before coheriq_define_domain (). */
COHERIQ_AVAILABLE_IN_1_1
void coheriq_domain_type_set_oldest_version (GType type, const char *version);

COHERIQ_AVAILABLE_IN_1_1
GType coheriq_ensure_domain_type (GType (*get_type) (void));

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_use_domain (GType type, const char *candidate, GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_use_domain_or_exit (GType type, const char *candidate);

#endif

G_END_DECLS
