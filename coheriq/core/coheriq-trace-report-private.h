/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-tally-private.h"

/* What COHERIQ_TRACE asks for. */
typedef struct
{
  gboolean is_json;
  /* Absolute, or NULL for standard error. */
  char *path;
} CoheriqTraceOutput;

gboolean coheriq_trace_output_init (CoheriqTraceOutput *self, GError **error);

void coheriq_trace_output_write (const CoheriqTraceOutput *self,
                                 CoheriqTally *tally,
                                 int pid,
                                 gboolean is_command);
