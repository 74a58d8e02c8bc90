/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The connection to Vulkan, and the search for devices. */

#include "instance.h"

#include <glib/gi18n-lib.h>

#define MAX_QUEUE_FAMILIES 32

/* The address space in which drivers start: Mesa's libraries and compiler, and the stacks of the
 * threads that lavapipe starts for each of up to 32 processors. It crashes if one cannot start. */
#define DRIVERS_SPACE ((384 + 24 * MIN (g_get_num_processors (), 32)) * VULKAN_MIB)

static VkBool32
on_validation_message (VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                       VkDebugUtilsMessageTypeFlagsEXT types,
                       const VkDebugUtilsMessengerCallbackDataEXT *data,
                       void *user_data)
{
  g_error ("Vulkan validation [%s]: %s", data->pMessageIdName != NULL ? data->pMessageIdName : "",
           data->pMessage);
  return VK_FALSE;
}

static VkResult
connect_to_drivers (VulkanInstance *self, PFN_vkGetInstanceProcAddr find)
{
  static const char *const layer = "VK_LAYER_KHRONOS_validation";
  static const char *const extensions[] = { VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                            VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME };
  const VkValidationFeatureEnableEXT synchronization =
      VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT validation = {
    .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
    .enabledValidationFeatureCount = 1,
    .pEnabledValidationFeatures = &synchronization,
  };
  const VkDebugUtilsMessengerCreateInfoEXT messenger = {
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                   VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
    .pfnUserCallback = on_validation_message,
  };
  const VkApplicationInfo application = {
    .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
    .pEngineName = "Coheriq",
    .apiVersion = VK_API_VERSION_1_3, /* the most that we use, not the least that we need */
  };
  const gboolean validates = self->options.validate != 0;
  const VkInstanceCreateInfo info = {
    .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
    .pNext = validates ? &validation : NULL,
    .pApplicationInfo = &application,
    .enabledLayerCount = validates ? 1 : 0,
    .ppEnabledLayerNames = &layer,
    .enabledExtensionCount = validates ? G_N_ELEMENTS (extensions) : 0,
    .ppEnabledExtensionNames = extensions,
  };
  VkInstance handle;
  VkResult result = ((PFN_vkCreateInstance) find (NULL, "vkCreateInstance")) (&info, NULL, &handle);

  if (result != VK_SUCCESS)
    return result;

  self->handle = handle;
#define FIND(name) ((PFN_vk##name) find (handle, "vk" #name))
#define LOAD(name) self->vk.name = FIND (name);
  VULKAN_INSTANCE_FUNCTIONS (LOAD)

  if (!validates)
    return VK_SUCCESS;

  self->destroy_messenger = FIND (DestroyDebugUtilsMessengerEXT);
  return FIND (CreateDebugUtilsMessengerEXT) (handle, &messenger, NULL, &self->messenger);
}

/* A family without graphics is preferred, since long kernels there do not hold up the desktop. */
static gboolean
find_queue_family (VulkanInstance *self, VulkanHardware *hardware)
{
  VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
  guint32 n_families = MAX_QUEUE_FAMILIES;
  gboolean is_found = FALSE;

  self->vk.GetPhysicalDeviceQueueFamilyProperties (hardware->handle, &n_families, families);

  for (guint32 i = 0; i < n_families; i++)
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0)
      {
        hardware->queue_family = i;
        hardware->timestamp_bits = families[i].timestampValidBits;
        is_found = TRUE;
        if ((families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0)
          break;
      }

  return is_found;
}

static gboolean
has_extension (VulkanInstance *self, VulkanHardware *hardware, const char *name)
{
  g_autofree VkExtensionProperties *extensions = NULL;
  guint32 n = 0;

  if (self->vk.EnumerateDeviceExtensionProperties (hardware->handle, NULL, &n, NULL) < 0 ||
      (extensions = g_try_new (VkExtensionProperties, n)) == NULL ||
      self->vk.EnumerateDeviceExtensionProperties (hardware->handle, NULL, &n, extensions) < 0)
    return FALSE;

  for (guint32 i = 0; i < n; i++)
    if (g_str_equal (extensions[i].extensionName, name))
      return TRUE;

  return FALSE;
}

