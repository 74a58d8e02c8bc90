/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "job.h"

/* Sums of vectors. `from` holds `n_terms` vectors of `length` real numbers for each of `n_sums`.
 * The sums are written one after another, in rows of `width` numbers that are `stride` apart. */
typedef struct
{
  VulkanSpan to;
  VulkanSpan from;
  gsize n_sums;
  gsize n_terms;
  gsize length;
  gsize width;
  gsize stride;
  double scale;
  gboolean accumulates; /* the scaled sums are added to what `to` holds */
} VulkanFold;

void vulkan_fold (VulkanJob *job, const VulkanFold *fold);
