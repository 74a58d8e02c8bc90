/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-engine.h"
#include "coheriq-registry-private.h"

CoheriqEngine *coheriq_engine_new (const CoheriqEngineRecord *record, CoheriqEngine *next);

const CoheriqEngineRecord *coheriq_engine_get_record (CoheriqEngine *self);

gboolean coheriq_engine_has_chosen_circuit (CoheriqEngine *self);

void coheriq_engine_set_activating (CoheriqEngine *self, gboolean is_activating);

const char *const *coheriq_engine_type_get_declared_overrides (GType type);
