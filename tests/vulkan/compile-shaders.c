/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compiles variants of the shaders for the first device, and runs none. With no arguments it takes
 * every variant that the engine lists and some expressions, and prints how many those are.
 * Otherwise it takes the one that they give, listed or not: a shader's name, 32 or 64, and its
 * constants, or for an expression its operation. */

#include "pipelines.h"

#include <stdlib.h>

static guint n_compiled;

static void
compile (VulkanDevice *device, const VulkanVariant *variant)
{
  g_autoptr (GError) error = NULL;

  vulkan_pipelines_get (device, variant, &error);
  if (error != NULL)
    {
      g_printerr ("%s\n", error->message);
      exit (g_error_matches (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_UNSUPPORTED) ? 2
                                                                                              : 1);
    }
  n_compiled++;
}

/* An operation on an input and a number, as a map of vectors and as a sum over three loops. */
static void
compile_expression (VulkanDevice *device, guint16 bits, const char *operation)
{
  VulkanCall calls[] = {
    { "load", 8 << 3 | 4, 2, bits },
    { "number", 30, 0, bits },
    { operation, 0, 0, bits, 3, { 0, 1, 1 } },
    { "store", 7 << 3, 1, bits, 2, { 2, 2 } },
  };

  compile (device,
           &(VulkanVariant){ VULKAN_SHADER_EXPRESSION, bits == 64, { 1, 0, 0, 1 }, calls, 4 });
  calls[3] = (VulkanCall){ "give", 0, 0, bits, 2, { 2, 2 } };
  compile (device,
           &(VulkanVariant){ VULKAN_SHADER_EXPRESSION, bits == 64, { 3, 2, 1, 4 }, calls, 4 });
}

static void
compile_expressions (VulkanDevice *device)
{
  static const char *const longest[] = { "power", "fmod", "tan", "arcsin", "erf" };

  for (gsize i = 0; i < G_N_ELEMENTS (longest); i++)
    {
      compile_expression (device, 32, longest[i]);
      compile_expression (device, 64, longest[i]);
    }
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
    if (shader == VULKAN_SHADER_EXPRESSION && argc < 3)
      compile_expressions (&device);
    else if (shader == VULKAN_SHADER_EXPRESSION && argc == 4 && g_str_equal (argv[1], "expression"))
      compile_expression (&device, g_str_equal (argv[2], "64") ? 64 : 32, argv[3]);
    else if (argc < 3)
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
