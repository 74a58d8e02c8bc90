/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-entry-private.h"

#include <jansson.h>

CoheriqEntry *coheriq_entry_from_json (const char *name, json_t *object);

void coheriq_entry_to_json (const CoheriqEntry *self, json_t *object);
