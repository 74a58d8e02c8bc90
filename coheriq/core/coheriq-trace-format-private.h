/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-tally-private.h"

/* The rows of a trace's tally. Each of the first two kinds starts a section of the report, and is
 * the parent of that section's other rows. */
typedef enum
{
  /* Labels: the domain, and then the engines that are traced. It counts processes. */
  COHERIQ_ROW_LINEAGE,
  /* The same, for a domain that has no watching functions. */
  COHERIQ_ROW_UNWATCHED,

  /* Labels: a candidate, and the first engine that implements it. Its amount is nanoseconds. */
  COHERIQ_ROW_CALLS,
  /* Labels: a candidate, and the engine that gave the result or the error. */
  COHERIQ_ROW_ANSWERS,
  COHERIQ_ROW_ERRORS,
  /* Labels: a candidate, and an engine that declined it. Its amount is the number of reasons. */
  COHERIQ_ROW_DECLINES,
  /* Labels: the same, and a reason. */
  COHERIQ_ROW_REASON,
  /* No labels. It counts bytes moved to the device, and its amount is those moved to the host. */
  COHERIQ_ROW_TRANSFERS,
} CoheriqRowKind;

char *coheriq_trace_format (CoheriqTally *tally, gboolean is_json, int pid, gboolean is_command);
