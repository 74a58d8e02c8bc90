/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pipelines, each compiled from the embedded SPIR-V when it is first needed. */

#include "pipelines.h"

#include "linker.h"

/* The address space that a driver's compiler may need, with a thread's arena for malloc(). */
#define COMPILER_SPACE (160 * VULKAN_MIB)
#define MAX_STATISTICS 64

static guint
hash_variant (gconstpointer key)
{
  const VulkanVariant *variant = key;
  guint hash = 2 * variant->shader + variant->is_double;

  for (int i = 0; i < VULKAN_N_CONSTANTS; i++)
    hash = hash * 31 + variant->constants[i];

  for (const VulkanCall *call = variant->calls; call < variant->calls + variant->n_calls; call++)
    hash = hash * 31 + g_direct_hash (call->function) + call->literal + call->values[0];

  return hash;
}

static gboolean
variants_are_equal (gconstpointer a, gconstpointer b)
{
  const VulkanVariant *x = a, *y = b;

  return memcmp (x, y, offsetof (VulkanVariant, calls)) == 0 && x->n_calls == y->n_calls &&
         (x->n_calls == 0 || memcmp (x->calls, y->calls, x->n_calls * sizeof *x->calls) == 0);
}

static void
free_pipeline (gpointer data)
{
  VulkanPipeline *pipeline = data;

  g_free ((gpointer) pipeline->variant.calls);
  g_free (pipeline);
}

VkResult
vulkan_pipelines_open (VulkanDevice *device)
{
  VulkanPipelines *self = device->pipelines = g_new0 (VulkanPipelines, 1);
  VkDescriptorSetLayoutBinding bindings[VULKAN_MAX_BINDINGS];
  const VkDescriptorSetLayoutCreateInfo set = {
    .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
    .bindingCount = device->n_bindings,
    .pBindings = bindings,
  };
  const VkPushConstantRange arguments = { VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                          sizeof (VulkanArguments) };
  const VkPipelineLayoutCreateInfo layout = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
    .setLayoutCount = 1,
    .pSetLayouts = &self->set_layout,
    .pushConstantRangeCount = 1,
    .pPushConstantRanges = &arguments,
  };
  VkResult result;

  g_mutex_init (&self->lock);
  self->known = g_hash_table_new_full (hash_variant, variants_are_equal, free_pipeline, NULL);
  self->cache = vulkan_cache_load (device);

  for (guint32 i = 0; i < device->n_bindings; i++)
    bindings[i] = (VkDescriptorSetLayoutBinding){ i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                  VK_SHADER_STAGE_COMPUTE_BIT };

  result = device->vk.CreateDescriptorSetLayout (device->handle, &set, NULL, &self->set_layout);
  if (result != VK_SUCCESS)
    return result;

  return device->vk.CreatePipelineLayout (device->handle, &layout, NULL, &self->layout);
}

void
vulkan_pipelines_close (VulkanDevice *device)
{
  g_autofree VulkanPipelines *self = g_steal_pointer (&device->pipelines);
  GHashTableIter iter;
  gpointer pipeline;

  g_hash_table_iter_init (&iter, self->known);
  while (g_hash_table_iter_next (&iter, &pipeline, NULL))
    device->vk.DestroyPipeline (device->handle, ((VulkanPipeline *) pipeline)->handle, NULL);

  device->vk.DestroyPipelineCache (device->handle, self->cache.handle, NULL);
  device->vk.DestroyPipelineLayout (device->handle, self->layout, NULL);
  device->vk.DestroyDescriptorSetLayout (device->handle, self->set_layout, NULL);
  g_hash_table_unref (self->known);
  g_mutex_clear (&self->lock);
}

/* Waits for a compilation that another thread has begun. */
void
vulkan_pipelines_settle (VulkanDevice *device)
{
  g_mutex_lock (&device->pipelines->lock);
  g_mutex_unlock (&device->pipelines->lock);
}

static gboolean
uses_subgroups (VulkanDevice *device, const VulkanVariant *variant)
{
  return vulkan_shaders[variant->shader].uses_subgroups && device->has_subgroups;
}

/* The name of the variant's SPIR-V file, without its suffix. */
static char *
name_module (VulkanDevice *device, const VulkanVariant *variant)
{
  return g_strdup_printf ("%s-%d%s", vulkan_shaders[variant->shader].name,
                          variant->is_double ? 64 : 32,
                          uses_subgroups (device, variant) ? "-subgroups" : "");
}

static gboolean
keeps_non_finite (VulkanDevice *device, const VulkanVariant *variant)
{
  const VkPhysicalDeviceVulkan12Properties *properties = &device->hardware->properties_1_2;

  return !device->options->no_float_controls && properties->shaderSignedZeroInfNanPreserveFloat32 &&
         (properties->shaderSignedZeroInfNanPreserveFloat64 || !variant->is_double);
}

