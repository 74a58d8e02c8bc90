/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-fingerprint-private.h"

/* The file that keeps a domain's passport on this machine: see docs/passport.md. */
typedef struct
{
  CoheriqInventory *inventory;
  /* NULL if the user has no cache folder. */
  char *path;

  /*< private >*/
  CoheriqFingerprint *fingerprint;
  /* A passport with no engines, and the file as it was read, which may hold unknown members. */
  struct json_t *blank;
  struct json_t *document;
} CoheriqStore;

CoheriqStore *coheriq_store_open (const char *domain, GError **error);

void coheriq_store_free (CoheriqStore *self);

void coheriq_store_read (CoheriqStore *self);

void coheriq_store_write (CoheriqStore *self);

GPtrArray *coheriq_store_list_engines (CoheriqStore *self);

CoheriqEntry *coheriq_store_get_entry (CoheriqStore *self, const char *engine);

void coheriq_store_set_entry (CoheriqStore *self, CoheriqEntry *entry);

void coheriq_store_remove_entry (CoheriqStore *self, const char *engine);

gboolean coheriq_store_is_due (CoheriqStore *self, const char *engine, const GPtrArray *classes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CoheriqStore, coheriq_store_free)
