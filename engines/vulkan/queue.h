/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "memory.h"
#include "pipelines.h"

#define VULKAN_N_WORDS 10
#define VULKAN_N_NUMBERS 4

/* Some bytes of a chunk, at any offset. */
typedef struct
{
  VulkanChunk *chunk;
  gsize offset;
  gsize size;
} VulkanSpan;

/* The push constants, as shaders/common.glsl has them. */
typedef struct
{
  guint32 lead[VULKAN_N_BINDINGS];
  guint32 first_group;
  guint32 words[VULKAN_N_WORDS];
  union
  {
    float singles[VULKAN_N_NUMBERS];
    double doubles[VULKAN_N_NUMBERS];
  };
} VulkanArguments;

/* One run of a shader. Its constants, spans, words and numbers are in the shader's own order. */
typedef struct
{
  VulkanShader shader;
  guint32 constants[VULKAN_N_CONSTANTS];
  VulkanSpan spans[VULKAN_N_BINDINGS]; /* the first is written */
  gboolean writes_second;
  guint32 words[VULKAN_N_WORDS];
  double numbers[VULKAN_N_NUMBERS];
  gsize n_groups;
  gboolean is_slow; /* it takes much longer than moving its bytes would */
} VulkanDispatch;

VkResult vulkan_queue_open (VulkanDevice *device);
void vulkan_queue_close (VulkanDevice *device);
void vulkan_queue_settle (VulkanDevice *device);

/* These record a command, which runs after all that were recorded before it. */
gboolean vulkan_queue_dispatch (VulkanDevice *device,
                                VulkanPipeline *pipeline,
                                const VulkanDispatch *dispatch,
                                GError **error);
gboolean vulkan_queue_copy (VulkanDevice *device, VulkanSpan to, VulkanSpan from, GError **error);
gboolean vulkan_queue_clear (VulkanDevice *device, VulkanSpan span, GError **error);

gboolean vulkan_queue_wait_for (VulkanDevice *device,
                                VulkanChunk *chunk,
                                CoheriqKernelsAccess access,
                                GError **error);
gboolean vulkan_queue_finish (VulkanDevice *device, GError **error);
gboolean vulkan_queue_has_done_locked (VulkanDevice *device, guint64 batch);
