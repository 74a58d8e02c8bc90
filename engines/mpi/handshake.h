/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Why no rank waits for ever. All communication begins with a handshake: an all-gather in which
 * each rank says what it is doing. Exiting and failing are handshakes too. So whatever a rank does
 * next, it answers those that are waiting for it, and if they are not doing the same the job stops.
 *
 * A handshake also carries a few numbers from each rank, so a reduction needs nothing more. */

#pragma once

#include "signature.h"

typedef union
{
  double reals[3];
  guint64 counts[3];
} Payload;

void handshake_begin (const Signature *signature, const Payload *payload);

void handshake_end (const Signature *signature);

void handshake (const Signature *signature, const Payload *payload);

const Payload *handshake_get_payload (int rank);

void handshake_after_failure (const char *call, const GError *cause);

void handshake_at_exit (const char *text, gboolean has_failed);
