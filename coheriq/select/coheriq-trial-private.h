/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-json-private.h"
#include "coheriq-workload-private.h"
#include "coheriq/core/coheriq-engine.h"

/* A helper's run through the workloads. */
typedef struct
{
  CoheriqEngine *head;
  /* Whether to write the results that others are held to, and not to read them. */
  gboolean is_expecting;
  /* How long to time a step for. */
  double budget_seconds;
  off_t read_offset;
} CoheriqTrial;

gboolean coheriq_trial_run (CoheriqTrial *self,
                            CoheriqWorkload *workload,
                            guint64 size,
                            gboolean is_timed,
                            JsonObject *row);

gboolean coheriq_write_all (int fd, gconstpointer data, gsize size);
