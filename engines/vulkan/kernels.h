/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "job.h"

/* Each family of kernels puts its overrides in the engine's class. */
void vulkan_dense_install (CoheriqKernelsDomainClass *klass);
void vulkan_divergent_install (CoheriqKernelsDomainClass *klass);
void vulkan_elementwise_install (CoheriqKernelsDomainClass *klass);
void vulkan_expression_install (CoheriqKernelsDomainClass *klass);
void vulkan_fft_install (CoheriqKernelsDomainClass *klass);
void vulkan_pairs_install (CoheriqKernelsDomainClass *klass);
void vulkan_reduction_install (CoheriqKernelsDomainClass *klass);
void vulkan_scan_install (CoheriqKernelsDomainClass *klass);
void vulkan_short_time_install (CoheriqKernelsDomainClass *klass);
void vulkan_stencil_install (CoheriqKernelsDomainClass *klass);
void vulkan_transpose_install (CoheriqKernelsDomainClass *klass);