/* Returns the words of the variant's SPIR-V. */
static GArray *
load_code (VulkanDevice *device, const VulkanVariant *variant, GError **error)
{
  g_autofree char *name = name_module (device, variant);
  g_autofree char *path = g_strconcat ("/org/coheriq/vulkan/", name, ".spv", NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  return vulkan_link (bytes, variant->calls, variant->n_calls, keeps_non_finite (device, variant),
                      error);
}

static VkResult
compile (VulkanDevice *device, const VulkanVariant *variant, GArray *code, VkPipeline *pipeline)
{
  VulkanPipelines *self = device->pipelines;
  const VkShaderModuleCreateInfo module = { .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = code->len * sizeof (guint32),
                                            .pCode = (gpointer) code->data };
  VkSpecializationMapEntry entries[VULKAN_N_CONSTANTS + 1];
  guint32 values[VULKAN_N_CONSTANTS + 1];
  const VkSpecializationInfo constants = { G_N_ELEMENTS (entries), entries, sizeof values, values };
  VkComputePipelineCreateInfo info = {
    .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
    .stage = { .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
               .stage = VK_SHADER_STAGE_COMPUTE_BIT,
               .pName = "main",
               .pSpecializationInfo = &constants },
    .layout = self->layout,
  };
  VkResult result;

  if (++self->n_attempts == device->options->fail_pipeline)
    return VK_ERROR_OUT_OF_HOST_MEMORY;

  if (uses_subgroups (device, variant))
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  if (device->hardware->has_statistics)
    info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;

  /* The constant after the variant's own is the size of a workgroup. */
  for (guint32 i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      values[i] = i < VULKAN_N_CONSTANTS ? variant->constants[i] : (guint32) device->threads;
      entries[i] = (VkSpecializationMapEntry){ i, i * (guint32) sizeof *values, sizeof *values };
    }

  result = device->vk.CreateShaderModule (device->handle, &module, NULL, &info.stage.module);
  if (result != VK_SUCCESS)
    return result;

  result = device->vk.CreateComputePipelines (device->handle, self->cache.handle, 1, &info, NULL,
                                              pipeline);
  device->vk.DestroyShaderModule (device->handle, info.stage.module, NULL);

  return result;
}

/* Prints the counts that the driver gives of a compiled shader, such as its registers. */
static void
print_statistics (VulkanDevice *device, const VulkanPipeline *pipeline)
{
  const VkPipelineExecutableInfoKHR info = { .sType =
                                                 VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                             .pipeline = pipeline->handle };
  g_autofree VkPipelineExecutableStatisticKHR *all =
      g_new0 (VkPipelineExecutableStatisticKHR, MAX_STATISTICS);
  g_autofree char *name = name_module (device, &pipeline->variant);
  g_autoptr (GString) line = g_string_new (name);
  guint32 n = MAX_STATISTICS;

  for (guint32 i = 0; i < n; i++)
    all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
  if (device->vk.GetPipelineExecutableStatisticsKHR (device->handle, &info, &n, all) < 0)
    return;

  for (int i = 0; i < VULKAN_N_CONSTANTS; i++)
    g_string_append_printf (line, " %u", pipeline->variant.constants[i]);

  for (guint32 i = 0; i < n; i++)
    if (all[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
      g_string_append_printf (line, "; %s=%" G_GUINT64_FORMAT, all[i].name,
                              (guint64) all[i].value.u64);

  g_printerr ("coheriq-vulkan-shader: %s\n", line->str);
}

/* The pipeline lasts as long as the device. The error hands a call on. */
VulkanPipeline *
vulkan_pipelines_get (VulkanDevice *device, const VulkanVariant *variant, GError **error)
{
  VulkanPipelines *self = device->pipelines;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  VulkanPipeline *pipeline = g_hash_table_lookup (self->known, variant);
  g_autoptr (GArray) code = NULL;
  VkPipeline handle;

  if (pipeline != NULL)
    return pipeline;

  if (!vulkan_device_check (device, error) ||
      !vulkan_succeeded (vulkan_has_address_space (COMPILER_SPACE) ? VK_SUCCESS
                                                                   : VK_ERROR_OUT_OF_HOST_MEMORY,
                         error) ||
      (code = load_code (device, variant, error)) == NULL ||
      !vulkan_succeeded (compile (device, variant, code, &handle), error))
    return NULL;

  pipeline = g_new (VulkanPipeline, 1);
  *pipeline = (VulkanPipeline){ *variant, handle };
  pipeline->variant.calls = g_memdup2 (variant->calls, variant->n_calls * sizeof *variant->calls);
  for (gsize i = 0; i < G_N_ELEMENTS (pipeline->paces); i++)
    pipeline->paces[i] = VULKAN_PACE_INIT;

  g_hash_table_add (self->known, pipeline);
  vulkan_count (&device->stats.pipelines);
  if (device->hardware->has_statistics)
    print_statistics (device, pipeline);

  /* Now, since the driver must not be called at exit. */
  vulkan_cache_save (device, &self->cache);

  return pipeline;
}
