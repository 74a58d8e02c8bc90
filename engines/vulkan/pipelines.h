/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cache.h"
#include "pace.h"
#include "shaders.h"

typedef struct
{
  VulkanVariant variant;
  VkPipeline handle;
  gboolean has_run; /* atomic */

  /* One for each set of bindings that may be in the host's memory, since a shader that reads across
   * the bus can take fifty times as long. They are under the device's lock. */
  VulkanPace paces[1 << VULKAN_N_BINDINGS];
} VulkanPipeline;

/* Every pipeline has the one layout. */
struct _VulkanPipelines
{
  VkDescriptorSetLayout set_layout;
  VkPipelineLayout layout;

  GMutex lock;
  GHashTable *known;
  VulkanCache cache;
  guint64 n_attempts;
};

VkResult vulkan_pipelines_open (VulkanDevice *device);
void vulkan_pipelines_close (VulkanDevice *device);
void vulkan_pipelines_settle (VulkanDevice *device);

VulkanPipeline *vulkan_pipelines_get (VulkanDevice *device,
                                      const VulkanVariant *variant,
                                      GError **error);
