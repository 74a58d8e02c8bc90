/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rows.h"

/* MPI counts in ints, so longer runs of bytes travel in pieces. At this size a piece's latency is
 * lost in its transfer time. */
#define PIECE ((gsize) 32 << 20)

int
rank_holding (guint64 n_rows, guint64 row)
{
  guint64 share = n_rows / job.size;
  guint64 n_larger = n_rows % job.size;

  if (row < n_larger * (share + 1))
    return (int) (row / (share + 1));

  /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): with no share, the larger blocks hold all. */
  return (int) ((row - n_larger) / share);
}

static MPI_Request *
transfers_add (Transfers *self)
{
  if (self->requests == NULL)
    self->requests = g_array_new (FALSE, FALSE, sizeof (MPI_Request));

  g_array_set_size (self->requests, self->requests->len + 1);
  return &g_array_index (self->requests, MPI_Request, self->requests->len - 1);
}

/* Messages between two ranks are matched in the order that they were started. */
void
transfers_send (Transfers *self, gconstpointer data, gsize size, int rank)
{
  for (gsize at = 0; at < size; at += PIECE)
    MPI_Isend ((const guint8 *) data + at, (int) MIN (PIECE, size - at), MPI_BYTE, rank, 0,
               job.comm, transfers_add (self));
}

void
transfers_receive (Transfers *self, gpointer data, gsize size, int rank)
{
  for (gsize at = 0; at < size; at += PIECE)
    MPI_Irecv ((guint8 *) data + at, (int) MIN (PIECE, size - at), MPI_BYTE, rank, 0, job.comm,
               transfers_add (self));
}

void
transfers_finish (Transfers *self)
{
  if (self->requests == NULL)
    return;

  MPI_Waitall ((int) self->requests->len, (MPI_Request *) (gpointer) self->requests->data,
               MPI_STATUSES_IGNORE);
  g_clear_pointer (&self->requests, g_array_unref);
}

/* Copies the rows that @source, which holds @from, has in common with @target, which holds @to. */
void
rows_copy (gpointer target, Range to, gconstpointer source, Range from, gsize row_size)
{
  Range common = range_intersect (to, from);

  if (common.n > 0)
    memcpy ((guint8 *) target + (common.first - to.first) * row_size,
            (const guint8 *) source + (common.first - from.first) * row_size, common.n * row_size);
}

/* Copies @size bytes of each of @n_rows rows. */
void
copy_columns (guint8 *target,
              gsize target_stride,
              const guint8 *source,
              gsize source_stride,
              gsize n_rows,
              gsize size)
{
  for (gsize row = 0; row < n_rows; row++)
    memcpy (target + row * target_stride, source + row * source_stride, size);
}

/* Each rank has its own block in place in @whole, and gets those of the others. */
void
rows_share (gpointer whole, gsize n_rows, gsize row_size)
{
  if (n_rows * row_size <= PIECE)
    {
      g_autofree int *sizes = g_new (int, job.size);
      g_autofree int *offsets = g_new (int, job.size);

      for (int rank = 0; rank < job.size; rank++)
        {
          sizes[rank] = (int) (block_of (n_rows, rank).n * row_size);
          offsets[rank] = (int) (block_of (n_rows, rank).first * row_size);
        }

      MPI_Allgatherv (MPI_IN_PLACE, 0, MPI_BYTE, whole, sizes, offsets, MPI_BYTE, job.comm);
      return;
    }

  /* The ring that MPI would use at this size, without its limit on offsets. */
  for (int step = 0; step < job.size - 1; step++)
    {
      Range sent = block_of (n_rows, (job.rank + job.size - step) % job.size);
      Range received = block_of (n_rows, (job.rank + job.size - step - 1) % job.size);
      Transfers transfers = { 0 };

      transfers_receive (&transfers, (guint8 *) whole + received.first * row_size,
                         received.n * row_size, (job.rank + job.size - 1) % job.size);
      transfers_send (&transfers, (guint8 *) whole + sent.first * row_size, sent.n * row_size,
                      (job.rank + 1) % job.size);
      transfers_finish (&transfers);
    }
}

/* Each rank offers its @block, and gets in @target the rows that @wanted lists for it. */
void
rows_fetch (gpointer target, const Range *wanted, gconstpointer block, gsize n_rows, gsize row_size)
{
  Range own = block_of (n_rows, job.rank);
  Range to = wanted[job.rank];
  Transfers transfers = { 0 };
  gboolean all_want_all = TRUE;

  rows_copy (target, to, block, own, row_size);

  for (int rank = 0; rank < job.size; rank++)
    all_want_all &= wanted[rank].n == n_rows;

  if (all_want_all)
    {
      rows_share (target, n_rows, row_size);
      return;
    }

  for (int rank = 0; rank < job.size; rank++)
    {
      Range received = range_intersect (to, block_of (n_rows, rank));
      Range sent = range_intersect (wanted[rank], own);

      if (rank != job.rank && received.n > 0)
        transfers_receive (&transfers, (guint8 *) target + (received.first - to.first) * row_size,
                           received.n * row_size, rank);
      if (rank != job.rank && sent.n > 0)
        transfers_send (&transfers, (const guint8 *) block + (sent.first - own.first) * row_size,
                        sent.n * row_size, rank);
    }

  transfers_finish (&transfers);
}
