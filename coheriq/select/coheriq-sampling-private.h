/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-spool-private.h"

#include <gio/gio.h>

/* Leave to store one call. */
typedef struct
{
  guint64 serial;
  /* The counter that pays for its bytes, and how high that may go. */
  CoheriqTallyRow *pool;
  guint64 ceiling;
  gboolean is_first;
} CoheriqPermit;

gboolean coheriq_sampling_admit (CoheriqTally *tally,
                                 guint64 number,
                                 guint64 size,
                                 CoheriqPermit *permit);

GOutputStream *coheriq_sampling_open (CoheriqTally *tally,
                                      CoheriqPermit *permit,
                                      const char *path,
                                      GError **error);

void coheriq_sampling_refund (GOutputStream *stream);
