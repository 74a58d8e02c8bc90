/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The Laplacian, with a halo exchange.
 *
 * While the halo travels, the next engine does the block as if it were the whole array, which gets
 * all rows right but the first and last. It then does a strip of six rows, which holds those two
 * with their true neighbours. So the block is never copied, and stays on its device. */

#include "call.h"

enum
{
  ABOVE,
  FIRST,
  AFTER_FIRST,
  BEFORE_LAST,
  LAST,
  BELOW,
  N_STRIP_ROWS
};

typedef struct
{
  guint8 *data;
  gsize row_size;
} Strip;

static guint8 *
strip_row (const Strip *strip, guint row)
{
  return strip->data + row * strip->row_size;
}

static void
strip_copy (const Strip *strip, guint to, guint from)
{
  memcpy (strip_row (strip, to), strip_row (strip, from), strip->row_size);
}

/* Fills the strip as if the block had no neighbours. */
static gboolean
load_edges (const Strip *strip, CoheriqKernelsArray *block, GError **error)
{
  g_auto (CoheriqKernelsMapping) top = { 0 };
  g_auto (CoheriqKernelsMapping) bottom = { 0 };
  gsize n_rows = coheriq_kernels_array_get_n_rows (block);
  gsize depth = MIN (n_rows, 2);

  if (!coheriq_kernels_array_map (block, COHERIQ_KERNELS_ACCESS_READ, 0, depth, &top, error) ||
      !coheriq_kernels_array_map (block, COHERIQ_KERNELS_ACCESS_READ, n_rows - depth, depth,
                                  &bottom, error))
    return FALSE;

  memcpy (strip_row (strip, FIRST), top.data, depth * strip->row_size);
  memcpy (strip_row (strip, BELOW - depth), bottom.data, depth * strip->row_size);
  strip_copy (strip, ABOVE, FIRST);
  strip_copy (strip, BELOW, LAST);

  return TRUE;
}

static void
exchange (const Strip *strip, Transfers *transfers, guint edge, guint halo, int rank)
{
  transfers_receive (transfers, strip_row (strip, halo), strip->row_size, rank);
  transfers_send (transfers, strip_row (strip, edge), strip->row_size, rank);
}

static gboolean
store_row (Call *call, gsize row, gconstpointer data)
{
  g_auto (CoheriqKernelsMapping) target = { 0 };

  if (!coheriq_kernels_array_map (call->out, COHERIQ_KERNELS_ACCESS_OVERWRITE, row, 1, &target,
                                  &call->error))
    return FALSE;

  memcpy (target.data, data, array_get_row_size (call->out));
  return TRUE;
}

/* The results go into the rows that follow the strip. */
static void
redo_edges (Call *call, const Strip *strip, double a, double b)
{
  g_autoptr (CoheriqKernelsArray) x = array_new_view (call->out, strip->data, N_STRIP_ROWS);
  g_autoptr (CoheriqKernelsArray) out =
      array_new_view (call->out, strip_row (strip, N_STRIP_ROWS), N_STRIP_ROWS);
  gsize n_rows = coheriq_kernels_array_get_n_rows (call->out);

  if (n_rows == 1)
    {
      strip_copy (strip, AFTER_FIRST, BELOW);
      strip_copy (strip, BEFORE_LAST, ABOVE);
    }

  if (coheriq_kernels_domain_laplacian (call->next, x, a, b, out, &call->error) &&
      store_row (call, 0, strip_row (strip, N_STRIP_ROWS + FIRST)))
    store_row (call, n_rows - 1, strip_row (strip, N_STRIP_ROWS + LAST));
}

static void
laplacian_with_halo (Call *call, gsize n_rows, double a, double b)
{
  gsize row_size = array_get_row_size (call->out);
  g_autofree guint8 *data = scratch_new (2 * N_STRIP_ROWS * row_size, &call->error);
  const Strip strip = { data, row_size };
  Range own = block_of (n_rows, job.rank);
  Transfers transfers = { 0 };

  if (data == NULL || !load_edges (&strip, call->in[0], &call->error))
    return;

  handshake_begin (&call->signature, NULL);
  if (own.first > 0)
    exchange (&strip, &transfers, FIRST, ABOVE, job.rank - 1);
  if (range_end (own) < n_rows)
    exchange (&strip, &transfers, LAST, BELOW, job.rank + 1);

  coheriq_kernels_domain_laplacian (call->next, call->in[0], a, b, call->out, &call->error);

  handshake_end (&call->signature);
  transfers_finish (&transfers);

  if (call->error == NULL)
    redo_edges (call, &strip, a, b);
}

gboolean
distribute_laplacian (CoheriqKernelsDomain *self,
                      CoheriqKernelsArray *x,
                      double a,
                      double b,
                      CoheriqKernelsArray *out,
                      GError **error)
{
  Call call = { { "laplacian", { x }, out, 2, { a, b } } };
  gsize n_rows = coheriq_kernels_array_get_n_rows (x);

  if (!call_begin (&call, self))
    return call_end (&call, error);

  if (job.size == 1 || n_rows == 1)
    coheriq_kernels_domain_laplacian (call.next, call.in[0], a, b, call.out, &call.error);
  else if (block_of (n_rows, job.rank).n == 0)
    handshake (&call.signature, NULL);
  else
    laplacian_with_halo (&call, n_rows, a, b);

  return call_end (&call, error);
}
