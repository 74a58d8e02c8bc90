/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-engine-builder.h"
#include "coheriq-lock-private.h"
#include "coheriq-versions-private.h"

/* The process's domains and engines.
 *
 * A builder reserves a record's name, and owns the record until it publishes it. From then on the
 * record is never freed and, but for the fields marked below, never changes. Look-ups return
 * published records alone. */

/* The name of the engine that every domain has, unless it has one of its own by that name. */
#define COHERIQ_TRACE_ENGINE "trace"

typedef struct _CoheriqEngineRecord CoheriqEngineRecord;

typedef struct
{
  char *name;
  guint index;
  /* All zero for a named candidate. */
  gsize class_offset;
  CoheriqImplementation *current;
  GCallback watched;

  /* Atomic. The signature is interned. */
  const char *signature;
  gboolean is_container;
} CoheriqCandidate;

typedef struct
{
  char *name;
  char *variable;
  CoheriqVersions versions;
  GType type;
  GPtrArray *candidates;
  GHashTable *candidates_by_name;
  CoheriqEngineRecord *reference;

  /* Atomic: whether the containers that the description lists are marked. */
  gboolean has_described_containers;

  /* Guarded by the lock. */
  gboolean is_published;
  GHashTable *engines;
  GHashTable *compositions;
  GHashTable *load_gates;
  const CoheriqEngineRecord *trace;

  /* The thread that activates sets these once. It sets `active` last, atomically. */
  CoheriqGate activation;
  GSList *watchers;
  char *request;
  char *active_name;
  char *settled_by;
  CoheriqEngine *active;
} CoheriqDomainRecord;

typedef struct
{
  CoheriqEngineHook func;
  gpointer data;
  GDestroyNotify destroy;
} CoheriqHook;

#define COHERIQ_N_STAGES (COHERIQ_STAGE_DEACTIVATE + 1)

struct _CoheriqEngineRecord
{
  CoheriqDomainRecord *domain;
  char *name;
  CoheriqEngineInfo *info;
  GType type;
  /* The engine whose type is the nearest ancestor of `type`; NULL for the reference. */
  const CoheriqEngineRecord *parent;
  GPtrArray *lineage;
  /* The candidates that it overrides by name. */
  GHashTable *declared;
  CoheriqHook hooks[COHERIQ_N_STAGES];

  /* Guarded by the lock. */
  gboolean is_published;
};

CoheriqDomainRecord *coheriq_registry_reserve_domain (const char *name, GError **error);
void coheriq_registry_publish_domain (CoheriqDomainRecord *domain);
void coheriq_registry_release_domain (CoheriqDomainRecord *domain);

gboolean coheriq_registry_has_domain (const char *name);
CoheriqDomainRecord *coheriq_registry_lookup_domain (const char *name);
CoheriqDomainRecord *coheriq_registry_get_typed_domain (GType type, GError **error);
void coheriq_registry_refuse_type (GType type, GError *reason);
void coheriq_registry_add_domain_names (GHashTable *names);

CoheriqEngineRecord *coheriq_engine_record_new (CoheriqDomainRecord *domain, const char *name);
gboolean coheriq_registry_reserve_engine (CoheriqEngineRecord *engine, GError **error);
gboolean coheriq_registry_publish_engine (CoheriqEngineRecord *engine, GError **error);
void coheriq_registry_release_engine (CoheriqEngineRecord *engine);
void coheriq_registry_withdraw_engine (CoheriqDomainRecord *domain, const char *name);

gboolean coheriq_registry_has_engine (CoheriqDomainRecord *domain, const char *name);
const CoheriqEngineRecord *coheriq_registry_lookup_engine (CoheriqDomainRecord *domain,
                                                           const char *name);
const CoheriqEngineRecord *coheriq_registry_lookup_type (GType type);
const CoheriqEngineRecord *coheriq_registry_get_trace_engine (CoheriqDomainRecord *domain);
gboolean coheriq_registry_is_trace_engine (const CoheriqEngineRecord *engine);
void coheriq_registry_add_engine_infos (CoheriqDomainRecord *domain, GPtrArray *infos);

GCallback coheriq_engine_record_get_own_slot (const CoheriqEngineRecord *engine,
                                              gsize class_offset);
gboolean coheriq_engine_record_overrides (const CoheriqEngineRecord *engine,
                                          const CoheriqCandidate *candidate);
void coheriq_hook_clear (CoheriqHook *hook);
void coheriq_engine_record_derive_type (CoheriqEngineRecord *engine, GClassInitFunc class_init);
