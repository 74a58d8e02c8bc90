/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cache.h"

#define VULKAN_N_BINDINGS 5
#define VULKAN_N_CONSTANTS 4

/* The files of shaders/. */
typedef enum
{
  VULKAN_SHADER_BALL,
  VULKAN_SHADER_BROADCAST,
  VULKAN_SHADER_FFT,
  VULKAN_SHADER_GEMM,
  VULKAN_SHADER_GEMV,
  VULKAN_SHADER_MAP,
  VULKAN_SHADER_PAIRS,
  VULKAN_SHADER_REDUCE,
  VULKAN_SHADER_SCAN,
  VULKAN_SHADER_STENCIL,
  VULKAN_SHADER_UNPACK,
} VulkanShader;

/* All that a pipeline depends on. It has no padding, and is compared as bytes. */
typedef struct
{
  guint32 shader;
  guint32 is_double;
  guint32 constants[VULKAN_N_CONSTANTS];
} VulkanVariant;

typedef struct
{
  VulkanVariant variant;
  VkPipeline handle;
  gboolean has_run; /* atomic; the queue's */
} VulkanPipeline;

/* Every pipeline has the one layout. */
struct _VulkanPipelines
{
  VkDescriptorSetLayout set_layout;
  VkPipelineLayout layout;

  GMutex lock;
  GHashTable *known;
  VulkanCache cache;
  guint64 n_attempts;
};

VkResult vulkan_pipelines_open (VulkanDevice *device);
void vulkan_pipelines_close (VulkanDevice *device);
void vulkan_pipelines_settle (VulkanDevice *device);

VulkanPipeline *vulkan_pipelines_get (VulkanDevice *device,
                                      const VulkanVariant *variant,
                                      GError **error);
