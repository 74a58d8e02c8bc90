/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The order and the timing of commands.
 *
 * A submission costs as much as several small kernels, so commands gather in an open batch until
 * someone waits for one, or until they are enough work to be worth starting. A barrier goes between
 * two commands only if one writes a chunk that the other uses.
 *
 * A driver resets the GPU if a submission takes too long, and no submission can be called back. So
 * a long command is cut into pieces of a slice of time each, by its measured pace, and its thread
 * waits while more than a slice is ahead of it. That bounds every wait, and lets a kernel stop
 * between two pieces without harm to any other work. */

#include "queue.h"

#include <glib/gi18n-lib.h>

#define SUBMIT_BYTES (16 << 20)
#define MAX_AHEAD 2

/* A batch that is expected to take this share of a slice starts at once, and is timed. */
#define LONG_SHARE 0.01

/* A kernel that has queued this share of a slice is long enough to be cancelled. */
#define CANCELLABLE_SHARE 0.5

/* Batches are opened, closed, submitted and done in the order of their numbers. */
struct _VulkanQueue
{
  VkQueue handle;
  VkSemaphore timeline;
  guint64 n_closed;
  guint64 n_submitted;
  VulkanBatch *open;
  guint64 epoch; /* counts barriers */
  guint n_waiters;
  GCond waiter_left;
  VulkanPace copy_pace;
  VulkanPace clear_pace;
  VulkanBatch ring[VULKAN_N_BATCHES];
};

static VulkanBatch *
get_batch (VulkanQueue *self, guint64 number)
{
  return &self->ring[number % VULKAN_N_BATCHES];
}

VkResult
vulkan_queue_open (VulkanDevice *device)
{
  VulkanQueue *self = device->queue = g_try_new0 (VulkanQueue, 1);
  const VkSemaphoreTypeCreateInfo type = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                           .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE };
  const VkSemaphoreCreateInfo info = { VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type };

  if (self == NULL)
    return VK_ERROR_OUT_OF_HOST_MEMORY;

  self->epoch = 1;
  self->copy_pace = self->clear_pace = VULKAN_PACE_INIT;
  g_cond_init (&self->waiter_left);
  device->vk.GetDeviceQueue (device->handle, device->hardware->queue_family, 0, &self->handle);

  return device->vk.CreateSemaphore (device->handle, &info, NULL, &self->timeline);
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

/* What has not been submitted is dropped. */
void
vulkan_queue_close (VulkanDevice *device)
{
  VulkanQueue *self = device->queue;

  if (device->n_done < self->n_submitted)
    block_until (device, self->n_submitted);

  for (int i = 0; i < VULKAN_N_BATCHES; i++)
    vulkan_batch_clear (device, &self->ring[i]);

  device->vk.DestroySemaphore (device->handle, self->timeline, NULL);
  g_cond_clear (&self->waiter_left);
  g_clear_pointer (&device->queue, g_free);
}

/* Waits until no thread is in the driver, and no driver's thread runs our shaders. */
void
vulkan_queue_settle (VulkanDevice *device)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);
  VulkanQueue *self = device->queue;

  while (self->n_waiters > 0)
    g_cond_wait (&self->waiter_left, &device->lock);

  if (vulkan_hardware_is_software (device->hardware) && device->n_done < self->n_submitted)
    block_until (device, self->n_submitted);
}

/* A call that fails for lack of memory leaves everything as it was. After any other failure nobody
 * can tell which commands ran, so the device counts as lost. */
static gboolean
check_result (VulkanDevice *device, VkResult result, GError **error)
{
  if (result == VK_SUCCESS || vulkan_result_is_no_memory (result))
    return vulkan_succeeded (result, error);

  g_atomic_int_compare_and_exchange (&device->failure, VK_SUCCESS, result);
  return vulkan_device_check (device, error);
}

/* Counts the batches up to @number as done. The driver has signalled them. */
static VkResult
retire (VulkanDevice *device, guint64 number)
{
  for (; device->n_done < number; device->n_done++)
    {
      const VulkanBatch *batch = get_batch (device->queue, device->n_done + 1);

      if (!vulkan_batch_has_run (device, batch))
        return VK_INCOMPLETE;

      if (batch->is_timed)
        vulkan_batch_learn_paces (device, batch);
    }

  return VK_SUCCESS;
}

static gboolean
retire_signalled (VulkanDevice *device, GError **error)
{
  VulkanQueue *self = device->queue;
  uint64_t value;
  VkResult result;

  if (device->n_done == self->n_submitted)
    return TRUE;

  result = device->vk.GetSemaphoreCounterValue (device->handle, self->timeline, &value);
  if (result == VK_SUCCESS)
    result = retire (device, MIN (value, self->n_submitted));

  return check_result (device, result, error);
}

