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

typedef struct
{
  double a;
  double b;
  CoheriqKernelsEdge edge;
} Stencil;

static gboolean
apply (Call *call, const Stencil *stencil, CoheriqKernelsArray *x, CoheriqKernelsArray *out)
{
  return coheriq_kernels_domain_stencil (call->next, x, stencil->a, stencil->b, stencil->edge, out,
                                         &call->error);
}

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
load_edges (const Strip *strip, CoheriqKernelsArray *block, CoheriqKernelsEdge edge, GError **error)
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

  if (edge == COHERIQ_KERNELS_EDGE_ZERO)
    {
      memset (strip_row (strip, ABOVE), 0, strip->row_size);
      memset (strip_row (strip, BELOW), 0, strip->row_size);
    }

  return TRUE;
}

/* With wrapped edges, one rank may be both neighbours. Its messages are then told apart by their
 * order, so every rank sends downwards first. */
static void
exchange (const Strip *strip, Transfers *transfers, gsize n_rows, gboolean wraps)
{
  int n_ranks = (int) MIN ((gsize) job.size, n_rows);
  int above = (job.rank + n_ranks - 1) % n_ranks;
  int below = (job.rank + 1) % n_ranks;
  gboolean has_above = wraps || job.rank > 0;
  gboolean has_below = wraps || job.rank + 1 < n_ranks;

  if (has_above)
    transfers_receive (transfers, strip_row (strip, ABOVE), strip->row_size, above);
  if (has_below)
    {
      transfers_receive (transfers, strip_row (strip, BELOW), strip->row_size, below);
      transfers_send (transfers, strip_row (strip, LAST), strip->row_size, below);
    }
  if (has_above)
    transfers_send (transfers, strip_row (strip, FIRST), strip->row_size, above);
}

static gboolean
store_row (Call *call, gsize row, gconstpointer data)
{
  g_auto (CoheriqKernelsMapping) target = { 0 };

  if (!coheriq_kernels_array_map (call->out[0], COHERIQ_KERNELS_ACCESS_OVERWRITE, row, 1, &target,
                                  &call->error))
    return FALSE;

  memcpy (target.data, data, array_get_row_size (call->out[0]));
  return TRUE;
}

/* The results go into the rows that follow the strip. */
static void
redo_edges (Call *call, const Strip *strip, const Stencil *stencil)
{
  g_autoptr (CoheriqKernelsArray) x = array_new_view (call->out[0], strip->data, N_STRIP_ROWS);
  g_autoptr (CoheriqKernelsArray) out =
      array_new_view (call->out[0], strip_row (strip, N_STRIP_ROWS), N_STRIP_ROWS);
  gsize n_rows = coheriq_kernels_array_get_n_rows (call->out[0]);

  if (n_rows == 1)
    {
      strip_copy (strip, AFTER_FIRST, BELOW);
      strip_copy (strip, BEFORE_LAST, ABOVE);
    }

  if (apply (call, stencil, x, out) && store_row (call, 0, strip_row (strip, N_STRIP_ROWS + FIRST)))
    store_row (call, n_rows - 1, strip_row (strip, N_STRIP_ROWS + LAST));
}

static void
apply_with_halo (Call *call, gsize n_rows, const Stencil *stencil)
{
  gsize row_size = array_get_row_size (call->out[0]);
  g_autofree guint8 *data = scratch_new (2 * N_STRIP_ROWS * row_size, &call->error);
  const Strip strip = { data, row_size };
  Transfers transfers = { 0 };

  if (data == NULL || !load_edges (&strip, call->in[0], stencil->edge, &call->error))
    return;

  handshake_begin (&call->signature, NULL);
  exchange (&strip, &transfers, n_rows, stencil->edge == COHERIQ_KERNELS_EDGE_WRAP);
  apply (call, stencil, call->in[0], call->out[0]);

  handshake_end (&call->signature);
  transfers_finish (&transfers);

  if (call->error == NULL)
    redo_edges (call, &strip, stencil);
}

gboolean
distribute_stencil (CoheriqKernelsDomain *self,
                    CoheriqKernelsArray *x,
                    double a,
                    double b,
                    CoheriqKernelsEdge edge,
                    CoheriqKernelsArray *out,
                    GError **error)
{
  const Stencil stencil = { a, b, edge };
  Call call = {
    { "laplacian", { x }, { out }, 2, { a, b }, edge != COHERIQ_KERNELS_EDGE_NEAREST, { edge } }
  };
  gsize n_rows = coheriq_kernels_array_get_n_rows (x);

  if (!call_begin (&call, self))
    return call_end (&call, error);

  if (job.size == 1 || n_rows == 1)
    apply (&call, &stencil, call.in[0], call.out[0]);
  else if (block_of (n_rows, job.rank).n == 0)
    handshake (&call.signature, NULL);
  else
    apply_with_halo (&call, n_rows, &stencil);

  return call_end (&call, error);
}

gboolean
distribute_laplacian (CoheriqKernelsDomain *self,
                      CoheriqKernelsArray *x,
                      double a,
                      double b,
                      CoheriqKernelsArray *out,
                      GError **error)
{
  return distribute_stencil (self, x, a, b, COHERIQ_KERNELS_EDGE_NEAREST, out, error);
}
