/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public side of the kernel class divergent. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

#include <glib/gi18n-lib.h>

#define MAX_DIMS 65536

/**
 * coheriq_kernels_domain_ball_hits: (virtual ball_hits)
 * @self: a lineage entry
 * @first: the number of the first point, usually 0
 * @n: how many points to try
 * @dims: the number of dimensions, from 1 to 65536
 * @seed: picks the sequence of points
 * @hits: (out): return location for the count
 * @error: return location for an error
 *
 * Runs [func@ball_hits] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_ball_hits (CoheriqKernelsDomain *self,
                                  guint64 first,
                                  guint64 n,
                                  guint dims,
                                  guint64 seed,
                                  guint64 *hits,
                                  GError **error)
{
  g_return_val_if_fail (hits != NULL, FALSE);

  if (dims < 1 || dims > MAX_DIMS)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                   _ ("ball_hits: the number of dimensions must be from 1 to %d, not %u"), MAX_DIMS,
                   dims);
      return FALSE;
    }

  if (first > G_MAXINT64 || n > G_MAXINT64 - first)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_VALUE,
                   _ ("ball_hits: the points must be numbered below 2⁶³"));
      return FALSE;
    }

  *hits = 0;
  return n == 0 || WALK (self, ball_hits, error, first, n, dims, seed, hits, WALK_ERROR);
}

/**
 * coheriq_kernels_ball_hits:
 * @first: the number of the first point, usually 0
 * @n: how many points to try
 * @dims: the number of dimensions, from 1 to 65536
 * @seed: picks the sequence of points
 * @hits: (out): return location for the count
 * @error: return location for an error
 *
 * Counts how many of @n uniform points of the cube (−1, 1)ᵈ lie in the unit ball. The count is
 * exact, and the same on every engine.
 *
 * Coordinate k of point i comes from word i mod 4 of Philox4x32-10, with the counter (low and high
 * half of i div 4, k, 0) and the key (low and high half of @seed). With u the word’s top 16 bits
 * and c = 2u − 65535, the point is a hit if Σ c² < 2³².
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_ball_hits (
    guint64 first, guint64 n, guint dims, guint64 seed, guint64 *hits, GError **error)
{
  CoheriqKernelsDomain *head = coheriq_kernels_use ("ball_hits", error);

  return head != NULL && coheriq_kernels_domain_ball_hits (head, first, n, dims, seed, hits, error);
}
