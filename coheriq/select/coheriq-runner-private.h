/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-child-private.h"
#include "coheriq-probe.h"
#include "coheriq/core/coheriq-inventory-private.h"

/* Starts helper processes one after another, and holds engines to one run of the reference. */
typedef struct
{
  const CoheriqInventory *inventory;
  CoheriqDepth depth;
  gboolean may_tune;
  /* A set of the classes to run; empty for all. */
  GPtrArray *classes;
  GCancellable *cancellable;
  CoheriqProgressFunc progress;
  gpointer progress_data;
  /* For progress: how many engines there are, and how many are done. */
  guint n_engines;
  guint n_done;

  /* The reference's outcome, once it has run. */
  CoheriqOutcome *reference;

  /* To replay a recording, the caller fills in the child's command line, environment and files, and
   * sets the calls of each job. Once a helper has listed the engines, that set counts. */
  CoheriqChild child;
  GArray *calls;
  GPtrArray *installed;

  /*< private >*/
  const char *request;
  double fraction;
} CoheriqRunner;

void coheriq_runner_clear (CoheriqRunner *self);

CoheriqOutcome *coheriq_runner_run (
    CoheriqRunner *self, CoheriqTask task, const char *request, gboolean is_timed, GError **error);

gboolean coheriq_runner_run_reference (CoheriqRunner *self, gboolean is_timed, GError **error);

CoheriqOutcome *coheriq_runner_inspect (CoheriqRunner *self, const char *request, GError **error);

CoheriqOutcome *coheriq_runner_check (CoheriqRunner *self, const char *request, GError **error);

void coheriq_outcome_list_checks (CoheriqOutcome *outcome,
                                  CoheriqMeasurement *summary,
                                  GListStore *list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CoheriqRunner, coheriq_runner_clear)
