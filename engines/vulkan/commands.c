/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The recording of dispatches and transfers. */

#include "queue-private.h"

G_STATIC_ASSERT (offsetof (VulkanArguments, doubles) == 64);

static gboolean
bind_spans (VulkanDevice *device,
            VulkanBatch *batch,
            const VulkanSpan *spans,
            guint n_spans,
            VulkanArguments *arguments,
            GError **error)
{
  const VkDescriptorSetAllocateInfo info = {
    .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
    .descriptorPool = batch->descriptor_pool,
    .descriptorSetCount = 1,
    .pSetLayouts = &device->pipelines->set_layout,
  };
  VkDescriptorBufferInfo buffers[VULKAN_N_BINDINGS];
  VkWriteDescriptorSet writes[VULKAN_N_BINDINGS];
  VkDescriptorSet set;

  if (!vulkan_succeeded (device->vk.AllocateDescriptorSets (device->handle, &info, &set), error))
    return FALSE;

  /* A binding that this variant of the shader never reads must be valid all the same. */
  for (guint32 i = 0; i < VULKAN_N_BINDINGS; i++)
    {
      const VulkanSpan *span = &spans[MIN (i, n_spans - 1)];
      guint32 lead = arguments->lead[i] = span->offset % VULKAN_ALIGNMENT;

      /* Shaders may take the last vector whole, for which a chunk has room. */
      buffers[i] =
          (VkDescriptorBufferInfo){ span->chunk->buffer, span->chunk->offset + span->offset - lead,
                                    vulkan_round_up (lead + span->size, 4 * sizeof (double)) };
      g_assert (buffers[i].range <= device->range);

      writes[i] = (VkWriteDescriptorSet){ .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                          .dstSet = set,
                                          .dstBinding = i,
                                          .descriptorCount = 1,
                                          .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                          .pBufferInfo = &buffers[i] };
    }

  device->vk.UpdateDescriptorSets (device->handle, VULKAN_N_BINDINGS, writes, 0, NULL);
  device->vk.CmdBindDescriptorSets (batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                    device->pipelines->layout, 0, 1, &set, 0, NULL);
  return TRUE;
}

static gboolean
record_groups (VulkanDevice *device,
               VulkanPipeline *pipeline,
               const VulkanDispatch *dispatch,
               guint32 first_group,
               guint32 n_groups,
               GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);
  VulkanArguments arguments = { .first_group = first_group };
  VulkanBatch *batch;
  guint n_spans = 1;

  while (n_spans < VULKAN_N_BINDINGS && dispatch->spans[n_spans].chunk != NULL)
    n_spans++;

  batch = vulkan_queue_begin_command (device, dispatch->spans, n_spans,
                                      dispatch->writes_second ? 2 : 1, error);
  if (batch == NULL || !bind_spans (device, batch, dispatch->spans, n_spans, &arguments, error))
    return FALSE;

  memcpy (arguments.words, dispatch->words, sizeof arguments.words);
  for (int i = 0; i < VULKAN_N_NUMBERS; i++)
    if (pipeline->variant.is_double)
      arguments.doubles[i] = dispatch->numbers[i];
    else
      arguments.singles[i] = (float) dispatch->numbers[i];

  device->vk.CmdBindPipeline (batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
  device->vk.CmdPushConstants (batch->commands, device->pipelines->layout,
                               VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof arguments, &arguments);
  device->vk.CmdDispatch (batch->commands, n_groups, 1, 1);

  return vulkan_queue_end_command (device, dispatch->is_slow, error);
}

/* A software driver compiles on a thread of its own, when a pipeline first runs, and crashes if the
 * process exits meanwhile. Running no workgroups gets that over with. */
static gboolean
warm_up (VulkanDevice *device,
         VulkanPipeline *pipeline,
         const VulkanDispatch *dispatch,
         GError **error)
{
  if (!vulkan_hardware_is_software (device->hardware) || g_atomic_int_get (&pipeline->has_run))
    return TRUE;

  if (!record_groups (device, pipeline, dispatch, 0, 0, error) ||
      !vulkan_queue_finish (device, error))
    return FALSE;

  g_atomic_int_set (&pipeline->has_run, TRUE);
  return TRUE;
}

/* Each span must fit in a binding. A grid that is too large for the device is split. */
gboolean
vulkan_queue_dispatch (VulkanDevice *device,
                       VulkanPipeline *pipeline,
                       const VulkanDispatch *dispatch,
                       GError **error)
{
  if (!warm_up (device, pipeline, dispatch, error))
    return FALSE;

  for (gsize first = 0; first < dispatch->n_groups; first += device->max_groups)
    {
      guint32 n_groups = (guint32) MIN (dispatch->n_groups - first, device->max_groups);

      if (!record_groups (device, pipeline, dispatch, (guint32) first, n_groups, error))
        return FALSE;

      vulkan_count (&device->stats.dispatches);
    }

  return TRUE;
}

/* Copies all of @from. */
gboolean
vulkan_queue_copy (VulkanDevice *device, VulkanSpan to, VulkanSpan from, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);
  const VkBufferCopy region = { from.chunk->offset + from.offset, to.chunk->offset + to.offset,
                                from.size };
  VulkanBatch *batch = vulkan_queue_begin_command (device, (VulkanSpan[]){ to, from }, 2, 1, error);

  if (batch == NULL)
    return FALSE;

  device->vk.CmdCopyBuffer (batch->commands, from.chunk->buffer, to.chunk->buffer, 1, &region);
  vulkan_count (to.chunk->data != NULL ? &device->stats.downloads : &device->stats.uploads);

  return vulkan_queue_end_command (device, FALSE, error);
}

gboolean
vulkan_queue_clear (VulkanDevice *device, VulkanSpan span, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);
  VulkanBatch *batch = vulkan_queue_begin_command (device, &span, 1, 1, error);

  if (batch == NULL)
    return FALSE;

  device->vk.CmdFillBuffer (batch->commands, span.chunk->buffer, span.chunk->offset + span.offset,
                            span.size, 0);

  return vulkan_queue_end_command (device, FALSE, error);
}
