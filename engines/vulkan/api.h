/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The Vulkan functions that the engine calls. They are looked up at run time, so that the plugin
 * loads where no Vulkan loader is installed. */

#define VK_NO_PROTOTYPES

#include <glib.h>
#include <vulkan/vulkan_core.h>

#define VULKAN_MIB ((gsize) 1 << 20)

/* clang-format off */
#define VULKAN_INSTANCE_FUNCTIONS(X)                                                              \
  X (CreateDevice) X (DestroyInstance) X (EnumerateDeviceExtensionProperties)                     \
  X (EnumeratePhysicalDevices) X (GetDeviceProcAddr) X (GetPhysicalDeviceFeatures2)               \
  X (GetPhysicalDeviceMemoryProperties) X (GetPhysicalDeviceMemoryProperties2)                    \
  X (GetPhysicalDeviceProperties) X (GetPhysicalDeviceProperties2)                                \
  X (GetPhysicalDeviceQueueFamilyProperties)

#define VULKAN_DEVICE_FUNCTIONS(X)                                                                \
  X (AllocateCommandBuffers) X (AllocateDescriptorSets) X (AllocateMemory) X (BeginCommandBuffer) \
  X (BindBufferMemory) X (CmdBindDescriptorSets) X (CmdBindPipeline) X (CmdCopyBuffer)            \
  X (CmdCopyQueryPoolResults) X (CmdDispatch) X (CmdFillBuffer) X (CmdPipelineBarrier)            \
  X (CmdPushConstants) X (CmdResetQueryPool) X (CmdUpdateBuffer) X (CmdWriteTimestamp)            \
  X (CreateBuffer)                                                                                \
  X (CreateCommandPool) X (CreateComputePipelines) X (CreateDescriptorPool)                       \
  X (CreateDescriptorSetLayout) X (CreatePipelineCache) X (CreatePipelineLayout)                  \
  X (CreateQueryPool) X (CreateSemaphore) X (CreateShaderModule) X (DestroyBuffer)                \
  X (DestroyCommandPool) X (DestroyDescriptorPool) X (DestroyDescriptorSetLayout)                 \
  X (DestroyDevice) X (DestroyPipeline) X (DestroyPipelineCache) X (DestroyPipelineLayout)        \
  X (DestroyQueryPool) X (DestroySemaphore) X (DestroyShaderModule) X (EndCommandBuffer)          \
  X (FreeMemory) X (GetBufferMemoryRequirements) X (GetDeviceQueue) X (GetPipelineCacheData)      \
  X (GetPipelineExecutableStatisticsKHR) X (GetSemaphoreCounterValue) X (MapMemory)               \
  X (QueueSubmit) X (ResetCommandPool) X (ResetDescriptorPool) X (UpdateDescriptorSets)           \
  X (WaitSemaphores)

#define VULKAN_DECLARE_FUNCTION(name) PFN_vk##name name;

typedef struct
{
  VULKAN_INSTANCE_FUNCTIONS (VULKAN_DECLARE_FUNCTION)
} VulkanInstanceApi;

typedef struct
{
  VULKAN_DEVICE_FUNCTIONS (VULKAN_DECLARE_FUNCTION)
} VulkanDeviceApi;
/* clang-format on */

PFN_vkGetInstanceProcAddr vulkan_open_loader (GError **error);
const char *vulkan_result_to_string (VkResult result);
gboolean vulkan_has_address_space (gsize size);

static inline gboolean
vulkan_result_is_no_memory (VkResult result)
{
  return result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
}
