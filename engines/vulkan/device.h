/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "instance.h"

#include <coheriq/coheriq-kernels.h>

/* The most that Vulkan lets a device ask of a binding's address. */
#define VULKAN_ALIGNMENT ((gsize) 256)

typedef struct _VulkanMemory VulkanMemory;
typedef struct _VulkanPipelines VulkanPipelines;
typedef struct _VulkanQueue VulkanQueue;

typedef struct
{
  guint64 dispatches;
  guint64 submissions;
  guint64 uploads;
  guint64 downloads;
  guint64 allocations;
  guint64 pipelines;
} VulkanStats;

/* An open device. Whatever takes one is thread-safe, but for closing it. */
typedef struct
{
  CoheriqEngine *engine;
  const VulkanInstance *instance;
  const VulkanOptions *options;
  const VulkanHardware *hardware;
  VulkanDeviceApi vk;
  VkDevice handle;

  gsize range; /* the most bytes in a binding; a power of two */
  guint32 max_groups;
  guint32 n_bindings;
  gsize shared_size;
  gsize threads; /* of a workgroup, in the shaders that take any power of two */
  double slice;  /* the nanoseconds that a submission should take at most */
  gboolean has_subgroups;
  gboolean prefers_small_tiles;

  /* Guards the memory and the queue. */
  GMutex lock;
  VulkanMemory *memory;
  VulkanQueue *queue;
  VulkanPipelines *pipelines;
  guint64 n_done; /* the batches that are known to have run */
  VulkanStats stats;

  /* Atomic. Once one is set, the driver is not called again. */
  int failure; /* the VkResult by which the device was lost */
  gboolean is_forked;
  gboolean is_exiting;
} VulkanDevice;

VkResult vulkan_device_open (VulkanDevice *self, const VulkanInstance *instance, guint index);
void vulkan_device_close (VulkanDevice *self);

gboolean vulkan_device_check_process (VulkanDevice *self, GError **error);
gboolean vulkan_device_check (VulkanDevice *self, GError **error);
gboolean vulkan_device_check_contents (VulkanDevice *self, GError **error);
gboolean vulkan_succeeded (VkResult result, GError **error);

static inline gboolean
vulkan_device_is_lost (VulkanDevice *self)
{
  return g_atomic_int_get (&self->failure) != VK_SUCCESS;
}

static inline void
vulkan_count (guint64 *statistic)
{
  __atomic_fetch_add (statistic, 1, __ATOMIC_RELAXED);
}

/* Counts a copy between the host and the device, for `stats` and for whoever watches the calls. */
static inline void
vulkan_count_transfer (VulkanDevice *self, gboolean is_to_host, gsize size)
{
  vulkan_count (is_to_host ? &self->stats.downloads : &self->stats.uploads);
  coheriq_engine_count_transfer (self->engine, is_to_host ? 0 : size, is_to_host ? size : 0);
}

static inline gsize
vulkan_divide_up (gsize n, gsize unit)
{
  g_assert (unit > 0);
  return (n + unit - 1) / unit;
}

static inline gsize
vulkan_round_up (gsize n, gsize unit)
{
  return vulkan_divide_up (n, unit) * unit;
}

/* The logarithm of the largest power of two that is no more than @n. */
static inline guint
vulkan_log2 (gsize n)
{
  return g_bit_storage (n) - 1;
}
