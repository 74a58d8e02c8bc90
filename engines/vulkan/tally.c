/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tally.h"

#include <math.h>

/* @n_groups is at least that of any one dispatch; if it is that of all, the host waits once. */
VulkanTally
vulkan_tally_begin (VulkanJob *job, guint64 n_groups)
{
  gsize capacity = (gsize) MIN (n_groups, vulkan_tally_get_max_groups (job));

  return (VulkanTally){
    .job = job,
    .pairs = vulkan_job_take_scratch (job, VULKAN_HEAP_HOST, 2 * capacity * job->real_size),
    .capacity = capacity,

  };
}

/* Neumaier's compensated sum. */
static void
add (double *total, double *lost, double value)
{
  double sum = *total + value;

  *lost += fabs (*total) >= fabs (value) ? (*total - sum) + value : (value - sum) + *total;
  *total = sum;
}

/* Waits for the pending pairs, and adds them to the total. */
void
vulkan_tally_end (VulkanTally *tally)
{
  VulkanJob *job = tally->job;

  if (!vulkan_job_is_well (job) ||
      !vulkan_queue_wait_for (job->device, tally->pairs, COHERIQ_KERNELS_ACCESS_READ, &job->error))
    return;

  for (gsize i = 0; i < 2 * tally->n_pending; i++)
    {
      gconstpointer data = tally->pairs->data;
      double value =
          job->real_size == sizeof (float) ? ((const float *) data)[i] : ((const double *) data)[i];

      add (&tally->total[i % 2], &tally->lost[i % 2], value);
    }

  tally->n_pending = 0;
}

/* Runs @dispatch, with its first span filled in. */
void
vulkan_tally_dispatch (VulkanTally *tally, VulkanDispatch *dispatch)
{
  g_assert (dispatch->n_groups <= tally->capacity);

  if (tally->n_pending + dispatch->n_groups > tally->capacity)
    vulkan_tally_end (tally);

  dispatch->spans[0] =
      vulkan_job_span (tally->job, tally->pairs, 2 * tally->n_pending, 2 * dispatch->n_groups);
  vulkan_job_dispatch (tally->job, dispatch);
  tally->n_pending += dispatch->n_groups;
}

/* Gets a part of the total, in the job's precision. */
double
vulkan_tally_get (const VulkanTally *tally, int part)
{
  double value = tally->total[part] + (isfinite (tally->total[part]) ? tally->lost[part] : 0);

  return tally->job->real_size == sizeof (float) ? (float) value : value;
}