static void
read_features (VulkanInstance *self, VulkanHardware *hardware)
{
  VkPhysicalDeviceSubgroupSizeControlFeatures subgroups = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES,
  };
  VkPhysicalDeviceFeatures2 chain = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2 };

  if (hardware->properties.apiVersion >= VK_API_VERSION_1_3 ||
      has_extension (self, hardware, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME))
    chain.pNext = &subgroups;

  self->vk.GetPhysicalDeviceFeatures2 (hardware->handle, &chain);
  hardware->has_float64 = chain.features.shaderFloat64 && !self->options.no_float64;
  hardware->has_full_subgroups = subgroups.computeFullSubgroups != VK_FALSE;
  hardware->has_memory_budget = has_extension (self, hardware, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  hardware->has_statistics =
      self->options.registers &&
      has_extension (self, hardware, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
}

/* Fills in @hardware. Returns why it cannot serve, or NULL. */
static const char *
examine (VulkanInstance *self, VulkanHardware *hardware)
{
  const VkPhysicalDeviceLimits *limits = &hardware->properties.limits;
  VkPhysicalDeviceVulkan13Properties properties_1_3 = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES,
    .maxBufferSize = VK_WHOLE_SIZE,
  };
  VkPhysicalDeviceProperties2 chain = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                        &hardware->properties_1_1 };

  self->vk.GetPhysicalDeviceProperties (hardware->handle, &hardware->properties);
  if (hardware->properties.apiVersion < VK_API_VERSION_1_2)
    return _ ("its driver is older than Vulkan 1.2");

  if (limits->maxComputeWorkGroupInvocations < VULKAN_THREADS ||
      limits->maxComputeWorkGroupSize[0] < VULKAN_THREADS ||
      limits->maxPerStageDescriptorStorageBuffers < 5 || !find_queue_family (self, hardware))
    return _ ("it cannot run 256 threads on five buffers");

  hardware->properties_1_1.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
  hardware->properties_1_1.pNext = &hardware->properties_1_2;
  hardware->properties_1_2.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
  if (hardware->properties.apiVersion >= VK_API_VERSION_1_3)
    hardware->properties_1_2.pNext = &properties_1_3;

  self->vk.GetPhysicalDeviceProperties2 (hardware->handle, &chain);
  self->vk.GetPhysicalDeviceMemoryProperties (hardware->handle, &hardware->memory);
  read_features (self, hardware);

  hardware->properties_1_1.pNext = hardware->properties_1_2.pNext = NULL;
  hardware->max_allocation =
      MIN (hardware->properties_1_1.maxMemoryAllocationSize, properties_1_3.maxBufferSize);

  return NULL;
}

/* The kind of device counts first, and then the GiB of its own memory. */
static int
rate (const VulkanHardware *hardware)
{
  static const VkPhysicalDeviceType worst_first[] = {
    VK_PHYSICAL_DEVICE_TYPE_CPU,          VK_PHYSICAL_DEVICE_TYPE_OTHER,
    VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,  VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
    VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
  };
  VkDeviceSize memory = 0;
  int kind = 0;

  for (int i = 0; i < (int) G_N_ELEMENTS (worst_first); i++)
    if (worst_first[i] == hardware->properties.deviceType)
      kind = i;

  for (guint32 i = 0; i < hardware->memory.memoryHeapCount; i++)
    if ((hardware->memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0)
      memory = MAX (memory, hardware->memory.memoryHeaps[i].size);

  return kind * (1 << 20) + (int) MIN (memory >> 30, (1 << 20) - 1);
}

static int
compare_hardware (gconstpointer a, gconstpointer b)
{
  return rate (b) - rate (a);
}

static gboolean
find_hardware (VulkanInstance *self, GError **error)
{
  g_autoptr (GString) refused = g_string_new (NULL);
  g_autofree VkPhysicalDevice *handles = NULL;
  guint32 n = 0;

  /* The loader reports drivers that find no hardware as a failure. */
  if (self->vk.EnumeratePhysicalDevices (self->handle, &n, NULL) < 0)
    n = 0;
  handles = g_new0 (VkPhysicalDevice, n);
  if (n > 0 && self->vk.EnumeratePhysicalDevices (self->handle, &n, handles) < 0)
    n = 0;

  for (guint32 i = 0; i < n; i++)
    {
      VulkanHardware hardware = { handles[i] };
      const char *reason = examine (self, &hardware);
      g_autofree char *name = g_utf8_make_valid (hardware.properties.deviceName, -1);

      if (reason == NULL)
        g_array_append_val (self->hardware, hardware);
      else
        g_string_append_printf (refused, "%s%s: %s", refused->len > 0 ? "; " : "", name, reason);
    }

  g_array_sort (self->hardware, compare_hardware);
  if (self->hardware->len > 0)
    return TRUE;

  if (n == 0)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                 _ ("Vulkan is unavailable: no driver finds a device. Install your GPU’s driver, "
                    "and check that this user may open the device"));
  else
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                 _ ("Vulkan is unavailable: no device can serve (%s)"), refused->str);

  return FALSE;
}

