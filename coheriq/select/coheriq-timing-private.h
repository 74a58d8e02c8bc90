/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-measurement-private.h"
#include "coheriq-workload.h"

/* How to time a workload whose problem is prepared, and has been run once. */
typedef struct
{
  CoheriqWorkload *workload;
  guint64 size;
  guint32 seed;
  double budget_seconds;
  /* Whether to prepare the problem before each run. */
  gboolean is_fresh;
} CoheriqTiming;

double coheriq_get_seconds (void);

gboolean coheriq_timing_run (const CoheriqTiming *self, CoheriqMeasurement *row, GError **error);
