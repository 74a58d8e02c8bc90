/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The Vulkan functions that the engine calls. They are looked up at run time, so that the plugin
 * loads where no Vulkan loader is installed. */

#define VK_NO_PROTOTYPES

#include <glib.h>
#include <vulkan/vulkan_core.h>

/* clang-format off */
#define VULKAN_INSTANCE_FUNCTIONS(X)                                                              \
  X (CreateDevice) X (DestroyInstance)                                                            \
  X (EnumeratePhysicalDevices) X (GetDeviceProcAddr) X (GetPhysicalDeviceFeatures)                \
  X (GetPhysicalDeviceMemoryProperties) X (GetPhysicalDeviceProperties)                           \
  X (GetPhysicalDeviceProperties2) X (GetPhysicalDeviceQueueFamilyProperties)

#define VULKAN_DEVICE_FUNCTIONS(X)                                                                \
  X (AllocateCommandBuffers) X (AllocateDescriptorSets) X (AllocateMemory) X (BeginCommandBuffer) \
  X (BindBufferMemory) X (CmdBindDescriptorSets) X (CmdBindPipeline) X (CmdCopyBuffer)            \
  X (CmdDispatch) X (CmdFillBuffer) X (CmdPipelineBarrier) X (CmdPushConstants) X (CreateBuffer)  \
  X (CreateCommandPool) X (CreateComputePipelines) X (CreateDescriptorPool)                       \
  X (CreateDescriptorSetLayout) X (CreatePipelineCache) X (CreatePipelineLayout)                  \
  X (CreateSemaphore) X (CreateShaderModule) X (DestroyBuffer) X (DestroyCommandPool)             \
  X (DestroyDescriptorPool) X (DestroyDescriptorSetLayout) X (DestroyDevice) X (DestroyPipeline)  \
  X (DestroyPipelineCache) X (DestroyPipelineLayout) X (DestroySemaphore)                         \
  X (DestroyShaderModule) X (EndCommandBuffer) X (FreeMemory) X (GetBufferMemoryRequirements)     \
  X (GetDeviceQueue) X (GetPipelineCacheData) X (GetSemaphoreCounterValue) X (MapMemory)          \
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