static void
reuse_objects (VulkanDevice *device, VulkanBatch *batch)
{
  for (int i = 0; i < VULKAN_N_BATCHES && batch->command_pool == VK_NULL_HANDLE; i++)
    if (device->queue->ring[i].number <= device->n_done)
      vulkan_batch_take_objects (batch, &device->queue->ring[i]);
}

static VkResult
submit (VulkanDevice *device, VulkanBatch *batch)
{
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
    .pCommandBuffers = &batch->buffer,
    .signalSemaphoreCount = 1,
    .pSignalSemaphores = &device->queue->timeline,
  };
  VkResult result = number == device->options->lose_device ? VK_ERROR_DEVICE_LOST
                                                           : vulkan_batch_record (device, batch);

  if (result != VK_SUCCESS)
    return result;

  return device->vk.QueueSubmit (device->queue->handle, 1, &info, VK_NULL_HANDLE);
}

/* Lets earlier batches end, so that the memory that they used can go too. */
static VkResult
trim_and_submit (VulkanDevice *device, VulkanBatch *batch)
{
  VkResult result = block_until (device, device->queue->n_submitted);

  if (result != VK_SUCCESS || (result = retire (device, device->queue->n_submitted)) != VK_SUCCESS)
    return result;

  vulkan_memory_trim_locked (device);
  return submit (device, batch);
}

/* Submits the batches up to @number. Those for which there is no memory stay for the next try. */
static gboolean
flush (VulkanDevice *device, guint64 number, GError **error)
{
  VulkanQueue *self = device->queue;

  if (number > self->n_closed)
    {
      self->n_closed = number;
      self->open = NULL;
      self->epoch++;
    }

  for (; self->n_submitted < number; self->n_submitted++)
    {
      VulkanBatch *batch = get_batch (self, self->n_submitted + 1);
      VkResult result;

      reuse_objects (device, batch);
      result = submit (device, batch);

      if (vulkan_result_is_no_memory (result))
        result = trim_and_submit (device, batch);
      if (!check_result (device, result, error))
        return FALSE;

      vulkan_count (&device->stats.submissions);
    }

  return TRUE;
}

/* Other threads go on adding commands meanwhile. */
static gboolean
wait_locked (VulkanDevice *device, guint64 batch, GError **error)
{
  VulkanQueue *self = device->queue;
  VkResult result;

  if (!vulkan_device_check (device, error) || !flush (device, batch, error))
    return FALSE;

  if (batch <= device->n_done)
    return TRUE;

  self->n_waiters++;
  g_mutex_unlock (&device->lock);
  result = block_until (device, batch);
  g_mutex_lock (&device->lock);
  if (--self->n_waiters == 0)
    g_cond_broadcast (&self->waiter_left);

  return check_result (device, result == VK_SUCCESS ? retire (device, batch) : result, error) &&
         vulkan_device_check (device, error);
}

static gboolean
finish_locked (VulkanDevice *device, GError **error)
{
  return wait_locked (device, device->queue->n_closed + (device->queue->open != NULL), error);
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

  return finish_locked (device, error);
}

/* Gets a chunk of at least @size bytes, which is not 0. The error hands a call on. */
VulkanChunk *
vulkan_queue_allocate (VulkanDevice *device, VulkanHeap heap, gsize size, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);
  VulkanChunk *chunk;

  /* The pool prefers a chunk that the host need not wait for. */
  if (!vulkan_device_check (device, error) ||
      (heap == VULKAN_HEAP_HOST && !retire_signalled (device, error)))
    return NULL;

  /* Spare slabs of other sizes may be in the way, and can go once the device is idle. */
  chunk = vulkan_memory_take_locked (device, heap, size);
  if (chunk == NULL && vulkan_memory_could_fit_locked (device, heap, size))
    {
      if (!finish_locked (device, error))
        return NULL;

      vulkan_memory_trim_locked (device);
      chunk = vulkan_memory_take_locked (device, heap, size);
    }

  if (chunk == NULL)
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_FAILED,
                 _ ("Vulkan has no memory for %zu bytes"), size);

  return chunk;
}

static gboolean
is_backed_up (VulkanDevice *device)
{
  VulkanQueue *self = device->queue;
  double expected = 0;

  for (guint64 number = device->n_done + 1; number <= self->n_closed; number++)
    expected += get_batch (self, number)->expected;

  /* One whole slice may run while the next is queued, so that the device is never idle. */
  return expected > 1.1 * device->slice || self->n_closed - device->n_done == VULKAN_N_BATCHES;
}

