/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pipeline cache on disk: a file for each device and driver. It opens with the SHA-256 of the
 * rest, since drivers trust what they are given. A failure here costs only compile time. */

#include "cache.h"

#include <glib/gstdio.h>

#define DIGEST_LENGTH 64
#define MAX_FILE_SIZE (64 << 20)

/* Returns NULL if the user has no cache folder. */
static char *
get_path (VulkanDevice *device)
{
  const VkPhysicalDeviceProperties *properties = &device->hardware->properties;
  g_autoptr (GString) name = g_string_new (NULL);
  g_autofree char *folder = coheriq_get_cache_folder ();

  if (folder == NULL)
    return NULL;

  g_string_printf (name, "%04x-%04x-", properties->vendorID, properties->deviceID);
  for (gsize i = 0; i < VK_UUID_SIZE; i++)
    g_string_append_printf (name, "%02x", properties->pipelineCacheUUID[i]);
  g_string_append (name, ".pipelines");

  return g_build_filename (folder, "vulkan", name->str, NULL);
}

static char *
digest_of (const char *file, gsize size)
{
  return g_compute_checksum_for_data (G_CHECKSUM_SHA256, (const guchar *) file + DIGEST_LENGTH,
                                      size - DIGEST_LENGTH);
}

/* Returns the whole file, if it is there and sound. */
static char *
read_file (const char *path, gsize *size)
{
  g_autofree char *file = NULL;
  g_autofree char *digest = NULL;
  GStatBuf status;

  if (path == NULL || g_stat (path, &status) != 0 || !S_ISREG (status.st_mode) ||
      status.st_size > MAX_FILE_SIZE || !g_file_get_contents (path, &file, size, NULL) ||
      *size <= DIGEST_LENGTH)
    return NULL;

  digest = digest_of (file, *size);
  return memcmp (digest, file, DIGEST_LENGTH) == 0 ? g_steal_pointer (&file) : NULL;
}

VulkanCache
vulkan_cache_load (VulkanDevice *device)
{
  VkPipelineCacheCreateInfo info = { .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO };
  g_autofree char *path = get_path (device);
  gsize size = 0;
  g_autofree char *file = read_file (path, &size);
  VkPipelineCache cache;

  if (file != NULL)
    {
      info.pInitialData = file + DIGEST_LENGTH;
      info.initialDataSize = size - DIGEST_LENGTH;
    }

  g_debug ("Vulkan starts with %zu bytes of cached pipelines", info.initialDataSize);

  if (device->vk.CreatePipelineCache (device->handle, &info, NULL, &cache) != VK_SUCCESS)
    cache = VK_NULL_HANDLE;

  return (VulkanCache){ cache, info.initialDataSize };
}

/* Replaces the file in one step, if the cache has grown. */
void
vulkan_cache_save (VulkanDevice *device, VulkanCache *cache)
{
  g_autofree char *path = get_path (device);
  g_autofree char *folder = NULL;
  g_autofree char *file = NULL;
  g_autofree char *digest = NULL;
  g_autoptr (GError) error = NULL;
  size_t size;

  if (path == NULL || cache->handle == VK_NULL_HANDLE ||
      device->vk.GetPipelineCacheData (device->handle, cache->handle, &size, NULL) != VK_SUCCESS ||
      size == cache->saved_size)
    return;

  file = g_try_malloc (DIGEST_LENGTH + size);
  if (file == NULL || device->vk.GetPipelineCacheData (device->handle, cache->handle, &size,
                                                       file + DIGEST_LENGTH) != VK_SUCCESS)
    return;

  cache->saved_size = size;
  digest = digest_of (file, DIGEST_LENGTH + size);
  memcpy (file, digest, DIGEST_LENGTH);

  folder = g_path_get_dirname (path);
  g_mkdir_with_parents (folder, 0700);
  if (!g_file_set_contents_full (path, file, (gssize) (DIGEST_LENGTH + size),
                                 G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error))
    g_debug ("Vulkan pipelines are not cached: %s", error->message);
}
