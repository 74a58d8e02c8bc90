/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The candidates that concern the whole job, and no array. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

/**
 * coheriq_kernels_domain_synchronize: (virtual synchronize)
 * @self: a lineage entry
 * @error: return location for an error
 *
 * Runs [func@synchronize] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_synchronize (CoheriqKernelsDomain *self, GError **error)
{
  return WALK (self, synchronize, error, WALK_ERROR);
}

/**
 * coheriq_kernels_synchronize:
 * @error: return location for an error
 *
 * Waits until all queued work is done, and reports a failure in it. Mapping an array waits by
 * itself, so this is for timing.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_synchronize (GError **error)
{
  CoheriqKernelsDomain *head = coheriq_kernels_use ("synchronize", error);

  return head != NULL && coheriq_kernels_domain_synchronize (head, error);
}

/**
 * coheriq_kernels_domain_is_root: (virtual is_root)
 * @self: a lineage entry
 * @is_root: (out): return location for the answer
 * @error: return location for an error
 *
 * Runs [func@is_root] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_is_root (CoheriqKernelsDomain *self, gboolean *is_root, GError **error)
{
  g_return_val_if_fail (is_root != NULL, FALSE);

  return WALK (self, is_root, error, is_root, WALK_ERROR);
}

/**
 * coheriq_kernels_is_root:
 * @is_root: (out): return location for the answer
 * @error: return location for an error
 *
 * Tells whether this is the one process that should write a job’s output. It always is, unless the
 * engine spreads the job over several.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_is_root (gboolean *is_root, GError **error)
{
  CoheriqKernelsDomain *head = coheriq_kernels_use ("is_root", error);

  return head != NULL && coheriq_kernels_domain_is_root (head, is_root, error);
}
