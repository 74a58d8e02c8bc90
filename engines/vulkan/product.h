/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "job.h"

/* c = a·b, with a m×k and b k×n elements. c starts at the real number `c_first` of its chunk. The
 * chunk of a factor that is transposed holds its transpose. */
typedef struct
{
  VulkanChunk *a;
  VulkanChunk *b;
  VulkanChunk *c;
  gsize c_first;
  gsize m;
  gsize k;
  gsize n;
  gboolean transposes_a;
  gboolean transposes_b;
} VulkanProduct;

void vulkan_multiply_matrices (VulkanJob *job, const VulkanProduct *given);
