/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-versions-private.h"

/* The contents of a NAME.domain file. */
typedef struct
{
  char *name;
  char *path;
  GKeyFile *keys;
  CoheriqVersions versions;
  char *library;
  char *type_function;
  char *python_module;
} CoheriqDescription;

CoheriqDescription *coheriq_description_peek (const char *name);

CoheriqDescription *coheriq_description_find (const char *name, GError **error);

gboolean coheriq_description_load (const CoheriqDescription *self, GError **error);

void coheriq_description_free (CoheriqDescription *self);

GStrv coheriq_list_domain_names (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CoheriqDescription, coheriq_description_free)
