/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Stands in for libvulkan.so.1, and passes calls on to the real one, with the faults of a real GPU
 * that these variables ask for. Submissions are counted from 1. It serves one thread.
 *
 *   FAULT_DROP=N         the Nth submission is signalled without running, as after a reset
 *   FAULT_CANCEL=N       the Nth submission cancels the thread's current cancellable
 *   FAULT_REFUSE=N       the Nth try at a submission fails for memory, and FAULT_REFUSALS in all
 *   FAULT_RECORDING=N    the Nth command buffer fails to end, for memory
 *   FAULT_RESIDENT=N     a submission fails for memory while more than N bytes are allocated
 *   FAULT_BUDGET=N       the driver gives a memory budget of N bytes, and aborts past it
 *   FAULT_GROUP_TIME=N   by the device's clock a workgroup takes N µs; each submission is printed
 *   FAULT_SLOWDOWN=N     from the Nth submission on, it takes four times that
 *   FAULT_NO_CLOCK=1     the queue has no timestamps
 *   FAULT_PARTIAL=1      the driver cannot promise full subgroups
 *
 * It always aborts if a shader uses subgroups and its pipeline does not require full ones. */

#define VK_NO_PROTOTYPES

#include <dlfcn.h>
#include <gio/gio.h>
#include <vulkan/vulkan_core.h>

#define SPIRV_OP_CAPABILITY 17
#define SPIRV_CAPABILITY_GROUP_NON_UNIFORM 61

/* clang-format off */
#define WRAPPED(X)                                                                                \
  X (AllocateMemory) X (CmdCopyQueryPoolResults) X (CmdDispatch) X (CreateComputePipelines)       \
  X (CreateDevice) X (CreateShaderModule) X (EndCommandBuffer)                                    \
  X (EnumerateDeviceExtensionProperties) X (FreeMemory) X (GetDeviceProcAddr)                     \
  X (GetPhysicalDeviceFeatures2) X (GetPhysicalDeviceMemoryProperties2)                           \
  X (GetPhysicalDeviceQueueFamilyProperties) X (QueueSubmit)
/* clang-format on */

#define DECLARE(name) PFN_vk##name name;

static struct
{
  WRAPPED (DECLARE)
  DECLARE (CmdUpdateBuffer)
} real;

static GHashTable *sizes;
static guint64 allocated;
static guint64 n_submissions;
static guint64 microseconds; /* of the command buffer that is being recorded */
static gboolean uses_subgroups;

static guint64
fault (const char *name)
{
  const char *value = g_getenv (name);

  return value != NULL ? g_ascii_strtoull (value, NULL, 10) : 0;
}

static VkResult
EnumerateDeviceExtensionProperties (VkPhysicalDevice device,
                                    const char *layer,
                                    guint32 *n,
                                    VkExtensionProperties *extensions)
{
  if (fault ("FAULT_BUDGET") == 0)
    return real.EnumerateDeviceExtensionProperties (device, layer, n, extensions);

  *n = 1;
  if (extensions != NULL)
    *extensions = (VkExtensionProperties){ VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, 1 };

  return VK_SUCCESS;
}

static void
GetPhysicalDeviceFeatures2 (VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features)
{
  VkPhysicalDeviceSubgroupSizeControlFeatures *subgroups = features->pNext;

  real.GetPhysicalDeviceFeatures2 (device, features);
  if (fault ("FAULT_PARTIAL") != 0)
    subgroups->computeFullSubgroups = VK_FALSE;
}

static void
GetPhysicalDeviceMemoryProperties2 (VkPhysicalDevice device,
                                    VkPhysicalDeviceMemoryProperties2 *properties)
{
  VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget = properties->pNext;

  if (fault ("FAULT_BUDGET") == 0)
    real.GetPhysicalDeviceMemoryProperties2 (device, properties);
  else
    for (guint i = 0; i < VK_MAX_MEMORY_HEAPS; i++)
      {
        budget->heapBudget[i] = fault ("FAULT_BUDGET");
        budget->heapUsage[i] = allocated;
      }
}

static void
GetPhysicalDeviceQueueFamilyProperties (VkPhysicalDevice device,
                                        guint32 *n,
                                        VkQueueFamilyProperties *families)
{
  real.GetPhysicalDeviceQueueFamilyProperties (device, n, families);
  for (guint32 i = 0; i < *n && fault ("FAULT_NO_CLOCK") != 0; i++)
    families[i].timestampValidBits = 0;
}

static VkResult
CreateDevice (VkPhysicalDevice hardware,
              const VkDeviceCreateInfo *info,
              const VkAllocationCallbacks *allocator,
              VkDevice *device)
{
  VkDeviceCreateInfo changed = *info;

  if (fault ("FAULT_BUDGET") != 0)
    changed.enabledExtensionCount = 0;
  sizes = g_hash_table_new (NULL, NULL);

  return real.CreateDevice (hardware, &changed, allocator, device);
}

static VkResult
AllocateMemory (VkDevice device,
                const VkMemoryAllocateInfo *info,
                const VkAllocationCallbacks *allocator,
                VkDeviceMemory *memory)
{
  g_assert_cmpint (real.AllocateMemory (device, info, allocator, memory), ==, VK_SUCCESS);
  g_hash_table_insert (sizes, (gpointer) *memory, GSIZE_TO_POINTER (info->allocationSize));
  allocated += info->allocationSize;
  if (fault ("FAULT_BUDGET") != 0)
    g_assert_cmpuint (allocated, <=, fault ("FAULT_BUDGET"));

  return VK_SUCCESS;
}

