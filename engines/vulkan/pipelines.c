/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pipelines, each compiled from the embedded SPIR-V when it is first needed. */

#include "pipelines.h"

#include "queue.h"

#define SPIRV_HEADER_WORDS 5
#define SPIRV_OP_EXECUTION_MODE 16
#define SPIRV_OP_CAPABILITY 17
#define SPIRV_MODE_PRESERVE 4461
#define SPIRV_CAPABILITY_PRESERVE 4466

static const struct
{
  const char *name;
  gboolean uses_subgroups;
} shaders[] = {
  [VULKAN_SHADER_BALL] = { "ball", TRUE },   [VULKAN_SHADER_BROADCAST] = { "broadcast" },
  [VULKAN_SHADER_FFT] = { "fft" },           [VULKAN_SHADER_GEMM] = { "gemm" },
  [VULKAN_SHADER_GEMV] = { "gemv" },         [VULKAN_SHADER_MAP] = { "map" },
  [VULKAN_SHADER_PAIRS] = { "pairs", TRUE }, [VULKAN_SHADER_REDUCE] = { "reduce", TRUE },
  [VULKAN_SHADER_SCAN] = { "scan", TRUE },   [VULKAN_SHADER_STENCIL] = { "stencil" },
  [VULKAN_SHADER_UNPACK] = { "unpack" },
};

static guint
hash_variant (gconstpointer key)
{
  const VulkanVariant *variant = key;
  guint hash = 2 * variant->shader + variant->is_double;

  for (int i = 0; i < VULKAN_N_CONSTANTS; i++)
    hash = hash * 31 + variant->constants[i];

  return hash;
}

static gboolean
variants_are_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (VulkanVariant)) == 0;
}

VkResult
vulkan_pipelines_open (VulkanDevice *device)
{
  VulkanPipelines *self = device->pipelines = g_new0 (VulkanPipelines, 1);
  VkDescriptorSetLayoutBinding bindings[VULKAN_N_BINDINGS];
  const VkDescriptorSetLayoutCreateInfo set = {
    .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
    .bindingCount = VULKAN_N_BINDINGS,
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
  self->known = g_hash_table_new_full (hash_variant, variants_are_equal, g_free, NULL);
  self->cache = vulkan_cache_load (device);

  for (guint32 i = 0; i < VULKAN_N_BINDINGS; i++)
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

/* Removes the request to keep NaN and infinities, which only some devices may be given. Returns the
 * number of words that are left. */
static gsize
drop_float_controls (guint32 *code, gsize n_words)
{
  gsize n_kept = SPIRV_HEADER_WORDS;

  for (gsize i = SPIRV_HEADER_WORDS, length; i < n_words; i += length)
    {
      guint32 opcode = code[i] & 0xffff;

      length = code[i] >> 16;
      if ((opcode == SPIRV_OP_CAPABILITY && code[i + 1] == SPIRV_CAPABILITY_PRESERVE) ||
          (opcode == SPIRV_OP_EXECUTION_MODE && code[i + 2] == SPIRV_MODE_PRESERVE))
        continue;

      memmove (code + n_kept, code + i, length * sizeof *code);
      n_kept += length;
    }

  return n_kept;
}

static VkResult
create_module (VulkanDevice *device, const VulkanVariant *variant, VkShaderModule *module)
{
  const VkPhysicalDeviceVulkan12Properties *properties = &device->hardware->properties_1_2;
  g_autofree char *path = g_strdup_printf (
      "/org/coheriq/vulkan/%s-%d%s.spv", shaders[variant->shader].name,
      variant->is_double ? 64 : 32,
      shaders[variant->shader].uses_subgroups && device->has_subgroups ? "-subgroups" : "");
  GBytes *bytes = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  VkShaderModuleCreateInfo info = { .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO };
  g_autofree guint32 *code = g_bytes_unref_to_data (bytes, &info.codeSize);

  if (device->options->no_float_controls ||
      !(variant->is_double ? properties->shaderSignedZeroInfNanPreserveFloat64
                           : properties->shaderSignedZeroInfNanPreserveFloat32))
    info.codeSize = drop_float_controls (code, info.codeSize / sizeof *code) * sizeof *code;

  info.pCode = code;
  return device->vk.CreateShaderModule (device->handle, &info, NULL, module);
}

static VkResult
compile (VulkanDevice *device, const VulkanVariant *variant, VkPipeline *pipeline)
{
  VulkanPipelines *self = device->pipelines;
  VkSpecializationMapEntry entries[VULKAN_N_CONSTANTS];
  const VkSpecializationInfo constants = { VULKAN_N_CONSTANTS, entries, sizeof variant->constants,
                                           variant->constants };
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

  for (guint32 i = 0; i < VULKAN_N_CONSTANTS; i++)
    entries[i] = (VkSpecializationMapEntry){ i, i * (guint32) sizeof (guint32), sizeof (guint32) };

  if ((result = create_module (device, variant, &info.stage.module)) != VK_SUCCESS)
    return result;

  result = device->vk.CreateComputePipelines (device->handle, self->cache.handle, 1, &info, NULL,
                                              pipeline);
  device->vk.DestroyShaderModule (device->handle, info.stage.module, NULL);

  return result;
}

/* The pipeline lasts as long as the device. The error hands a call on. */
VulkanPipeline *
vulkan_pipelines_get (VulkanDevice *device, const VulkanVariant *variant, GError **error)
{
  VulkanPipelines *self = device->pipelines;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  VulkanPipeline *pipeline = g_hash_table_lookup (self->known, variant);
  VkPipeline handle;

  if (pipeline != NULL)
    return pipeline;

  if (!vulkan_device_check (device, error) ||
      !vulkan_succeeded (compile (device, variant, &handle), error))
    return NULL;

  pipeline = g_new (VulkanPipeline, 1);
  *pipeline = (VulkanPipeline){ *variant, handle };
  g_hash_table_add (self->known, pipeline);
  vulkan_count (&device->stats.pipelines);

  /* Now, since the driver must not be called at exit. */
  vulkan_cache_save (device, &self->cache);

  return pipeline;
}
