/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "job.h"

/* Each family of kernels puts its overrides in the engine's class. */
void vulkan_dense_install (CoheriqKernelsDomainClass *klass);
void vulkan_divergent_install (CoheriqKernelsDomainClass *klass);
void vulkan_elementwise_install (CoheriqKernelsDomainClass *klass);
void vulkan_fft_install (CoheriqKernelsDomainClass *klass);
void vulkan_pairs_install (CoheriqKernelsDomainClass *klass);
void vulkan_reduction_install (CoheriqKernelsDomainClass *klass);
void vulkan_scan_install (CoheriqKernelsDomainClass *klass);
void vulkan_stencil_install (CoheriqKernelsDomainClass *klass);

/* c = a·b, with a m×k and b k×n elements. c starts at the real number `c_first` of its chunk. */
typedef struct
{
  VulkanChunk *a;
  VulkanChunk *b;
  VulkanChunk *c;
  gsize c_first;
  gsize m;
  gsize k;
  gsize n;
} VulkanProduct;

void vulkan_multiply_matrices (VulkanJob *job, const VulkanProduct *product);
void vulkan_multiply_rows (
    VulkanJob *job, VulkanSpan out, VulkanSpan x, gsize x_parts, VulkanSpan y, gsize y_parts);
