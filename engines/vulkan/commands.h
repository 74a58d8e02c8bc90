/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "queue.h"

/* One run of a shader. Its constants, spans, words and numbers are in the shader's own order. */
typedef struct
{
  VulkanShader shader;
  guint32 constants[VULKAN_N_CONSTANTS];
  const VulkanCall *calls;
  gsize n_calls;
  VulkanSpan spans[VULKAN_MAX_BINDINGS]; /* the first is written; each fits in a binding */
  guint n_more_written;
  guint32 words[VULKAN_MAX_WORDS];
  double numbers[VULKAN_N_NUMBERS];
  gsize n_groups;

  /* The steps of arithmetic in a workgroup, if they take longer than moving the spans' bytes. The
   * workgroups must take about equally long, since the first are timed to size the rest. */
  gsize group_work;
} VulkanDispatch;

VulkanCommand vulkan_command_for_dispatch (VulkanPipeline *pipeline,
                                           const VulkanDispatch *dispatch);
VulkanCommand vulkan_command_for_clearing (VulkanSpan span);
VulkanCommand vulkan_command_for_writing (VulkanSpan span, const guint32 *words);

gboolean vulkan_warm_up (VulkanDevice *device,
                         VulkanPipeline *pipeline,
                         VulkanCommand command,
                         GError **error);
gboolean vulkan_copy (
    VulkanDevice *device, VulkanSpan to, VulkanSpan from, double *call_time, GError **error);
