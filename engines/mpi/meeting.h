/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Why no rank waits for ever. All communication begins with a meeting: an all-gather in which each
 * rank says what it is doing. Exiting and failing are meetings too. So whatever a rank does next,
 * it meets those that are waiting for it, and if they are not doing the same the job stops.
 *
 * A meeting also carries a few numbers from each rank, so a reduction needs nothing more. */

#pragma once

#include "job.h"

#define N_INPUTS 3

/* What every rank must agree on about a call. Unused members are zero. */
typedef struct
{
  const char *name;
  CoheriqKernelsArray *inputs[N_INPUTS];
  CoheriqKernelsArray *output;
  guint n_reals;
  double reals[2];
  guint n_counts;
  guint64 counts[4];
  /* In the checking mode, a digest of the inputs that every rank holds whole. */
  guint64 contents;
} Signature;

typedef union
{
  double reals[3];
  guint64 counts[3];
} Note;

void meeting_begin (const Signature *signature, const Note *note);

void meeting_end (const Signature *signature);

void meet (const Signature *signature, const Note *note);

const Note *meeting_get_note (int rank);

void meet_after_failure (const char *call, const GError *cause);

void meet_at_exit (const char *text, gboolean has_failed);

guint64 digest_bytes (guint64 digest, gconstpointer data, gsize size);
