/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Starting a device with its memory, pipelines and queue, and the ways in which it ends:
 * deactivation, a fork, and the process's exit. */

#include "lifetime.h"

#include "queue.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <stdlib.h>

/* A process activates the engine once, so it has one device at most. */
static VulkanDevice *open_device;

static void
on_fork_in_child (void)
{
  if (open_device != NULL)
    g_atomic_int_set (&open_device->is_forked, TRUE);
}

static void
print_stats (const VulkanStats *stats)
{
  g_printerr ("coheriq-vulkan: dispatches=%" G_GUINT64_FORMAT " submissions=%" G_GUINT64_FORMAT
              " uploads=%" G_GUINT64_FORMAT " downloads=%" G_GUINT64_FORMAT
              " allocations=%" G_GUINT64_FORMAT " pipelines=%" G_GUINT64_FORMAT "\n",
              stats->dispatches, stats->submissions, stats->uploads, stats->downloads,
              stats->allocations, stats->pipelines);
}

/* Drivers crash if they are called after their own exit handlers, which run after this one. So we
 * destroy nothing, wait for other threads to leave the driver, and keep them out. */
static void
on_exit_of_process (void)
{
  VulkanDevice *self = open_device;

  if (self == NULL || g_atomic_int_get (&self->is_forked))
    return;

  g_atomic_int_set (&self->is_exiting, TRUE);
  vulkan_pipelines_settle (self);
  vulkan_queue_settle (self);

  if (self->options->stats)
    print_stats (&self->stats);
}

static void
free_device (VulkanDevice *device)
{
  if (device->queue != NULL)
    vulkan_queue_close (device);
  if (device->pipelines != NULL)
    vulkan_pipelines_close (device);
  if (device->memory != NULL)
    vulkan_memory_close (device);

  vulkan_device_close (device);
  g_free (device);
}

gboolean
vulkan_start (CoheriqEngine *engine, const VulkanInstance *instance, guint index, GError **error)
{
  static gsize has_handlers;
  VulkanDevice *device = g_new0 (VulkanDevice, 1);
  VkResult result;

  if ((result = vulkan_device_open (device, instance, index)) != VK_SUCCESS ||
      (result = vulkan_memory_open (device)) != VK_SUCCESS ||
      (result = vulkan_pipelines_open (device)) != VK_SUCCESS ||
      (result = vulkan_queue_open (device)) != VK_SUCCESS)
    {
      g_autofree char *name = g_utf8_make_valid (device->hardware->properties.deviceName, -1);

      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                   _ ("Vulkan is unavailable: “%s” could not be opened: %s"), name,
                   vulkan_result_to_string (result));
      free_device (device);
      return FALSE;
    }

  if (g_once_init_enter (&has_handlers))
    {
      pthread_atfork (NULL, NULL, on_fork_in_child);
      atexit (on_exit_of_process);
      g_once_init_leave (&has_handlers, TRUE);
    }

  device->engine = engine;
  open_device = device;
  return TRUE;
}

void
vulkan_stop (void)
{
  g_clear_pointer (&open_device, free_device);
}

/* It is there for as long as the engine is active. */
VulkanDevice *
vulkan_get_device (void)
{
  return open_device;
}