static gboolean
wait_for_room (VulkanDevice *device, GError **error)
{
  VulkanQueue *self = device->queue;

  while (self->open == NULL && is_backed_up (device))
    if (!wait_locked (device, device->n_done + 1, error))
      return FALSE;

  return vulkan_device_check (device, error);
}

static VulkanBatch *
open_batch (VulkanQueue *self)
{
  if (self->open != NULL)
    return self->open;

  self->open = get_batch (self, self->n_closed + 1);
  self->open->number = self->n_closed + 1;
  self->open->n_bytes = self->open->n_commands = 0;
  self->open->expected = 0;
  self->open->is_timed = FALSE;

  return self->open;
}

/* Notes the chunks that @command uses, and whether it must wait for those before it. */
static void
track_chunks (VulkanDevice *device, VulkanBatch *batch, VulkanCommand *command)
{
  VulkanQueue *self = device->queue;

  for (guint i = 0; i < command->n_spans && !device->options->no_barriers; i++)
    {
      const VulkanChunk *chunk = command->spans[i].chunk;

      if ((i < command->n_written ? chunk->use_epoch : chunk->write_epoch) == self->epoch)
        command->needs_barrier = TRUE;
    }

  self->epoch += command->needs_barrier;

  for (guint i = 0; i < command->n_spans; i++)
    {
      VulkanChunk *chunk = command->spans[i].chunk;

      chunk->use_epoch = self->epoch;
      chunk->use_batch = batch->number;
      if (i < command->n_written)
        {
          chunk->write_epoch = self->epoch;
          chunk->write_batch = batch->number;
        }

      batch->n_bytes += command->spans[i].size;
    }
}

/* Moves as many units from @command to @batch as fit in a slice and in a grid. */
static const VulkanCommand *
add_piece (VulkanDevice *device, VulkanBatch *batch, VulkanCommand *command)
{
  VulkanCommand *piece = &batch->commands[batch->n_commands++];
  double unit_time = command->unit_work * command->pace->nanoseconds;

  *piece = *command;
  if (piece->kind == VULKAN_COMMAND_DISPATCH)
    piece->n_units = MIN (piece->n_units, device->max_groups);
  if ((double) piece->n_units * unit_time > device->slice)
    piece->n_units = MAX ((gsize) (device->slice / unit_time), 1);

  piece->expected = (double) piece->n_units * unit_time;
  batch->expected += piece->expected;
  batch->is_timed = batch->expected >= LONG_SHARE * device->slice;
  track_chunks (device, batch, piece);

  command->first_unit += piece->n_units;
  command->n_units -= piece->n_units;
  if (piece->kind == VULKAN_COMMAND_DISPATCH && piece->n_units > 0)
    vulkan_count (&device->stats.dispatches);

  return piece;
}

/* A device pauses between two submissions, so work goes on gathering while it has enough ahead. */
static gboolean
is_worth_submitting (VulkanDevice *device, const VulkanBatch *batch)
{
  if (batch->is_timed || batch->n_commands == VULKAN_BATCH_LENGTH)
    return TRUE;

  return batch->n_bytes >= SUBMIT_BYTES && retire_signalled (device, NULL) &&
         device->queue->n_closed - device->n_done < MAX_AHEAD;
}

/* Queues @command, to run after all that came before it. If this fails, @command is left with the
 * units that were not queued. A command of no units gets the driver to prepare its pipeline.
 *
 * @call_time adds up the time that a kernel's commands are expected to take. Once that is long, the
 * thread's cancellable can stop the kernel. It is NULL for work that must not be cancelled. */
gboolean
vulkan_queue_add (VulkanDevice *device, VulkanCommand *command, double *call_time, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);
  VulkanQueue *self = device->queue;
  gboolean is_empty = command->n_units == 0;

  if (command->kind != VULKAN_COMMAND_DISPATCH)
    command->pace = command->kind == VULKAN_COMMAND_COPY ? &self->copy_pace : &self->clear_pace;

  do
    {
      const VulkanCommand *piece;
      VulkanBatch *batch;

      if (!wait_for_room (device, error) ||
          (call_time != NULL && *call_time >= CANCELLABLE_SHARE * device->slice &&
           g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), error)))
        return FALSE;

      batch = open_batch (self);
      piece = add_piece (device, batch, command);
      if (call_time != NULL)
        *call_time += piece->expected;

      /* An empty command ends its batch before that is long enough to be timed. If there is no
       * memory to submit a batch, whoever waits for it tries again. */
      if (is_empty || is_worth_submitting (device, batch))
        flush (device, batch->number, NULL);
    }
  while (command->n_units > 0);

  return vulkan_device_check (device, error);
}
