/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Stands in for libvulkan.so.1 on a machine with several GPUs. It describes the devices whose
 * numbers FAKE_DEVICES lists, and opens none. */

#define VK_NO_PROTOTYPES

#include <glib.h>
#include <vulkan/vulkan_core.h>

typedef struct
{
  const char *name;
  VkPhysicalDeviceType type;
  guint32 version;
  guint64 gibibytes;
} Device;

static const Device devices[] = {
  { "Emulator", VK_PHYSICAL_DEVICE_TYPE_CPU, VK_API_VERSION_1_3, 128 },
  { "Intel Integrated", VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, VK_API_VERSION_1_2, 32 },
  { "AMD Small", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_API_VERSION_1_3, 4 },
  { "NVIDIA Large", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_API_VERSION_1_3, 24 },
  { "Antique", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_API_VERSION_1_1, 48 },
};

static VkResult
CreateInstance (const VkInstanceCreateInfo *info,
                const VkAllocationCallbacks *allocator,
                VkInstance *instance)
{
  *instance = (VkInstance) devices;
  return VK_SUCCESS;
}

static VkResult
EnumeratePhysicalDevices (VkInstance instance, guint32 *n, VkPhysicalDevice *handles)
{
  const char *numbers = g_getenv ("FAKE_DEVICES");

  *n = (guint32) strlen (numbers);
  for (guint32 i = 0; handles != NULL && i < *n; i++)
    handles[i] = (VkPhysicalDevice) &devices[numbers[i] - '0'];

  return VK_SUCCESS;
}

static void
GetPhysicalDeviceProperties (const Device *device, VkPhysicalDeviceProperties *properties)
{
  *properties = (VkPhysicalDeviceProperties){
    .apiVersion = device->version,
    .deviceType = device->type,
    .limits = { .maxComputeWorkGroupInvocations = 1024,
                .maxComputeWorkGroupSize = { 1024 },
                .maxPerStageDescriptorStorageBuffers = 16,
                .maxStorageBufferRange = 1 << 27 },
  };
  g_strlcpy (properties->deviceName, device->name, sizeof properties->deviceName);
}

static void
GetPhysicalDeviceMemoryProperties (const Device *device, VkPhysicalDeviceMemoryProperties *memory)
{
  memory->memoryHeapCount = 1;
  memory->memoryHeaps[0] =
      (VkMemoryHeap){ device->gibibytes << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT };
}

static void
GetPhysicalDeviceQueueFamilyProperties (const Device *device,
                                        guint32 *n,
                                        VkQueueFamilyProperties *families)
{
  *n = 1;
  families[0] = (VkQueueFamilyProperties){ VK_QUEUE_COMPUTE_BIT, 1 };
}

static void
GetPhysicalDeviceFeatures2 (const Device *device, VkPhysicalDeviceFeatures2 *features)
{
  features->features = (VkPhysicalDeviceFeatures){ 0 };
}

static VkResult
refuse (void)
{
  return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

PFN_vkVoidFunction vkGetInstanceProcAddr (VkInstance instance, const char *name);

PFN_vkVoidFunction
vkGetInstanceProcAddr (VkInstance instance, const char *name)
{
#define OFFER(function)                   \
  if (g_str_equal (name, "vk" #function)) \
  return (PFN_vkVoidFunction) function

  OFFER (CreateInstance);
  OFFER (EnumeratePhysicalDevices);
  OFFER (GetPhysicalDeviceProperties);
  OFFER (GetPhysicalDeviceMemoryProperties);
  OFFER (GetPhysicalDeviceQueueFamilyProperties);
  OFFER (GetPhysicalDeviceFeatures2);

  return (PFN_vkVoidFunction) refuse;
}
