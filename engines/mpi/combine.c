/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes one result of the partial results that the ranks have of all of it. The terms were split
 * as rows are, so the ranks that had any come first. They are combined in the order of the ranks,
 * which makes the rounding repeatable. */

#include "combine.h"

#include <math.h>

static inline double
get_part (gconstpointer data, gsize i, gboolean is_single)
{
  return is_single ? ((const float *) data)[i] : ((const double *) data)[i];
}

static inline void
set_part (gpointer data, gsize i, gboolean is_single, long double value)
{
  if (is_single)
    ((float *) data)[i] = (float) value;
  else
    ((double *) data)[i] = (double) value;
}

static inline long double
fold (CoheriqKernelsReduction reduction, long double total, double value)
{
  if (reduction == COHERIQ_KERNELS_REDUCTION_SUM)
    return total + value;

  return isnan (value) ||
                 (reduction == COHERIQ_KERNELS_REDUCTION_MAX ? value > total : value < total)
             ? value
             : total;
}

/* Collective. Each rank gets its own rows of every partial result, and writes its block of the
 * output. */
void
combine_partials (Call *call,
                  CoheriqKernelsArray *partial,
                  gsize n_terms,
                  CoheriqKernelsReduction reduction)
{
  int n_ranks = (int) MIN ((gsize) job.size, n_terms);
  gsize n_rows = coheriq_kernels_array_get_n_rows (partial);
  gsize row_size = array_get_row_size (partial);
  gsize size = array_get_size (call->out[0]);
  gsize n_parts = coheriq_kernels_array_get_n_elements (call->out[0]) * array_count_parts (partial);
  gboolean is_single = array_is_single (partial);
  g_autofree guint8 *received = scratch_new (n_ranks * size, &call->error);
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  Transfers transfers = { 0 };

  if (received == NULL ||
      !coheriq_kernels_array_map_all (partial, COHERIQ_KERNELS_ACCESS_READ, &source,
                                      &call->error) ||
      !coheriq_kernels_array_map_all (call->out[0], COHERIQ_KERNELS_ACCESS_OVERWRITE, &target,
                                      &call->error))
    return;

  handshake (&call->signature, NULL);
  for (int rank = 0; rank < n_ranks; rank++)
    transfers_receive (&transfers, received + rank * size, size, rank);
  for (int rank = 0; rank < job.size && job.rank < n_ranks; rank++)
    transfers_send (&transfers, (guint8 *) source.data + block_of (n_rows, rank).first * row_size,
                    block_of (n_rows, rank).n * row_size, rank);
  transfers_finish (&transfers);

  for (gsize i = 0; i < n_parts; i++)
    {
      long double total = get_part (received, i, is_single);

      for (int rank = 1; rank < n_ranks; rank++)
        total = fold (reduction, total, get_part (received + rank * size, i, is_single));
      set_part (target.data, i, is_single, total);
    }
}

/* Collective. Replaces the one element of @scalar, a partial result, with the result. It travels
 * in the handshake. */
void
combine_scalars (Call *call,
                 CoheriqKernelsArray *scalar,
                 gsize n_terms,
                 CoheriqKernelsReduction reduction)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gsize n_parts = array_count_parts (scalar);
  gboolean is_single = array_is_single (scalar);
  Payload own = { 0 };

  if (!coheriq_kernels_array_map_all (scalar, COHERIQ_KERNELS_ACCESS_WRITE, &mapping, &call->error))
    return;

  for (gsize i = 0; i < n_parts && (gsize) job.rank < n_terms; i++)
    own.reals[i] = get_part (mapping.data, i, is_single);
  handshake (&call->signature, &own);

  for (gsize i = 0; i < n_parts; i++)
    {
      long double total = handshake_get_payload (0)->reals[i];

      for (int rank = 1; (gsize) rank < MIN ((gsize) job.size, n_terms); rank++)
        total = fold (reduction, total, handshake_get_payload (rank)->reals[i]);
      set_part (mapping.data, i, is_single, total);
    }
}
