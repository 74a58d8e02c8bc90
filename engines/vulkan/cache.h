/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "device.h"

typedef struct
{
  VkPipelineCache handle; /* VK_NULL_HANDLE if the driver gives none */
  gsize saved_size;
} VulkanCache;

VulkanCache vulkan_cache_load (VulkanDevice *device);
void vulkan_cache_save (VulkanDevice *device, VulkanCache *cache);
