/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api.h"

#include <coheriq/coheriq.h>
#include <dlfcn.h>
#include <glib/gi18n-lib.h>
#include <sys/mman.h>

/* The loader is never closed: drivers leave threads and exit handlers behind. */
PFN_vkGetInstanceProcAddr
vulkan_open_loader (GError **error)
{
  void *library = dlopen ("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  void *entry = library != NULL ? dlsym (library, "vkGetInstanceProcAddr") : NULL;

  if (entry == NULL)
    {
      g_autofree char *reason = g_utf8_make_valid (dlerror (), -1);

      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                   _ ("Vulkan is unavailable: there is no loader (%s). Install one, such as the "
                      "package libvulkan1"),
                   reason);
    }

  return (PFN_vkGetInstanceProcAddr) entry;
}

const char *
vulkan_result_to_string (VkResult result)
{
  switch (result)
    {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return _ ("out of host memory");
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return _ ("out of device memory");
    case VK_ERROR_TOO_MANY_OBJECTS:
      return _ ("too many objects");
    case VK_ERROR_DEVICE_LOST:
      return _ ("the device was lost");
    case VK_INCOMPLETE:
      return _ ("the driver dropped queued work, as it does when it resets the GPU");
    case VK_ERROR_INITIALIZATION_FAILED:
      return _ ("no driver could start");
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return _ ("there is no driver");
    case VK_ERROR_LAYER_NOT_PRESENT:
      return _ ("the validation layer is not installed");
    case VK_ERROR_EXTENSION_NOT_PRESENT:
    case VK_ERROR_FEATURE_NOT_PRESENT:
      return _ ("the driver lacks a feature");
    default:
      return _ ("the driver failed");
    }
}

/* Tells whether the process could map @size more bytes, which `ulimit -v` may forbid. Drivers and
 * their compilers abort when some of their own allocations fail, so we ask before we call them. */
gboolean
vulkan_has_address_space (gsize size)
{
  void *trial =
      mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

  return trial != MAP_FAILED && munmap (trial, size) == 0;
}
