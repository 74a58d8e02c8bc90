/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-protocol-private.h"
#include "coheriq-workload.h"

/* One workload at one size, in a helper process. */
typedef struct
{
  CoheriqWorkload *workload;
  guint64 size;
  CoheriqPanel panel;
  /* Whether it is the first size of its panel. */
  gboolean is_first;
  /* The stored call that it replays, or NULL. If that cannot be done, `workload` is NULL. */
  const CoheriqReplayed *replayed;
  const char *candidate;
  GError *refusal;
  /* Whether the program got an exception from a call like it. */
  gboolean may_raise;
} CoheriqStep;

/* What the reference gave, step after step, and how much of that has been read. */
typedef struct
{
  GMappedFile *file;
  gsize offset;
} CoheriqResults;

void coheriq_step_run (const CoheriqStep *step,
                       const CoheriqJob *job,
                       CoheriqResults *results,
                       CoheriqMeasurement *row);
