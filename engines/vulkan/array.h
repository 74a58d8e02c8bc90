/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "commands.h"

#define VULKAN_TYPE_ARRAY (vulkan_array_get_type ())

G_DECLARE_FINAL_TYPE (CoheriqVulkanArray, vulkan_array, VULKAN, ARRAY, CoheriqKernelsArray)

CoheriqKernelsArray *vulkan_array_new (
    VulkanDevice *device, CoheriqKernelsDtype dtype, guint n_dims, gsize n_rows, gsize n_columns);

VulkanChunk *vulkan_array_begin_use (CoheriqVulkanArray *self, GError **error);
gboolean vulkan_array_end_use (CoheriqVulkanArray *self, gboolean was_written, GError **error);
void vulkan_array_poison (CoheriqVulkanArray *self, const GError *cause);

static inline gsize
vulkan_size_of (CoheriqKernelsArray *array)
{
  return coheriq_kernels_array_get_n_elements (array) *
         coheriq_kernels_dtype_get_size (coheriq_kernels_array_get_dtype (array));
}
