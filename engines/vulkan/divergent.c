/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class divergent, by ball.comp. */

#include "kernels.h"
#include "tally.h"

#define POINTS_PER_THREAD 64
#define MAX_GROUPS ((gsize) 1 << 14)

/* Hardly a point needs more than eight coordinates, and each is a quarter of a block of Philox. */
#define WORK_PER_POINT(dims) ((gsize) 16 * MIN (dims, 8))

static gboolean
vulkan_ball_hits (CoheriqKernelsDomain *self,
                  guint64 first,
                  guint64 n,
                  guint dims,
                  guint64 seed,
                  guint64 *hits,
                  GError **error)
{
  guint64 base = first - first % 4;
  guint64 end = first + n;
  VulkanTally tally;
  VulkanJob job;
  gsize per_group, piece;

  vulkan_job_begin (&job, NULL);
  per_group = POINTS_PER_THREAD * job.device->threads;
  piece = MIN (vulkan_tally_get_max_groups (&job), MAX_GROUPS) * per_group;
  tally = vulkan_tally_begin (&job, (end - base - 1) / per_group + 1);

  for (; base < end && vulkan_job_is_well (&job); base += piece)
    {
      const gsize n_points = (gsize) MIN (end - base, piece);
      VulkanDispatch dispatch = {
        .shader = VULKAN_SHADER_BALL,
        .words = { (guint32) (base / 4), base / 4 >> 32, MAX (first, base) - base, n_points, dims,
                   (guint32) seed, seed >> 32 },
        .n_groups = vulkan_divide_up (n_points, per_group),
        .group_work = MIN (n_points, per_group) * WORK_PER_POINT (dims),
      };

      vulkan_tally_dispatch (&tally, &dispatch);
    }

  /* The tally's two parts hold a sum of integers exactly. */
  vulkan_tally_end (&tally);
  *hits = (guint64) tally.total[0] + (guint64) (gint64) tally.lost[0];

  return vulkan_job_end (&job, error);
}

void
vulkan_divergent_install (CoheriqKernelsDomainClass *klass)
{
  klass->ball_hits = vulkan_ball_hits;
}
