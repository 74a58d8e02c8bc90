/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turning a batch into a command buffer, and reading what the device reports of it.
 *
 * A driver that resets the GPU may drop a submission and still signal it. So a batch's last command
 * writes its number into a receipt in the host's memory, and a batch without one has not run. */

#include "batch.h"

#define STAGES (VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT)
#define WRITES (VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT)
#define READS (VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT)

typedef struct
{
  guint64 ticks[2]; /* the device's clock before and after the commands */
  guint32 stamp;
} Receipt;

G_STATIC_ASSERT (VULKAN_N_BATCHES * sizeof (Receipt) <= VULKAN_RECEIPTS_SIZE);

static gsize
place_of_receipt (const VulkanBatch *self)
{
  return self->number % VULKAN_N_BATCHES * sizeof (Receipt);
}

static Receipt *
get_receipt (VulkanDevice *device, const VulkanBatch *self)
{
  return (gpointer) (vulkan_memory_get_receipts (device)->data + place_of_receipt (self));
}

/* Neither all zeros nor all ones, which is how a lost device's memory often reads. */
static guint32
stamp_of (const VulkanBatch *self)
{
  return (guint32) (self->number % G_MAXINT32) + 1;
}

static gboolean
uses_clock (VulkanDevice *device, const VulkanBatch *self)
{
  return self->is_timed && device->hardware->timestamp_bits > 0;
}

static void
forget_objects (VulkanBatch *self)
{
  self->timestamps = VK_NULL_HANDLE;
  self->descriptor_pool = VK_NULL_HANDLE;
  self->command_pool = VK_NULL_HANDLE;
  self->buffer = VK_NULL_HANDLE;
}

/* Frees the driver's objects, and keeps the commands. */
void
vulkan_batch_clear (VulkanDevice *device, VulkanBatch *self)
{
  device->vk.DestroyQueryPool (device->handle, self->timestamps, NULL);
  device->vk.DestroyDescriptorPool (device->handle, self->descriptor_pool, NULL);
  device->vk.DestroyCommandPool (device->handle, self->command_pool, NULL);

  forget_objects (self);
}

/* Moves the driver's objects from a batch that is @done to one that has none. Making them takes as
 * long as dozens of small kernels. */
void
vulkan_batch_take_objects (VulkanBatch *self, VulkanBatch *done)
{
  self->command_pool = done->command_pool;
  self->buffer = done->buffer;
  self->descriptor_pool = done->descriptor_pool;
  self->timestamps = done->timestamps;
  forget_objects (done);
}

static VkResult
create_objects (VulkanDevice *device, VulkanBatch *self)
{
  const VkCommandPoolCreateInfo pool = { .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                         .queueFamilyIndex = device->hardware->queue_family };
  const VkDescriptorPoolSize size = { VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                      VULKAN_BATCH_LENGTH * device->n_bindings };
  const VkDescriptorPoolCreateInfo descriptors = {
    .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
    .maxSets = VULKAN_BATCH_LENGTH,
    .poolSizeCount = 1,
    .pPoolSizes = &size,
  };
  const VkQueryPoolCreateInfo queries = { .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                          .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                          .queryCount = 2 };
  VkCommandBufferAllocateInfo buffer = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandBufferCount = 1 };
  VkDescriptorPool descriptor_pool;
  VkQueryPool timestamps;
  VkResult result;

  vulkan_batch_clear (device, self);

  result = device->vk.CreateCommandPool (device->handle, &pool, NULL, &buffer.commandPool);
  if (result != VK_SUCCESS)
    return result;
  self->command_pool = buffer.commandPool;

  result = device->vk.CreateDescriptorPool (device->handle, &descriptors, NULL, &descriptor_pool);
  if (result != VK_SUCCESS)
    return result;
  self->descriptor_pool = descriptor_pool;

  result = device->vk.CreateQueryPool (device->handle, &queries, NULL, &timestamps);
  if (result != VK_SUCCESS)
    return result;
  self->timestamps = timestamps;

  return device->vk.AllocateCommandBuffers (device->handle, &buffer, &self->buffer);
}

static VkResult
begin (VulkanDevice *device, VulkanBatch *self)
{
  const VkCommandBufferBeginInfo info = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                          .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT };
  VkResult result;

  if (self->buffer == VK_NULL_HANDLE)
    result = create_objects (device, self);
  else
    {
      device->vk.ResetDescriptorPool (device->handle, self->descriptor_pool, 0);
      result = device->vk.ResetCommandPool (device->handle, self->command_pool, 0);
    }

  return result == VK_SUCCESS ? device->vk.BeginCommandBuffer (self->buffer, &info) : result;
}

static void
record_barrier (VulkanDevice *device, VulkanBatch *self, gboolean is_for_host)
{
  const VkMemoryBarrier barrier = {
    .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
    .srcAccessMask = WRITES,
    .dstAccessMask = is_for_host ? VK_ACCESS_HOST_READ_BIT : READS | WRITES,
  };

  device->vk.CmdPipelineBarrier (self->buffer, STAGES,
                                 is_for_host ? VK_PIPELINE_STAGE_HOST_BIT : STAGES, 0, 1, &barrier,
                                 0, NULL, 0, NULL);
}

