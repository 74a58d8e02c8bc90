/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which rank holds which rows, and how rows travel. What waits here must follow a handshake. */

#pragma once

#include "job.h"

typedef struct
{
  guint64 first;
  guint64 n;
} Range;

static inline guint64
range_end (Range range)
{
  return range.first + range.n;
}

static inline Range
range_intersect (Range a, Range b)
{
  guint64 first = MAX (a.first, b.first);
  guint64 end = MIN (range_end (a), range_end (b));

  return first < end ? (Range){ first, end - first } : (Range){ 0, 0 };
}

/* Blocks are in the order of the ranks, and the first ones have a row more than the rest. So those
 * that are empty come last. */
static inline Range
block_of (guint64 n_rows, int rank)
{
  guint64 share = n_rows / job.size;
  guint64 n_larger = n_rows % job.size;

  return (Range){ rank * share + MIN ((guint64) rank, n_larger),
                  share + ((guint64) rank < n_larger) };
}

int rank_holding (guint64 n_rows, guint64 row);

/* Messages under way. It starts as zeros. */
typedef struct
{
  GArray *requests;
} Transfers;

void transfers_send (Transfers *self, gconstpointer data, gsize size, int rank);

void transfers_receive (Transfers *self, gpointer data, gsize size, int rank);

void transfers_finish (Transfers *self);

void rows_copy (gpointer target, Range to, gconstpointer source, Range from, gsize row_size);

void copy_columns (guint8 *target,
                   gsize target_stride,
                   const guint8 *source,
                   gsize source_stride,
                   gsize n_rows,
                   gsize size);

void rows_share (gpointer whole, gsize n_rows, gsize row_size);

void rows_fetch (
    gpointer target, const Range *wanted, gconstpointer block, gsize n_rows, gsize row_size);
