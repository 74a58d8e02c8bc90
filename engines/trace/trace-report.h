/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

typedef struct
{
  const char *candidate;

  /* The first engine after the layer that implements it. */
  const char *engine;

  guint64 calls;
  guint64 nanoseconds;
  guint64 hand_ons;
  guint64 errors;
} TraceRow;

/* What COHERIQ_TRACE asks for. */
typedef struct
{
  gboolean is_json;

  /* Absolute, or NULL for standard error. */
  char *path;
} TraceOutput;

gboolean trace_output_init (TraceOutput *self, GError **error);

void trace_output_write (const TraceOutput *self, const GList *lineage, GArray *rows);
