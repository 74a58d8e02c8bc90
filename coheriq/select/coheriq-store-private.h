/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-build-private.h"

/* A domain's passport on this machine, as JSON: see docs/passport.md. */
typedef struct
{
  CoheriqSearch *search;
  CoheriqBuild *build;
  JsonObject *machine;
  /* NULL if the user has no cache folder. */
  char *path;
  JsonObject *root;
  /* Its member "engines". */
  JsonObject *entries;
} CoheriqStore;

CoheriqStore *coheriq_store_open (CoheriqSearch *search);

void coheriq_store_free (CoheriqStore *self);

void coheriq_store_read (CoheriqStore *self);

void coheriq_store_write (CoheriqStore *self);

GPtrArray *coheriq_store_list_automatic (CoheriqStore *self);

JsonObject *coheriq_store_get_entry (CoheriqStore *self, const char *engine);

gboolean coheriq_store_is_due (CoheriqStore *self, const char *engine);

void coheriq_store_set_entry (CoheriqStore *self, const char *engine, JsonObject *found);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CoheriqStore, coheriq_store_free)
