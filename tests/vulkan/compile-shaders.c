/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compiles variants of the shaders for the first device, and runs none. With no arguments it takes
 * every variant that the engine lists, and prints how many those are. Otherwise it takes the one
 * that they give, listed or not: a shader's name, 32 or 64, and its constants. */

#include "pipelines.h"

static guint n_compiled;

static void
compile (VulkanDevice *device, const VulkanVariant *variant)
{
  g_autoptr (GError) error = NULL;

  vulkan_pipelines_get (device, variant, &error);
  g_assert_no_error (error);
  n_compiled++;
}

/* Takes every value of the constants from @index on. */
static void
compile_all (VulkanDevice *device, VulkanVariant variant, guint index)
{
  if (index == VULKAN_N_CONSTANTS)
    {
      if (vulkan_variant_is_listed (&variant))
        compile (device, &variant);
      return;
    }

  for (guint i = 0; i <= vulkan_shaders[variant.shader].most[variant.is_double][index]; i++)
    {
      variant.constants[index] = i;
      compile_all (device, variant, index + 1);
    }
}

int
main (int argc, char **argv)
{
  static VulkanDevice device;
  g_autoptr (GError) error = NULL;
  VulkanInstance *instance = vulkan_instance_get (&error);

  g_assert_no_error (error);
  g_assert_cmpint (vulkan_device_open (&device, instance, 0), ==, VK_SUCCESS);
  g_assert_cmpint (vulkan_pipelines_open (&device), ==, VK_SUCCESS);

  for (guint shader = 0; shader < VULKAN_N_SHADERS; shader++)
    if (argc < 3)
      {
        compile_all (&device, (VulkanVariant){ shader, FALSE }, 0);
        compile_all (&device, (VulkanVariant){ shader, TRUE }, 0);
      }
    else if (g_str_equal (argv[1], vulkan_shaders[shader].name))
      {
        VulkanVariant variant = { shader, g_str_equal (argv[2], "64") };

        for (int i = 0; i < MIN (argc - 3, VULKAN_N_CONSTANTS); i++)
          variant.constants[i] = (guint32) g_ascii_strtoull (argv[i + 3], NULL, 10);
        compile (&device, &variant);
      }

  g_print ("%s\n%u\n", device.hardware->properties.deviceName, n_compiled);
  vulkan_pipelines_close (&device);
  vulkan_device_close (&device);

  return 0;
}
