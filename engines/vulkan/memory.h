/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "device.h"

/* The size of the chunk in which the device reports on its batches. */
#define VULKAN_RECEIPTS_SIZE ((gsize) 1024)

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

/* Some bytes of a chunk, at any offset. */
typedef struct
{
  VulkanChunk *chunk;
  gsize offset;
  gsize size;
} VulkanSpan;

VkResult vulkan_memory_open (VulkanDevice *device);
void vulkan_memory_close (VulkanDevice *device);

VulkanChunk *vulkan_memory_get_receipts (VulkanDevice *device);
void vulkan_memory_release (VulkanDevice *device, VulkanChunk *chunk);

/* These need the device's lock. Others get their chunks from vulkan_queue_allocate(). */
VulkanChunk *vulkan_memory_take_locked (VulkanDevice *device, VulkanHeap heap, gsize size);
gboolean vulkan_memory_could_fit_locked (VulkanDevice *device, VulkanHeap heap, gsize size);
void vulkan_memory_trim_locked (VulkanDevice *device);
