/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* A batch is the commands of one submission. All of this is used with the device's lock held. */

#include "memory.h"
#include "pipelines.h"

#define VULKAN_BATCH_LENGTH 64
#define VULKAN_N_BATCHES 16

typedef enum
{
  VULKAN_COMMAND_DISPATCH,
  VULKAN_COMMAND_COPY,
  VULKAN_COMMAND_CLEAR,
  VULKAN_COMMAND_WRITE, /* the words of its arguments */
} VulkanCommandKind;

/* A command can be cut between any two of its units: the workgroups of a dispatch, or the pages of
 * a copy or a clearing. */
#define VULKAN_PAGE_SIZE ((gsize) 1 << 16)

typedef struct
{
  VulkanCommandKind kind;
  VulkanSpan spans[VULKAN_MAX_BINDINGS]; /* those that are written come first */
  guint n_spans;
  guint n_written;
  VkPipeline pipeline;
  VulkanArguments arguments;

  gsize first_unit;
  gsize n_units;
  double unit_work;
  VulkanPace *pace;

  /* The queue's. */
  double expected; /* in nanoseconds */
  gboolean needs_barrier;
} VulkanCommand;

/* The driver sees the commands only when the batch is submitted, so a submission that fails for
 * lack of memory loses nothing, and can be made again. */
typedef struct
{
  guint64 number; /* from 1; the timeline has this value once the batch is done */
  VulkanCommand commands[VULKAN_BATCH_LENGTH];
  guint n_commands;
  guint64 n_bytes;
  double expected; /* in nanoseconds */
  gboolean is_timed;
  gint64 submission_time;

  VkCommandPool command_pool;
  VkCommandBuffer buffer;
  VkDescriptorPool descriptor_pool;
  VkQueryPool timestamps;
} VulkanBatch;

VkResult vulkan_batch_record (VulkanDevice *device, VulkanBatch *self);
gboolean vulkan_batch_has_run (VulkanDevice *device, const VulkanBatch *self);
void vulkan_batch_learn_paces (VulkanDevice *device, const VulkanBatch *self);
void vulkan_batch_take_objects (VulkanBatch *self, VulkanBatch *done);
void vulkan_batch_clear (VulkanDevice *device, VulkanBatch *self);
