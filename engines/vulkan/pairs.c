/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class all-pairs, by pairs.comp. The points are cut into blocks, and each pair of blocks is a
 * dispatch, short enough for a driver's watchdog. */

#include "kernels.h"
#include "tally.h"

#define P_PER_GROUP (4 * VULKAN_THREADS)
#define Q_PER_GROUP VULKAN_THREADS
#define MAX_BLOCK ((gsize) 1 << 16)

static gsize
count_groups (gsize n_p, gsize n_q)
{
  return vulkan_divide_up (n_p, P_PER_GROUP) * vulkan_divide_up (n_q, Q_PER_GROUP);
}

static gboolean
vulkan_potential (CoheriqKernelsDomain *self,
                  CoheriqKernelsArray *points_array,
                  CoheriqKernelsArray *weights_array,
                  double *result,
                  GError **error)
{
  gsize n = coheriq_kernels_array_get_n_rows (points_array);
  VulkanChunk *points, *weights;
  VulkanTally tally;
  VulkanJob job;
  gsize block;

  vulkan_job_begin (&job, self, points_array);
  points = vulkan_job_read (&job, points_array);
  weights = vulkan_job_read (&job, weights_array);
  block = MIN (vulkan_job_get_range (&job) / 4, MAX_BLOCK);
  tally = vulkan_tally_begin (&job, FALSE, n <= block ? count_groups (n, n) : G_MAXUINT64);

  for (gsize p = 0; p < n && vulkan_job_is_well (&job); p += block)
    for (gsize q = 0; q <= p; q += block)
      {
        const gsize n_p = MIN (n - p, block);
        const gsize n_q = MIN (n - q, block);
        VulkanDispatch dispatch = {
          .shader = VULKAN_SHADER_PAIRS,
          .constants = { weights != NULL },
          .spans = { [1] = vulkan_job_span (&job, points, 3 * p, 3 * n_p),
                     vulkan_job_span (&job, points, 3 * q, 3 * n_q),
                     vulkan_job_span (&job, weights, p, n_p),
                     vulkan_job_span (&job, weights, q, n_q) },
          .words = { n_p, n_q, p == q },
          .n_groups = count_groups (n_p, n_q),
          .is_slow = n_p == MAX_BLOCK,
        };

        vulkan_tally_dispatch (&tally, &dispatch);
      }

  vulkan_tally_end (&tally);
  *result = vulkan_tally_get (&tally, 0);

  return vulkan_job_end (&job, error);
}

void
vulkan_pairs_install (CoheriqKernelsDomainClass *klass)
{
  klass->potential = vulkan_potential;
}
