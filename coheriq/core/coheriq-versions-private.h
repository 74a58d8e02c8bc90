/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* A domain accepts an engine that was written for any version from the oldest to the current. */
typedef struct
{
  /* NULL if the domain has no version. */
  char *current;
  /* NULL if it is the current one. */
  char *oldest;
} CoheriqVersions;

void coheriq_versions_clear (CoheriqVersions *self);

gboolean coheriq_version_check (const char *version, GError **error);

gboolean coheriq_version_check_oldest (const char *oldest, const char *current, GError **error);

gboolean coheriq_versions_match (const CoheriqVersions *self,
                                 const char *supported,
                                 GError **error);