static VkResult
record_dispatch (VulkanDevice *device, VulkanBatch *self, VulkanCommand *command)
{
  const VkDescriptorSetAllocateInfo info = {
    .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
    .descriptorPool = self->descriptor_pool,
    .descriptorSetCount = 1,
    .pSetLayouts = &device->pipelines->set_layout,
  };
  VkPipelineLayout layout = device->pipelines->layout;
  const guint32 n_bindings = MAX (command->n_spans, VULKAN_N_BINDINGS);
  VkDescriptorBufferInfo buffers[VULKAN_MAX_BINDINGS];
  VkWriteDescriptorSet writes[VULKAN_MAX_BINDINGS];
  VkDescriptorSet set;
  VkResult result = device->vk.AllocateDescriptorSets (device->handle, &info, &set);

  if (result != VK_SUCCESS)
    return result;

  /* A binding that this variant of the shader never reads must be valid all the same. */
  for (guint32 i = 0; i < n_bindings; i++)
    {
      const VulkanSpan *span = &command->spans[MIN (i, command->n_spans - 1)];
      guint32 lead = span->offset % VULKAN_ALIGNMENT;

      if (i < VULKAN_N_BINDINGS)
        command->arguments.lead[i] = lead;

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

  command->arguments.first_group = (guint32) command->first_unit;
  device->vk.UpdateDescriptorSets (device->handle, n_bindings, writes, 0, NULL);
  device->vk.CmdBindDescriptorSets (self->buffer, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
                                    &set, 0, NULL);
  device->vk.CmdBindPipeline (self->buffer, VK_PIPELINE_BIND_POINT_COMPUTE, command->pipeline);
  device->vk.CmdPushConstants (self->buffer, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               sizeof command->arguments, &command->arguments);
  device->vk.CmdDispatch (self->buffer, (guint32) command->n_units, 1, 1);

  return VK_SUCCESS;
}

static void
record_transfer (VulkanDevice *device, VulkanBatch *self, const VulkanCommand *command)
{
  const VulkanSpan *to = &command->spans[0];
  const VulkanSpan *from = &command->spans[command->n_spans - 1];
  const gsize start = command->first_unit * VULKAN_PAGE_SIZE;
  const VkBufferCopy region = { from->chunk->offset + from->offset + start,
                                to->chunk->offset + to->offset + start,
                                MIN (command->n_units * VULKAN_PAGE_SIZE, from->size - start) };

  if (command->kind == VULKAN_COMMAND_COPY)
    device->vk.CmdCopyBuffer (self->buffer, from->chunk->buffer, to->chunk->buffer, 1, &region);
  else if (command->kind == VULKAN_COMMAND_WRITE)
    device->vk.CmdUpdateBuffer (self->buffer, to->chunk->buffer, region.dstOffset, region.size,
                                command->arguments.words);
  else
    device->vk.CmdFillBuffer (self->buffer, to->chunk->buffer, region.dstOffset, region.size, 0);
}

/* The first barrier also parts this batch's commands from those of the next. */
static void
record_receipt (VulkanDevice *device, VulkanBatch *self)
{
  const VulkanChunk *receipts = vulkan_memory_get_receipts (device);
  const VkDeviceSize place = receipts->offset + place_of_receipt (self);

  if (uses_clock (device, self))
    {
      device->vk.CmdWriteTimestamp (self->buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                    self->timestamps, 1);
      device->vk.CmdCopyQueryPoolResults (self->buffer, self->timestamps, 0, 2, receipts->buffer,
                                          place, sizeof (guint64),
                                          VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    }

  get_receipt (device, self)->stamp = 0;
  record_barrier (device, self, FALSE);
  device->vk.CmdFillBuffer (self->buffer, receipts->buffer, place + offsetof (Receipt, stamp),
                            sizeof (guint32), stamp_of (self));
  record_barrier (device, self, TRUE);
}

/* Makes `buffer` ready to submit. After a failure it may be called again. */
VkResult
vulkan_batch_record (VulkanDevice *device, VulkanBatch *self)
{
  VkResult result = begin (device, self);

  if (result == VK_SUCCESS && uses_clock (device, self))
    {
      device->vk.CmdResetQueryPool (self->buffer, self->timestamps, 0, 2);
      device->vk.CmdWriteTimestamp (self->buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                    self->timestamps, 0);
    }

  for (guint i = 0; i < self->n_commands && result == VK_SUCCESS; i++)
    {
      if (self->commands[i].needs_barrier)
        record_barrier (device, self, FALSE);

      if (self->commands[i].kind == VULKAN_COMMAND_DISPATCH)
        result = record_dispatch (device, self, &self->commands[i]);
      else
        record_transfer (device, self, &self->commands[i]);
    }

  if (result != VK_SUCCESS)
    return result;

  record_receipt (device, self);
  self->submission_time = g_get_monotonic_time ();

  return device->vk.EndCommandBuffer (self->buffer);
}

/* The driver has signalled the batch. */
gboolean
vulkan_batch_has_run (VulkanDevice *device, const VulkanBatch *self)
{
  return get_receipt (device, self)->stamp == stamp_of (self);
}

/* Without a clock on the device, the host's gives an upper bound. */
static double
measure_nanoseconds (VulkanDevice *device, const VulkanBatch *self)
{
  const VulkanHardware *hardware = device->hardware;
  const guint64 *ticks = get_receipt (device, self)->ticks;

  if (!uses_clock (device, self))
    return 1000.0 * (double) (g_get_monotonic_time () - self->submission_time);

  return (double) ((ticks[1] - ticks[0]) & (G_MAXUINT64 >> (64 - hardware->timestamp_bits))) *
         hardware->properties.limits.timestampPeriod;
}

/* The batch has run, and was timed. */
void
vulkan_batch_learn_paces (VulkanDevice *device, const VulkanBatch *self)
{
  double elapsed = measure_nanoseconds (device, self);

  for (const VulkanCommand *c = self->commands; c < self->commands + self->n_commands; c++)
    vulkan_pace_learn (c->pace, (double) c->n_units * c->unit_work, c->expected / self->expected,
                       self->expected, elapsed);
}