static void
vulkan_instance_free (VulkanInstance *self)
{
  if (self->messenger != VK_NULL_HANDLE)
    self->destroy_messenger (self->handle, self->messenger, NULL);
  if (self->handle != VK_NULL_HANDLE)
    self->vk.DestroyInstance (self->handle, NULL);

  g_array_unref (self->hardware);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (VulkanInstance, vulkan_instance_free)

static VulkanInstance *
vulkan_instance_new (GError **error)
{
  g_autoptr (VulkanInstance) self = g_new0 (VulkanInstance, 1);
  PFN_vkGetInstanceProcAddr find;
  VkResult result;

  self->process = getpid ();
  self->hardware = g_array_new (FALSE, FALSE, sizeof (VulkanHardware));

  if (!vulkan_options_read (&self->options, error) || (find = vulkan_open_loader (error)) == NULL)
    return NULL;

  if (!vulkan_has_address_space (DRIVERS_SPACE))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                   _ ("Vulkan is unavailable: its drivers need %zu MiB of address space to start. "
                      "Raise the limit of “ulimit -v”"),
                   DRIVERS_SPACE / VULKAN_MIB);
      return NULL;
    }

  result = connect_to_drivers (self, find);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                 _ ("Vulkan is unavailable: there is no driver. Install your GPU’s, such as the "
                    "package mesa-vulkan-drivers"));
  else if (result != VK_SUCCESS)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE, _ ("Vulkan is unavailable: %s"),
                 vulkan_result_to_string (result));

  return result == VK_SUCCESS && find_hardware (self, error) ? g_steal_pointer (&self) : NULL;
}

/* The instance lasts as long as the process: making one is slow, and destroying it unloads drivers
 * that do not expect that. A forked child makes its own. A failure is not remembered. */
VulkanInstance *
vulkan_instance_get (GError **error)
{
  static VulkanInstance *shared;
  VulkanInstance *known = g_atomic_pointer_get (&shared);
  VulkanInstance *made;

  if (known != NULL && known->process == getpid ())
    return known;

  if ((made = vulkan_instance_new (error)) == NULL)
    return NULL;

  if (!g_atomic_pointer_compare_and_exchange (&shared, known, made))
    vulkan_instance_free (made);

  return g_atomic_pointer_get (&shared);
}

/* A circuit's index is its place in `hardware`. */
void
vulkan_instance_list_circuits (VulkanInstance *self, GListStore *circuits)
{
  for (guint i = 0; i < self->hardware->len; i++)
    {
      const VulkanHardware *hardware = &g_array_index (self->hardware, VulkanHardware, i);
      g_autofree char *driver = g_strjoin (" ", hardware->properties_1_2.driverName,
                                           hardware->properties_1_2.driverInfo, NULL);
      g_autoptr (CoheriqCircuit) circuit = coheriq_circuit_new (
          i, hardware->properties.deviceName,
          vulkan_hardware_is_software (hardware) ? COHERIQ_CIRCUIT_KIND_SOFTWARE
                                                 : COHERIQ_CIRCUIT_KIND_DEVICE,
          driver);

      /* An integrated GPU is no peer of a discrete one, for an engine that shares work out. */
      coheriq_circuit_set_tier (circuit, hardware->properties.deviceType ==
                                             VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
      g_list_store_append (circuits, circuit);
    }
}
