/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Adding up vectors, by fold.comp. Many terms are first added in runs, so that the work fills a GPU
 * and the error grows slowly. */

#include "fold.h"

#define LOG_COLUMNS 5
#define MAX_RUN 512

static void
add_runs (VulkanJob *job, const VulkanFold *fold, gsize n_runs)
{
  const guint log_columns = MIN (vulkan_log2 (2 * fold->length - 1), LOG_COLUMNS);
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_FOLD,
    .spans = { fold->to, fold->from },
    .words = { fold->length, fold->n_terms, MAX_RUN, fold->width, (guint32) fold->stride,
               log_columns, fold->accumulates },
    .numbers = { fold->scale },
    .n_groups = fold->n_sums * n_runs * vulkan_divide_up (fold->length, (gsize) 1 << log_columns),
  };

  vulkan_job_dispatch (job, &dispatch);
}

void
vulkan_fold (VulkanJob *job, const VulkanFold *fold)
{
  const gsize n_runs = vulkan_divide_up (fold->n_terms, MAX_RUN);
  VulkanFold runs = *fold, rest = *fold;

  if (n_runs == 1)
    {
      add_runs (job, fold, 1);
      return;
    }

  /* Scaling the runs keeps a mean from overflowing where its terms do not come near that. */
  runs.to = vulkan_job_span (job, NULL, 0, fold->n_sums * n_runs * fold->length);
  runs.to.chunk = vulkan_job_take_scratch (job, VULKAN_HEAP_DEVICE, runs.to.size);
  runs.width = runs.stride = fold->length;
  runs.accumulates = FALSE;
  add_runs (job, &runs, n_runs);

  rest.from = runs.to;
  rest.n_terms = n_runs;
  rest.scale = 1;
  vulkan_fold (job, &rest);
  vulkan_job_release_scratch (job, runs.to.chunk);
}
