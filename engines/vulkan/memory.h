/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "device.h"

typedef enum
{
  VULKAN_HEAP_DEVICE, /* where shaders are fastest */
  VULKAN_HEAP_HOST,   /* mapped and cached, for transfers and results */
  VULKAN_N_HEAPS,
} VulkanHeap;

typedef struct _VulkanSlab VulkanSlab;

/* A part of a buffer. Its address and its size are multiples of VULKAN_ALIGNMENT.
 *
 * It keeps the record of its last uses when it goes back to the pool. So it may be released while
 * commands that use it are queued: those of its next owner come after them. */
typedef struct
{
  VkBuffer buffer;
  VkDeviceSize offset;
  guint8 *data; /* NULL if the host cannot reach it */

  VulkanSlab *slab;
  GList link;

  /* The queue's: the last batch, and the last stretch between barriers, to use and to write it. */
  guint64 use_batch;
  guint64 write_batch;
  guint64 use_epoch;
  guint64 write_epoch;
} VulkanChunk;

VkResult vulkan_memory_open (VulkanDevice *device);
void vulkan_memory_close (VulkanDevice *device);

VulkanChunk *vulkan_memory_take (VulkanDevice *device, VulkanHeap heap, gsize size, GError **error);
void vulkan_memory_release (VulkanDevice *device, VulkanChunk *chunk);
