/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq/core/coheriq-tally-private.h"

/* The spool is a private folder through which the processes of a recorded command give their calls
 * to the recorder. They write there as they go, so one that is killed loses nothing.
 *
 *   counters          a tally, with the rows below
 *   domain-KEY        how to replay the domain whose row has that key
 *   call-N-KEY-SIZE   what the hook stored of the Nth call that was kept, of the group with that
 * key
 *
 * Both ends are this library, so all of it may change along with the tally's version. */

#define COHERIQ_SPOOL_VARIABLE "COHERIQ_RECORDING_SPOOL"
#define COHERIQ_SPOOL_COUNTERS "counters"
#define COHERIQ_SPOOL_DOMAIN "domain-%016" G_GINT64_MODIFIER "x"
#define COHERIQ_SPOOL_CALL \
  "call-%020" G_GUINT64_FORMAT "-%016" G_GINT64_MODIFIER "x-%" G_GUINT64_FORMAT

/* The helper's command line and variables, the working folder, the domain's variable, and the
 * engine that was active. */
#define COHERIQ_SPOOL_DOMAIN_TYPE "(aayaayayayay)"

typedef enum
{
  /* One of CoheriqSpoolCounter, which is its key, or the name of a domain to record. */
  COHERIQ_SPOOL_ROW_SETTING,
  /* Labels: its name, and why its calls are not stored, if so. Count: its processes. */
  COHERIQ_SPOOL_ROW_DOMAIN,
  /* A candidate's calls of about one size. Label: the candidate. Amount: their nanoseconds. */
  COHERIQ_SPOOL_ROW_GROUP,
  /* Calls of a group that could not be stored. Label: the reason. */
  COHERIQ_SPOOL_ROW_REASON,
  /* Calls of a group that gave an error or an exception. Label: the candidate. */
  COHERIQ_SPOOL_ROW_FAILURES,
  /* Count: when a thread's first call began. Amount: when its latest one ended. */
  COHERIQ_SPOOL_ROW_SPAN,
  /* Of that thread. Count: the nanoseconds in its calls. Amount: those in recording them. */
  COHERIQ_SPOOL_ROW_BUSY,
} CoheriqSpoolRow;

/* In each of the first four, the amount is the limit and the count is what has been used. */
typedef enum
{
  COHERIQ_SPOOL_CALLS = 1,
  COHERIQ_SPOOL_BYTES,
  COHERIQ_SPOOL_SAMPLE_BYTES,
  COHERIQ_SPOOL_NANOSECONDS,
  /* The part of those nanoseconds that went into storing. */
  COHERIQ_SPOOL_STORING,
  /* How many domains were named; with none, all are recorded. */
  COHERIQ_SPOOL_NAMED,
  COHERIQ_SPOOL_END,
} CoheriqSpoolCounter;

/* How many times the limit on bytes the sample may take. */
#define COHERIQ_SAMPLE_FACTOR 4

static inline guint64
coheriq_spool_get_name_key (const char *domain)
{
  return coheriq_tally_hash (COHERIQ_SPOOL_ROW_SETTING, domain);
}
