/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "queue.h"

/* One run of a shader. Its constants, spans, words and numbers are in the shader's own order. */
typedef struct
{
  VulkanShader shader;
  guint32 constants[VULKAN_N_CONSTANTS];
  VulkanSpan spans[VULKAN_N_BINDINGS]; /* the first is written; each fits in a binding */
  gboolean writes_second;
  guint32 words[VULKAN_N_WORDS];
  double numbers[VULKAN_N_NUMBERS];
  gsize n_groups;

  /* The steps of arithmetic in a workgroup, if they take longer than moving the spans' bytes. The
   * workgroups must take about equally long, since the first are timed to size the rest. */
  gsize group_work;
} VulkanDispatch;

VulkanCommand vulkan_command_for_dispatch (VulkanPipeline *pipeline,
                                           const VulkanDispatch *dispatch);
VulkanCommand vulkan_command_for_clearing (VulkanSpan span);

gboolean vulkan_warm_up (VulkanDevice *device,
                         VulkanPipeline *pipeline,
                         VulkanCommand command,
                         GError **error);
gboolean vulkan_copy (
    VulkanDevice *device, VulkanSpan to, VulkanSpan from, double *call_time, GError **error);
