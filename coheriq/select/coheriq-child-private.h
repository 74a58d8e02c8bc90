/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-protocol-private.h"

#include <gio/gio.h>

/* How to run one helper process. */
typedef struct
{
  GStrv argv;
  GStrv environment;
  /* Where it starts; NULL for here. */
  const char *folder;
  int results_fd;
  /* For a job that has calls. */
  int recording_fd;
  /* How long it may go without a report. */
  double limit_seconds;
  /* Whether printing on standard output is forgiven. */
  gboolean may_print;
  GCancellable *cancellable;
  void (*on_step) (double fraction, const char *class_name, gpointer user_data);
  gpointer user_data;
} CoheriqChild;

/* What came of it. */
typedef struct
{
  /* How the process ended, and in which step if it died. A miss is in its row, and not here. */
  CoheriqMeasurement *verdict;
  GPtrArray *rows;
  /* What an inspection found, and the files that the process used. */
  CoheriqEntry *entry;
  gboolean has_plugin_file;
  /* Sets of the domain's engines that the process found: all, and those that may be chosen. */
  GPtrArray *installed;
  GPtrArray *automatic;
  /* The overrides that no check reached. */
  GStrv unchecked;
  gboolean is_watched;
  /* Whether the engine would have probed. */
  gboolean needs_passport;
  gboolean has_printed;
  double longest_seconds;
  /* How long enabling the engine took, and an `a{ss}` of each domain's engine at the end; or NULL.
   */
  double startup_seconds;
  GVariant *settled;
} CoheriqOutcome;

CoheriqOutcome *coheriq_child_run (const CoheriqChild *self, const CoheriqJob *job, GError **error);

void coheriq_outcome_free (CoheriqOutcome *self);

int coheriq_create_memory_file (GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CoheriqOutcome, coheriq_outcome_free)
