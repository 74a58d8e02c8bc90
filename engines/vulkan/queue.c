/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The batching of commands. A submission costs as much as several small kernels, so commands gather
 * in an open batch until someone waits for one, or until they are enough work to be worth starting.
 * A barrier goes between two commands only if one writes a chunk that the other uses. */

#include "queue-private.h"

#define MAX_BATCHES 64
#define SUBMIT_BYTES (16 << 20)

#define STAGES (VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT)
#define WRITES (VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT)
#define READS (VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT)

struct _VulkanQueue
{
  VkQueue handle;
  VkSemaphore timeline;
  VulkanBatch *open;
  GQueue batches; /* all the others, the oldest first */
  guint64 n_submitted;
  guint64 n_done; /* as far as we know */
  guint64 epoch;  /* counts barriers */
  guint n_waiters;
  GCond waiter_left;
};

VkResult
vulkan_queue_open (VulkanDevice *device)
{
  VulkanQueue *self = device->queue = g_new0 (VulkanQueue, 1);
  const VkSemaphoreTypeCreateInfo type = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                           .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE };
  const VkSemaphoreCreateInfo info = { VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type };

  self->epoch = 1;
  g_cond_init (&self->waiter_left);
  device->vk.GetDeviceQueue (device->handle, device->hardware->queue_family, 0, &self->handle);

  return device->vk.CreateSemaphore (device->handle, &info, NULL, &self->timeline);
}

static void
free_batch (VulkanDevice *device, VulkanBatch *batch)
{
  device->vk.DestroyDescriptorPool (device->handle, batch->descriptor_pool, NULL);
  device->vk.DestroyCommandPool (device->handle, batch->command_pool, NULL);
  g_free (batch);
}

void
vulkan_queue_close (VulkanDevice *device)
{
  VulkanQueue *self = device->queue;

  vulkan_queue_finish (device, NULL);

  while (self->batches.length > 0)
    free_batch (device, g_queue_pop_head (&self->batches));

  device->vk.DestroySemaphore (device->handle, self->timeline, NULL);
  g_cond_clear (&self->waiter_left);
  g_clear_pointer (&device->queue, g_free);
}

/* After a failure here, nobody can tell which commands ran: the device counts as lost. */
static gboolean
survives (VulkanDevice *device, VkResult result, GError **error)
{
  if (result == VK_SUCCESS)
    return TRUE;

  g_atomic_int_compare_and_exchange (&device->failure, VK_SUCCESS, result);
  return vulkan_device_check (device, error);
}

static VkResult
block_until (VulkanDevice *device, guint64 batch)
{
  const uint64_t value = batch;
  const VkSemaphoreWaitInfo info = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                     .semaphoreCount = 1,
                                     .pSemaphores = &device->queue->timeline,
                                     .pValues = &value };

  return device->vk.WaitSemaphores (device->handle, &info, UINT64_MAX);
}

/* Waits until no thread is in the driver, and no driver's thread runs our shaders. */
void
vulkan_queue_settle (VulkanDevice *device)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);
  VulkanQueue *self = device->queue;

  while (self->n_waiters > 0)
    g_cond_wait (&self->waiter_left, &device->lock);

  if (vulkan_hardware_is_software (device->hardware) && self->n_done < self->n_submitted)
    block_until (device, self->n_submitted);
}

gboolean
vulkan_queue_has_done_locked (VulkanDevice *device, guint64 batch)
{
  VulkanQueue *self = device->queue;
  uint64_t value;

  if (batch > self->n_done && batch <= self->n_submitted &&
      survives (device,
                device->vk.GetSemaphoreCounterValue (device->handle, self->timeline, &value), NULL))
    self->n_done = CLAMP (value, self->n_done, self->n_submitted);

  return batch <= self->n_done;
}

static VkResult
init_batch (VulkanDevice *device, VulkanBatch *batch)
{
  const VkCommandPoolCreateInfo pool = { .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                         .queueFamilyIndex = device->hardware->queue_family };
  const VkDescriptorPoolSize size = { VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                      VULKAN_BATCH_LENGTH * VULKAN_N_BINDINGS };
  const VkDescriptorPoolCreateInfo descriptors = {
    .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
    .maxSets = VULKAN_BATCH_LENGTH,
    .poolSizeCount = 1,
    .pPoolSizes = &size,
  };
  VkCommandBufferAllocateInfo commands = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandBufferCount = 1 };
  VkResult result =
      device->vk.CreateCommandPool (device->handle, &pool, NULL, &batch->command_pool);

  commands.commandPool = batch->command_pool;
  if (result == VK_SUCCESS)
    result = device->vk.AllocateCommandBuffers (device->handle, &commands, &batch->commands);
  if (result == VK_SUCCESS)
    result = device->vk.CreateDescriptorPool (device->handle, &descriptors, NULL,
                                              &batch->descriptor_pool);

  return result;
}

