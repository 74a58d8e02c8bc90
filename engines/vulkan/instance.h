/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "api.h"
#include "options.h"

#include <coheriq/coheriq.h>
#include <unistd.h>

/* The threads of a workgroup, unless the debugging word `threads` gives another number. */
#define VULKAN_THREADS 256

/* A physical device that can run the engine. */
typedef struct
{
  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties properties;
  VkPhysicalDeviceVulkan11Properties properties_1_1;
  VkPhysicalDeviceVulkan12Properties properties_1_2;
  VkPhysicalDeviceMemoryProperties memory;
  VkDeviceSize max_allocation;
  guint32 queue_family;
  guint32 timestamp_bits; /* 0 if the queue has no clock */
  gboolean has_float64;
  gboolean has_full_subgroups;
  gboolean has_memory_budget;
  gboolean has_statistics;
} VulkanHardware;

typedef struct
{
  pid_t process;
  VulkanOptions options;
  VulkanInstanceApi vk;
  VkInstance handle;
  VkDebugUtilsMessengerEXT messenger;
  PFN_vkDestroyDebugUtilsMessengerEXT destroy_messenger;
  GArray *hardware; /* of VulkanHardware, never empty; the best is first */
} VulkanInstance;

VulkanInstance *vulkan_instance_get (GError **error);
void vulkan_instance_list_circuits (VulkanInstance *self, GListStore *circuits);

static inline gboolean
vulkan_hardware_is_software (const VulkanHardware *hardware)
{
  return hardware->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}
