/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-probe.h"
#include "coheriq-store-private.h"

typedef struct
{
  /* NULL for all that may be chosen automatically. */
  const char *const *engines;
  /* NULL for all. */
  const char *const *classes;
  CoheriqProbeFlags flags;
  /* An engine to measure again though its entry is current, with IF_NEEDED. */
  const char *suspect;
  GCancellable *cancellable;
  CoheriqProgressFunc progress;
  gpointer progress_data;
} CoheriqUpdate;

gboolean coheriq_update_run (const CoheriqUpdate *self, CoheriqStore *store, GError **error);
