/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-replay-private.h"

/* What one engine made of one candidate's calls. Counts are of the program's calls. */
typedef struct
{
  CoheriqStatus status;
  /* Why it is not ok; if it is, why some calls are unchecked, or NULL. */
  const char *reason;
  /* The smallest call that it got wrong, or the one that it died in; or NULL. */
  const CoheriqMeasurement *miss;

  guint64 n_checked;
  guint64 n_missed;
  guint64 n_unchecked;
  /* From the interned name of an engine, and from a reason for declining, to a count. */
  GHashTable *answers;
  GHashTable *declines;
  double difference;

  /* Of the program's calls that were timed or sampled: how many, and their time once warm. */
  guint64 n_timed;
  double reference_seconds;
  double seconds;
  /* What the engine saves over all threads, counting what first calls cost it and the reference. */
  double gain;
} CoheriqEstimate;

void coheriq_estimate_init (CoheriqEstimate *self,
                            CoheriqReplay *replay,
                            const CoheriqOutcome *outcome,
                            const char *candidate);

void coheriq_estimate_clear (CoheriqEstimate *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CoheriqEstimate, coheriq_estimate_clear)
