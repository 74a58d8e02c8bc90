/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-entry-private.h"
#include "coheriq/core/coheriq-inventory-private.h"

/* The cheap facts that tell one build of a domain and its engines from another. Finding them loads
 * nothing. */
typedef struct _CoheriqFingerprint CoheriqFingerprint;

CoheriqFingerprint *coheriq_fingerprint_new (const CoheriqInventory *inventory);

void coheriq_fingerprint_free (CoheriqFingerprint *self);

char *coheriq_fingerprint_get_key (CoheriqFingerprint *self, const CoheriqEntry *entry);

gboolean coheriq_inventory_is_usable (const CoheriqInventory *inventory, const char *engine);

gboolean coheriq_inventory_allows_auto (const CoheriqInventory *inventory, const char *engine);
