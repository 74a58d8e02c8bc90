/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-recording-private.h"
#include "coheriq-runner-private.h"

/* Holds engines to the reference on the stored calls of one domain. */
typedef struct
{
  /* The caller sets these, and the runner's depth, cancellable and progress. */
  CoheriqRecording *recording;
  const CoheriqRecordedDomain *domain;
  CoheriqRunner runner;

  /* The reference's inspection, which lists the engines. */
  CoheriqOutcome *inspection;
  /* The reference's row for each of the recording's calls: `ok`, or else `unchecked` with the
   * reason. It is NULL for the calls of other domains. */
  GPtrArray *expected;

  /*< private >*/
  CoheriqInventory *inventory;
  GArray *calls;
  GHashTable *confirmed;
} CoheriqReplay;

gboolean coheriq_replay_start (CoheriqReplay *self, GError **error);

gboolean coheriq_replay_run_reference (CoheriqReplay *self, GError **error);

CoheriqOutcome *coheriq_replay_check (CoheriqReplay *self, const char *request, GError **error);

void coheriq_replay_clear (CoheriqReplay *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CoheriqReplay, coheriq_replay_clear)
