/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class all-pairs, by pairs.comp. The points are cut into blocks, and each pair of blocks is a
 * dispatch. */

#include "kernels.h"
#include "tally.h"

#define P_PER_THREAD 4
#define WORK_PER_PAIR 12

/* A block with itself needs only the tiles on and below the diagonal. */
static gsize
count_groups (const VulkanJob *job, gsize n_p, gsize n_q, gboolean is_diagonal)
{
  gsize n_down = vulkan_divide_up (n_p, P_PER_THREAD * job->device->threads);
  gsize n_across = vulkan_divide_up (n_q, job->device->threads);

  return is_diagonal ? P_PER_THREAD * n_down * (n_down - 1) / 2 + n_across : n_down * n_across;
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
  gsize threads, block;

  vulkan_job_begin (&job, points_array);
  points = vulkan_job_read (&job, points_array);
  weights = vulkan_job_read (&job, weights_array);
  threads = job.device->threads;
  block = MIN (vulkan_job_get_range (&job) / 4, 256 * threads);

  tally = vulkan_tally_begin (&job, n <= block ? count_groups (&job, n, n, TRUE) : G_MAXUINT64);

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
          .n_groups = count_groups (&job, n_p, n_q, p == q),
          .group_work = WORK_PER_PAIR * P_PER_THREAD * threads * MIN (n_q, threads),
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
