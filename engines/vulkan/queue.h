/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "batch.h"

VkResult vulkan_queue_open (VulkanDevice *device);
void vulkan_queue_close (VulkanDevice *device);
void vulkan_queue_settle (VulkanDevice *device);

VulkanChunk *vulkan_queue_allocate (VulkanDevice *device,
                                    VulkanHeap heap,
                                    gsize size,
                                    GError **error);

gboolean vulkan_queue_add (VulkanDevice *device,
                           VulkanCommand *command,
                           double *call_time,
                           GError **error);

gboolean vulkan_queue_wait_for (VulkanDevice *device,
                                VulkanChunk *chunk,
                                CoheriqKernelsAccess access,
                                GError **error);
gboolean vulkan_queue_finish (VulkanDevice *device, GError **error);
