/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-engine.h"
#include "coheriq-registry-private.h"

CoheriqEngine *coheriq_engine_new (const CoheriqEngineRecord *record, CoheriqEngine *next);

const CoheriqEngineRecord *coheriq_engine_get_record (CoheriqEngine *self);

gboolean coheriq_engine_has_chosen_circuit (CoheriqEngine *self);

void coheriq_engine_set_activating (CoheriqEngine *self, gboolean is_activating);

const char *const *coheriq_engine_type_get_declared_overrides (GType type);

/* What coheriq-call.c keeps for an entry of a watched lineage, for good. */
typedef struct _CoheriqWatchedEntry CoheriqWatchedEntry;

const CoheriqWatchedEntry *coheriq_engine_get_watched (CoheriqEngine *self);

void coheriq_engine_set_watched (CoheriqEngine *self, const CoheriqWatchedEntry *watched);

void coheriq_engine_set_implementation (CoheriqEngine *self,
                                        gsize class_offset,
                                        const CoheriqImplementation *implementation);

void coheriq_engine_publish (CoheriqEngine *head);
