/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-recording-private.h"

#include <jansson.h>

/* The sums over a candidate's groups. */
typedef struct
{
  const CoheriqRecordedDomain *domain;
  const char *name;
  guint64 n_calls;
  guint64 n_stored;
  guint64 n_unstored;
  const char *reason;
  double seconds;
} CoheriqRecordedCandidate;

GArray *coheriq_recording_list_candidates (CoheriqRecording *self);

json_t *coheriq_recording_summarize (CoheriqRecording *self);

char *coheriq_json_to_text (const json_t *value);
