/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels that need one number from each rank: reductions, counts and the scan.
 *
 * The numbers come with a handshake, and each rank combines them itself. MPI_Allreduce () would not
 * promise every rank the same rounding, and ranks that branch on a result must agree. */

#include "call.h"

#include <math.h>

static void
all_sum (Call *call, double *real, double *imag)
{
  if (job.size == 1)
    return;

  handshake (&call->signature, &(Payload){ .reals = { *real, *imag } });
  add_up_payloads (job.size, real, imag);
}

gboolean
distribute_sum (
    CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *real, double *imag, GError **error)
{
  Call call = { { "sum", { x } } };

  if (call_begin (&call, self) &&
      coheriq_kernels_domain_sum (call.next, call.in[0], real, imag, &call.error))
    all_sum (&call, real, imag);

  return call_end (&call, error);
}

gboolean
distribute_dot (CoheriqKernelsDomain *self,
                CoheriqKernelsArray *x,
                CoheriqKernelsArray *y,
                double *real,
                double *imag,
                GError **error)
{
  Call call = { { "dot", { x, y } } };

  if (call_begin (&call, self) &&
      coheriq_kernels_domain_dot (call.next, call.in[0], call.in[1], real, imag, &call.error))
    all_sum (&call, real, imag);

  return call_end (&call, error);
}

gboolean
distribute_max (CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *result, GError **error)
{
  Call call = { { "max", { x } } };

  *result = -INFINITY;
  if (call_begin (&call, self) && coheriq_kernels_array_get_n_rows (call.in[0]) > 0)
    coheriq_kernels_domain_max (call.next, call.in[0], result, &call.error);

  if (call.error == NULL && job.size > 1)
    {
      handshake (&call.signature, &(Payload){ .reals = { *result } });

      *result = -INFINITY;
      for (int rank = 0; rank < job.size && !isnan (*result); rank++)
        if (!(handshake_get_payload (rank)->reals[0] <= *result))
          *result = handshake_get_payload (rank)->reals[0];
    }

  return call_end (&call, error);
}

gboolean
distribute_ball_hits (CoheriqKernelsDomain *self,
                      guint64 first,
                      guint64 n,
                      guint dims,
                      guint64 seed,
                      guint64 *hits,
                      GError **error)
{
  Call call = { { "ball_hits", .n_counts = 4, .counts = { first, n, dims, seed } } };
  Range own = block_of (n, job.rank);

  if (call_begin (&call, self) &&
      coheriq_kernels_domain_ball_hits (call.next, first + own.first, own.n, dims, seed, hits,
                                        &call.error) &&
      job.size > 1)
    {
      handshake (&call.signature, &(Payload){ .counts = { *hits } });

      *hits = 0;
      for (int rank = 0; rank < job.size; rank++)
        *hits += handshake_get_payload (rank)->counts[0];
    }

  return call_end (&call, error);
}

static gboolean
read_last (CoheriqKernelsArray *array, Payload *last, GError **error)
{
  g_auto (CoheriqKernelsMapping) row = { 0 };
  gsize n_rows = coheriq_kernels_array_get_n_rows (array);
  gsize at = (coheriq_kernels_array_get_n_columns (array) - 1) * array_count_parts (array);

  if (n_rows == 0)
    return TRUE;
  if (!coheriq_kernels_array_map (array, COHERIQ_KERNELS_ACCESS_READ, n_rows - 1, 1, &row, error))
    return FALSE;

  for (gsize i = 0; i < array_count_parts (array); i++)
    last->reals[i] =
        array_is_single (array) ? ((float *) row.data)[at + i] : ((double *) row.data)[at + i];

  return TRUE;
}

/* No kernel adds a complex number, since coefficients are real. */
static void
add_complex (CoheriqKernelsArray *array, const double carry[2], GError **error)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gsize n_parts = 2 * coheriq_kernels_array_get_n_elements (array);

  if (!coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_WRITE, &mapping, error))
    return;

  if (array_is_single (array))
    for (float *part = mapping.data, *end = part + n_parts; part < end; part += 2)
      {
        part[0] += (float) carry[0];
        part[1] += (float) carry[1];
      }
  else
    for (double *part = mapping.data, *end = part + n_parts; part < end; part += 2)
      {
        part[0] += carry[0];
        part[1] += carry[1];
      }
}

/* Each rank scans its block, and then adds the exclusive scan of the blocks' totals. */
gboolean
distribute_cumsum (CoheriqKernelsDomain *self,
                   CoheriqKernelsArray *x,
                   CoheriqKernelsArray *out,
                   GError **error)
{
  Call call = { { "cumsum", { x }, { out } } };
  Payload total = { 0 };
  double carry[2];

  if (call_begin (&call, self) &&
      coheriq_kernels_domain_cumsum (call.next, call.in[0], call.out[0], &call.error) &&
      job.size > 1 && read_last (call.out[0], &total, &call.error))
    {
      handshake (&call.signature, &total);
      add_up_payloads (job.rank, &carry[0], &carry[1]);

      if (job.rank > 0 && array_count_parts (out) == 1)
        coheriq_kernels_domain_axpb (call.next, 1, call.out[0], carry[0], call.out[0], &call.error);
      else if (job.rank > 0)
        add_complex (call.out[0], carry, &call.error);
    }

  return call_end (&call, error);
}
