/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-measurement-private.h"
#include "coheriq/core/coheriq-circuit.h"

/* What is known of one engine: its entry in the passport, which docs/passport.md describes. */
typedef struct
{
  const char *name;
  char *key;
  guint64 measured;
  guint64 retry_after;
  gboolean is_full;
  gboolean is_automatic;
  gboolean is_composed;
  gboolean has_container;
  /* Interned strings. `classes` is empty unless it was measured in those alone. */
  GPtrArray *lineage;
  GPtrArray *overrides;
  GPtrArray *files;
  GPtrArray *classes;
  GPtrArray *targets;
} CoheriqEntry;

/* An engine on one circuit. */
typedef struct
{
  const CoheriqEntry *entry;
  /* NULL if the engine found none. */
  CoheriqCircuit *circuit;
  /* Its names and status, and where it failed if it did. */
  CoheriqMeasurement *summary;
  /* Its times, if it is ok. */
  GPtrArray *rows;
  /* Why it is never chosen, whatever its status; or NULL. */
  const char *exclusion;
} CoheriqTarget;

CoheriqEntry *coheriq_entry_new (const char *name);

void coheriq_entry_free (CoheriqEntry *self);

CoheriqTarget *coheriq_entry_add_target (CoheriqEntry *self, CoheriqCircuit *circuit);

gboolean coheriq_target_may_win (const CoheriqTarget *self);

gboolean coheriq_set_has (GPtrArray *set, const char *name);

void coheriq_set_add (GPtrArray *set, const char *name);

void coheriq_set_add_all (GPtrArray *set, const GPtrArray *other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CoheriqEntry, coheriq_entry_free)
