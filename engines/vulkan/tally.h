/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "job.h"

/* The end of a kernel that gives a number. Each workgroup writes a pair straight to the host's
 * memory, and the host combines them: that saves a dispatch, and rounds less. */
typedef struct
{
  VulkanJob *job;
  VulkanChunk *pairs;
  gsize capacity;
  gsize n_pending;
  double total[2];
  double lost[2];
} VulkanTally;

/* The most workgroups in a dispatch that gives pairs. */
static inline gsize
vulkan_tally_get_max_groups (const VulkanJob *job)
{
  return MIN (vulkan_job_get_range (job) / 4, 1 << 16);
}

VulkanTally vulkan_tally_begin (VulkanJob *job, guint64 n_groups);
void vulkan_tally_dispatch (VulkanTally *tally, VulkanDispatch *dispatch);
void vulkan_tally_end (VulkanTally *tally);
double vulkan_tally_get (const VulkanTally *tally, int part);
