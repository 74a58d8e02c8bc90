/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A device's handle, its limits, and the checks that it may still be used. */

#include "device.h"

#include "shaders.h"

#include <glib/gi18n-lib.h>

/* Shaders index in 32 bits. */
#define MAX_RANGE ((gsize) 1 << 31)

/* The most shared memory that a shader takes for each of its threads. */
#define SHARED_PER_THREAD 64

#define SLICE_MICROSECONDS 100000

static VkResult
open_handle (VulkanDevice *self)
{
  const VulkanHardware *hardware = self->hardware;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {
    .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
    .queueFamilyIndex = hardware->queue_family,
    .queueCount = 1,
    .pQueuePriorities = &priority,
  };
  const VkPhysicalDeviceFeatures features = { .shaderFloat64 = hardware->has_float64 };
  VkPhysicalDeviceVulkan12Features features_1_2 = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
    .timelineSemaphore = VK_TRUE,
  };
  VkPhysicalDeviceSubgroupSizeControlFeatures subgroups = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES,
    .computeFullSubgroups = VK_TRUE,
  };
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
    .pipelineExecutableInfo = VK_TRUE,
  };
  const char *extensions[3];
  VkDeviceCreateInfo info = {
    .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
    .pNext = &features_1_2,
    .queueCreateInfoCount = 1,
    .pQueueCreateInfos = &queue,
    .ppEnabledExtensionNames = extensions,
    .pEnabledFeatures = &features,
  };
  VkDevice handle;
  VkResult result;

  if (self->has_subgroups)
    features_1_2.pNext = &subgroups;
  if (self->has_subgroups && hardware->properties.apiVersion < VK_API_VERSION_1_3)
    extensions[info.enabledExtensionCount++] = VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME;
  if (hardware->has_memory_budget)
    extensions[info.enabledExtensionCount++] = VK_EXT_MEMORY_BUDGET_EXTENSION_NAME;
  if (hardware->has_statistics)
    {
      extensions[info.enabledExtensionCount++] =
          VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
      statistics.pNext = &features_1_2;
      info.pNext = &statistics;
    }

  result = self->instance->vk.CreateDevice (hardware->handle, &info, NULL, &handle);
  if (result != VK_SUCCESS)
    return result;

  self->handle = handle;
#define LOAD(name) \
  self->vk.name = (PFN_vk##name) self->instance->vk.GetDeviceProcAddr (handle, "vk" #name);
  VULKAN_DEVICE_FUNCTIONS (LOAD)

  return VK_SUCCESS;
}

/* The shaders take every subgroup to be full, which a driver promises only when it is asked to. */
static gboolean
can_use_subgroups (const VulkanDevice *self)
{
  const VkSubgroupFeatureFlags needed =
      VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  const VkPhysicalDeviceVulkan11Properties *properties = &self->hardware->properties_1_1;

  return self->hardware->has_full_subgroups && properties->subgroupSize <= self->threads &&
         (properties->subgroupSupportedOperations & needed) == needed;
}

static void
read_limits (VulkanDevice *self)
{
  const VkPhysicalDeviceLimits *limits = &self->hardware->properties.limits;
  const VulkanOptions *options = self->options;
  gsize range = vulkan_lower (MIN (limits->maxStorageBufferRange, MAX_RANGE), options->range);
  gsize threads = MIN (limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]);

  self->range = (gsize) 1 << vulkan_log2 (range);
  self->max_groups = (guint32) vulkan_lower (limits->maxComputeWorkGroupCount[0], options->groups);
  self->n_bindings = MIN (MIN (limits->maxPerStageDescriptorStorageBuffers, VULKAN_MAX_BINDINGS),
                          (guint32) vulkan_lower (G_MAXUINT32, options->bindings));
  self->shared_size = vulkan_lower (limits->maxComputeSharedMemorySize, options->shared);
  self->slice = 1000.0 * (double) (options->slice != 0 ? options->slice : SLICE_MICROSECONDS);

  threads = MIN (threads, MAX (self->shared_size / SHARED_PER_THREAD, VULKAN_THREADS));
  threads = MIN (threads, options->threads != 0 ? options->threads : VULKAN_THREADS);
  self->threads = (gsize) 1 << vulkan_log2 (threads);
  self->has_subgroups = !options->no_subgroups && can_use_subgroups (self);

  /* A processor has too few registers for a GPU's tiles, and takes seconds to compile them. */
  self->prefers_small_tiles = vulkan_hardware_is_software (self->hardware) && !options->discrete;
}

/* @self is all zeros. It must be closed even if this fails. */
VkResult
vulkan_device_open (VulkanDevice *self, const VulkanInstance *instance, guint index)
{
  g_mutex_init (&self->lock);
  self->instance = instance;
  self->options = &instance->options;
  self->hardware = &g_array_index (instance->hardware, VulkanHardware, index);
  read_limits (self);
  g_debug ("Vulkan opens %s, with workgroups of %zu and subgroups of %u",
           self->hardware->properties.deviceName, self->threads,
           self->has_subgroups ? self->hardware->properties_1_1.subgroupSize : 1);

  return open_handle (self);
}

void
vulkan_device_close (VulkanDevice *self)
{
  if (self->handle != VK_NULL_HANDLE)
    self->vk.DestroyDevice (self->handle, NULL);

  g_mutex_clear (&self->lock);
}

/* Tells whether this process may use the device. It comes before any lock, since in a forked child
 * a thread that is gone may hold it. The error does not hand a call on. */
gboolean
vulkan_device_check_process (VulkanDevice *self, GError **error)
{
  if (G_UNLIKELY (g_atomic_int_get (&self->is_forked)))
    g_set_error (
        error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
        _ ("The vulkan engine cannot be used in a forked child, since the device belongs to "
           "the parent. Fork before the first kernel, or spawn a new process"));
  else if (G_UNLIKELY (g_atomic_int_get (&self->is_exiting)))
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                 _ ("The vulkan engine cannot be used while the process exits"));
  else
    return TRUE;

  return FALSE;
}

static gboolean
check_with_code (VulkanDevice *self, CoheriqKernelsError code, GError **error)
{
  if (!vulkan_device_check_process (self, error))
    return FALSE;

  if (G_LIKELY (!vulkan_device_is_lost (self)))
    return TRUE;

  g_set_error (error, COHERIQ_KERNELS_ERROR, (int) code,
               _ ("The Vulkan device has stopped (%s), and the arrays on it are gone. New arrays "
                  "will live on the host"),
               vulkan_result_to_string (g_atomic_int_get (&self->failure)));
  return FALSE;
}

/* Tells whether the device takes work. If it is lost, the error hands the call on. */
gboolean
vulkan_device_check (VulkanDevice *self, GError **error)
{
  return check_with_code (self, COHERIQ_KERNELS_ERROR_UNAVAILABLE, error);
}

/* Tells whether what is on the device can still be had. */
gboolean
vulkan_device_check_contents (VulkanDevice *self, GError **error)
{
  return check_with_code (self, COHERIQ_KERNELS_ERROR_POISONED, error);
}

/* Turns a failure that leaves the device usable into an error that hands the call on. */
gboolean
vulkan_succeeded (VkResult result, GError **error)
{
  if (result != VK_SUCCESS)
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_FAILED,
                 _ ("Vulkan failed: %s"), vulkan_result_to_string (result));

  return result == VK_SUCCESS;
}