static void
FreeMemory (VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *allocator)
{
  allocated -= GPOINTER_TO_SIZE (g_hash_table_lookup (sizes, (gpointer) memory));
  real.FreeMemory (device, memory, allocator);
}

static VkResult
CreateShaderModule (VkDevice device,
                    const VkShaderModuleCreateInfo *info,
                    const VkAllocationCallbacks *allocator,
                    VkShaderModule *module)
{
  uses_subgroups = FALSE;
  for (const guint32 *word = info->pCode + 5; (*word & 0xffff) == SPIRV_OP_CAPABILITY; word += 2)
    uses_subgroups |= word[1] == SPIRV_CAPABILITY_GROUP_NON_UNIFORM;

  return real.CreateShaderModule (device, info, allocator, module);
}

static VkResult
CreateComputePipelines (VkDevice device,
                        VkPipelineCache cache,
                        guint32 n,
                        const VkComputePipelineCreateInfo *info,
                        const VkAllocationCallbacks *allocator,
                        VkPipeline *pipeline)
{
  if (uses_subgroups)
    {
      g_assert_true (info->stage.flags &
                     VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT);
      g_assert_cmpuint (fault ("FAULT_PARTIAL"), ==, 0);
    }

  return real.CreateComputePipelines (device, cache, n, info, allocator, pipeline);
}

static void
CmdDispatch (VkCommandBuffer commands, guint32 x, guint32 y, guint32 z)
{
  guint64 slowdown = fault ("FAULT_SLOWDOWN");

  microseconds +=
      x * fault ("FAULT_GROUP_TIME") * (slowdown != 0 && n_submissions + 1 >= slowdown ? 4 : 1);
  real.CmdDispatch (commands, x, y, z);
}

/* Lavapipe's tick is a nanosecond. The clock wraps during each batch. */
static void
CmdCopyQueryPoolResults (VkCommandBuffer commands,
                         VkQueryPool pool,
                         guint32 first,
                         guint32 n,
                         VkBuffer buffer,
                         VkDeviceSize offset,
                         VkDeviceSize stride,
                         VkQueryResultFlags flags)
{
  const guint64 ticks[2] = { G_MAXUINT64, G_MAXUINT64 + 1000 * microseconds };

  g_assert_cmpuint (fault ("FAULT_NO_CLOCK"), ==, 0);

  if (fault ("FAULT_GROUP_TIME") != 0)
    real.CmdUpdateBuffer (commands, buffer, offset, sizeof ticks, ticks);
  else
    real.CmdCopyQueryPoolResults (commands, pool, first, n, buffer, offset, stride, flags);
}

static VkResult
EndCommandBuffer (VkCommandBuffer commands)
{
  static guint64 n_ended;
  VkResult result = real.EndCommandBuffer (commands);

  return ++n_ended == fault ("FAULT_RECORDING") ? VK_ERROR_OUT_OF_HOST_MEMORY : result;
}

static VkResult
QueueSubmit (VkQueue queue, guint32 n, const VkSubmitInfo *info, VkFence fence)
{
  static guint64 n_tries;
  VkSubmitInfo changed = *info;

  if (++n_tries - fault ("FAULT_REFUSE") < fault ("FAULT_REFUSALS") ||
      (fault ("FAULT_RESIDENT") != 0 && allocated > fault ("FAULT_RESIDENT")))
    {
      g_printerr ("refused\n");
      return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }

  if (++n_submissions == fault ("FAULT_DROP"))
    changed.commandBufferCount = 0;
  if (n_submissions == fault ("FAULT_CANCEL"))
    g_cancellable_cancel (g_cancellable_get_current ());
  if (fault ("FAULT_GROUP_TIME") != 0)
    g_printerr ("submitted %" G_GUINT64_FORMAT "\n", microseconds);
  microseconds = 0;

  return real.QueueSubmit (queue, n, &changed, fence);
}

static PFN_vkVoidFunction GetDeviceProcAddr (VkDevice device, const char *name);

static PFN_vkVoidFunction
wrap (const char *name, PFN_vkVoidFunction function)
{
#define WRAP(wrapper)                            \
  if (g_str_equal (name, "vk" #wrapper))         \
    {                                            \
      real.wrapper = (PFN_vk##wrapper) function; \
      return (PFN_vkVoidFunction) (wrapper);     \
    }

  WRAPPED (WRAP)

  return function;
}

static PFN_vkVoidFunction
GetDeviceProcAddr (VkDevice device, const char *name)
{
  real.CmdUpdateBuffer =
      (PFN_vkCmdUpdateBuffer) real.GetDeviceProcAddr (device, "vkCmdUpdateBuffer");

  return wrap (name, real.GetDeviceProcAddr (device, name));
}

PFN_vkVoidFunction vkGetInstanceProcAddr (VkInstance instance, const char *name);

PFN_vkVoidFunction
vkGetInstanceProcAddr (VkInstance instance, const char *name)
{
  void *find = dlsym (dlopen (REAL_LOADER, RTLD_NOW | RTLD_LOCAL), "vkGetInstanceProcAddr");

  return wrap (name, ((PFN_vkGetInstanceProcAddr) find) (instance, name));
}
