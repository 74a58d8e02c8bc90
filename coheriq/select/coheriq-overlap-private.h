/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* A thread that spent `busy` of the time from `start` to `end` on something. */
typedef struct
{
  double start;
  double end;
  double busy;
} CoheriqSpan;

double coheriq_spans_get_elapsed (const GArray *spans);