/* Takes the oldest batch again if it is done, or if there are too many; else makes another. */
static gboolean
open_batch (VulkanDevice *device, GError **error)
{
  const VkCommandBufferBeginInfo info = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                          .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT };
  VulkanQueue *self = device->queue;
  VulkanBatch *batch = g_queue_peek_head (&self->batches);
  VkResult result;

  if (batch != NULL &&
      (self->batches.length >= MAX_BATCHES || vulkan_queue_has_done_locked (device, batch->number)))
    {
      if (!survives (device, block_until (device, batch->number), error))
        return FALSE;

      g_queue_pop_head (&self->batches);
      device->vk.ResetDescriptorPool (device->handle, batch->descriptor_pool, 0);
      result = device->vk.ResetCommandPool (device->handle, batch->command_pool, 0);
    }
  else
    result = init_batch (device, batch = g_new0 (VulkanBatch, 1));

  if (result == VK_SUCCESS)
    result = device->vk.BeginCommandBuffer (batch->commands, &info);

  if (!vulkan_succeeded (result, error))
    {
      free_batch (device, batch);
      return FALSE;
    }

  batch->number = self->n_submitted + 1;
  batch->n_bytes = batch->n_commands = 0;
  self->open = batch;

  return TRUE;
}

static void
record_barrier (VulkanDevice *device, gboolean for_host_too)
{
  const VkMemoryBarrier barrier = {
    .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
    .srcAccessMask = WRITES,
    .dstAccessMask = READS | WRITES | (for_host_too ? VK_ACCESS_HOST_READ_BIT : 0),
  };

  device->vk.CmdPipelineBarrier (device->queue->open->commands, STAGES,
                                 STAGES | (for_host_too ? VK_PIPELINE_STAGE_HOST_BIT : 0), 0, 1,
                                 &barrier, 0, NULL, 0, NULL);
  device->queue->epoch++;
}

static gboolean
submit (VulkanDevice *device, GError **error)
{
  VulkanQueue *self = device->queue;
  VulkanBatch *batch = self->open;
  const uint64_t number = batch->number;
  const VkTimelineSemaphoreSubmitInfo timeline = {
    .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
    .signalSemaphoreValueCount = 1,
    .pSignalSemaphoreValues = &number,
  };
  const VkSubmitInfo info = {
    .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
    .pNext = &timeline,
    .commandBufferCount = 1,
    .pCommandBuffers = &batch->commands,
    .signalSemaphoreCount = 1,
    .pSignalSemaphores = &self->timeline,
  };
  VkResult result;

  record_barrier (device, TRUE);
  g_queue_push_tail (&self->batches, g_steal_pointer (&self->open));

  result = number == device->options->lose_device ? VK_ERROR_DEVICE_LOST
                                                  : device->vk.EndCommandBuffer (batch->commands);
  if (result == VK_SUCCESS)
    result = device->vk.QueueSubmit (self->handle, 1, &info, VK_NULL_HANDLE);
  if (!survives (device, result, error))
    return FALSE;

  self->n_submitted = number;
  vulkan_count (&device->stats.submissions);

  return TRUE;
}

/* Gets the batch for a command on @spans, of which the first @n_written are written. */
VulkanBatch *
vulkan_queue_begin_command (
    VulkanDevice *device, const VulkanSpan *spans, guint n_spans, guint n_written, GError **error)
{
  VulkanQueue *self;

  if (!vulkan_device_check (device, error))
    return NULL;

  self = device->queue;
  if (self->open == NULL && !open_batch (device, error))
    return NULL;

  for (guint i = 0; i < n_spans && !device->options->no_barriers; i++)
    if ((i < n_written ? spans[i].chunk->use_epoch : spans[i].chunk->write_epoch) == self->epoch)
      record_barrier (device, FALSE);

  for (guint i = 0; i < n_spans; i++)
    {
      VulkanChunk *chunk = spans[i].chunk;

      chunk->use_epoch = self->epoch;
      chunk->use_batch = self->open->number;
      if (i < n_written)
        {
          chunk->write_epoch = self->epoch;
          chunk->write_batch = self->open->number;
        }

      self->open->n_bytes += spans[i].size;
    }

  return self->open;
}

gboolean
vulkan_queue_end_command (VulkanDevice *device, gboolean is_slow, GError **error)
{
  VulkanBatch *batch = device->queue->open;

  if (++batch->n_commands < VULKAN_BATCH_LENGTH && batch->n_bytes < SUBMIT_BYTES && !is_slow)
    return TRUE;

  return submit (device, error);
}

/* Other threads go on recording meanwhile. */
static gboolean
wait_locked (VulkanDevice *device, guint64 batch, GError **error)
{
  VulkanQueue *self = device->queue;
  VkResult result;

  if (!vulkan_device_check (device, error) ||
      (self->open != NULL && batch == self->open->number && !submit (device, error)))
    return FALSE;

  if (batch <= self->n_done)
    return TRUE;

  self->n_waiters++;
  g_mutex_unlock (&device->lock);
  result = block_until (device, batch);
  g_mutex_lock (&device->lock);
  if (--self->n_waiters == 0)
    g_cond_broadcast (&self->waiter_left);

  if (!survives (device, result, error))
    return FALSE;

  self->n_done = MAX (self->n_done, batch);
  return TRUE;
}

/* Waits until the host may have @access to @chunk. */
gboolean
vulkan_queue_wait_for (VulkanDevice *device,
                       VulkanChunk *chunk,
                       CoheriqKernelsAccess access,
                       GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);

  return wait_locked (
      device, access == COHERIQ_KERNELS_ACCESS_READ ? chunk->write_batch : chunk->use_batch, error);
}

gboolean
vulkan_queue_finish (VulkanDevice *device, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);
  VulkanQueue *self = device->queue;

  return wait_locked (device, self->open != NULL ? self->open->number : self->n_submitted, error);
}
