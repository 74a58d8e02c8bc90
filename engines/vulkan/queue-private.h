/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Between queue.c, which keeps the batches, and commands.c, which fills them. All of it is used
 * with the device's lock held. */

#include "queue.h"

/* The most commands in a batch. */
#define VULKAN_BATCH_LENGTH 64

typedef struct
{
  VkCommandPool command_pool;
  VkCommandBuffer commands;
  VkDescriptorPool descriptor_pool;
  guint64 number; /* from 1; the timeline has this value once the batch is done */
  guint n_commands;
  guint64 n_bytes;
} VulkanBatch;

VulkanBatch *vulkan_queue_begin_command (
    VulkanDevice *device, const VulkanSpan *spans, guint n_spans, guint n_written, GError **error);
gboolean vulkan_queue_end_command (VulkanDevice *device, gboolean is_slow, GError **error);
