/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Opening a device, and the ways in which it ends: loss, a fork, and the process's exit. */

#include "device.h"

#include "memory.h"
#include "pipelines.h"
#include "queue.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <stdlib.h>

/* Shaders index in 32 bits. */
#define MAX_RANGE ((gsize) 1 << 31)

/* A process activates the engine once, so it has one device at most. */
static VulkanDevice *open_device;

static void
on_fork_in_child (void)
{
  if (open_device != NULL)
    g_atomic_int_set (&open_device->is_forked, TRUE);
}

static void
print_stats (const VulkanStats *stats)
{
  g_printerr ("coheriq-vulkan: dispatches=%" G_GUINT64_FORMAT " submissions=%" G_GUINT64_FORMAT
              " uploads=%" G_GUINT64_FORMAT " downloads=%" G_GUINT64_FORMAT
              " allocations=%" G_GUINT64_FORMAT " pipelines=%" G_GUINT64_FORMAT "\n",
              stats->dispatches, stats->submissions, stats->uploads, stats->downloads,
              stats->allocations, stats->pipelines);
}

/* Drivers crash if they are called after their own exit handlers, which run after this one. So we
 * destroy nothing, wait for other threads to leave the driver, and keep them out. */
static void
on_exit_of_process (void)
{
  VulkanDevice *self = open_device;

  if (self == NULL || g_atomic_int_get (&self->is_forked))
    return;

  g_atomic_int_set (&self->is_exiting, TRUE);
  vulkan_pipelines_settle (self);
  vulkan_queue_settle (self);

  if (self->options->stats)
    print_stats (&self->stats);
}

static VkResult
open_handle (VulkanDevice *self, VulkanInstance *instance)
{
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {
    .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
    .queueFamilyIndex = self->hardware->queue_family,
    .queueCount = 1,
    .pQueuePriorities = &priority,
  };
  const VkPhysicalDeviceFeatures features = { .shaderFloat64 = self->hardware->has_float64 };
  const VkPhysicalDeviceVulkan12Features features_1_2 = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
    .timelineSemaphore = VK_TRUE,
  };
  const VkDeviceCreateInfo info = {
    .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
    .pNext = &features_1_2,
    .queueCreateInfoCount = 1,
    .pQueueCreateInfos = &queue,
    .pEnabledFeatures = &features,
  };
  VkDevice handle;
  VkResult result = instance->vk.CreateDevice (self->hardware->handle, &info, NULL, &handle);

  if (result != VK_SUCCESS)
    return result;

  self->handle = handle;
#define LOAD(name) \
  self->vk.name = (PFN_vk##name) instance->vk.GetDeviceProcAddr (handle, "vk" #name);
  VULKAN_DEVICE_FUNCTIONS (LOAD)

  return VK_SUCCESS;
}

static void
read_limits (VulkanDevice *self)
{
  const VkSubgroupFeatureFlags needed =
      VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  const VkPhysicalDeviceLimits *limits = &self->hardware->properties.limits;
  const VulkanOptions *options = self->options;
  gsize range = vulkan_lower (MIN (limits->maxStorageBufferRange, MAX_RANGE), options->range);

  self->range = (gsize) 1 << vulkan_log2 (range);
  self->max_groups = (guint32) vulkan_lower (limits->maxComputeWorkGroupCount[0], options->groups);
  self->shared_size = vulkan_lower (limits->maxComputeSharedMemorySize, options->shared);
  self->has_subgroups =
      !options->no_subgroups &&
      (self->hardware->properties_1_1.subgroupSupportedOperations & needed) == needed;

  /* A processor has too few registers for a GPU's tiles, and takes seconds to compile them. */
  self->prefers_small_tiles = vulkan_hardware_is_software (self->hardware) && !options->discrete;
}

VulkanDevice *
vulkan_device_new (VulkanInstance *instance, guint index, GError **error)
{
  static gsize has_handlers;
  g_autoptr (VulkanDevice) self = g_new0 (VulkanDevice, 1);
  VkResult result;

  g_mutex_init (&self->lock);
  self->options = &instance->options;
  self->hardware = &g_array_index (instance->hardware, VulkanHardware, index);
  read_limits (self);
  g_debug ("Vulkan opens %s, with subgroups of %u", self->hardware->properties.deviceName,
           self->hardware->properties_1_1.subgroupSize);

  if ((result = open_handle (self, instance)) != VK_SUCCESS ||
      (result = vulkan_memory_open (self)) != VK_SUCCESS ||
      (result = vulkan_pipelines_open (self)) != VK_SUCCESS ||
      (result = vulkan_queue_open (self)) != VK_SUCCESS)
    {
      g_autofree char *name = g_utf8_make_valid (self->hardware->properties.deviceName, -1);

      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                   _ ("Vulkan is unavailable: “%s” could not be opened: %s"), name,
                   vulkan_result_to_string (result));
      return NULL;
    }

  if (g_once_init_enter (&has_handlers))
    {
      pthread_atfork (NULL, NULL, on_fork_in_child);
      atexit (on_exit_of_process);
      g_once_init_leave (&has_handlers, TRUE);
    }

  open_device = self;
  return g_steal_pointer (&self);
}

void
vulkan_device_free (VulkanDevice *self)
{
  if (open_device == self)
    open_device = NULL;

  if (self->queue != NULL)
    vulkan_queue_close (self);
  if (self->pipelines != NULL)
    vulkan_pipelines_close (self);
  if (self->memory != NULL)
    vulkan_memory_close (self);
  if (self->handle != VK_NULL_HANDLE)
    self->vk.DestroyDevice (self->handle, NULL);

  g_mutex_clear (&self->lock);
  g_free (self);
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
