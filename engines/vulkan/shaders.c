/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "shaders.h"

G_STATIC_ASSERT (offsetof (VulkanArguments, doubles) == 96);
G_STATIC_ASSERT (sizeof (VulkanArguments) == 128);

const VulkanShaderInfo vulkan_shaders[VULKAN_N_SHADERS] = {
  [VULKAN_SHADER_BALL] = { "ball", .uses_subgroups = TRUE, .is_single_only = TRUE },
  [VULKAN_SHADER_CHIRP] = { "chirp", { { 3, 2 }, { 3, 2 } } },
  [VULKAN_SHADER_EXPRESSION] = { "expression", { { 8, 255, 3, 15 }, { 8, 255, 3, 15 } }, { 1 } },
  [VULKAN_SHADER_FFT] = { "fft", { { 4, 1, 2 }, { 3, 1, 2 } }, { 2 } },
  [VULKAN_SHADER_FOLD] = { "fold" },
  [VULKAN_SHADER_FRAMES] = { "frames", { { 1 }, { 1 } } },
  [VULKAN_SHADER_GEMM] = { "gemm", { { 1, 2, 2, 2 }, { 1, 2, 0, 2 } }, { 0, 0, 0, 1 } },
  [VULKAN_SHADER_GEMV] = { "gemv", { { 1, 1 }, { 1, 1 } } },
  [VULKAN_SHADER_GEVM] = { "gevm", { { 1, 1 }, { 1, 1 } } },
  [VULKAN_SHADER_LINES] = { "lines", { { 3 }, { 3 } } },
  [VULKAN_SHADER_PAIRS] = { "pairs", { { 1 }, { 1 } }, .uses_subgroups = TRUE },
  [VULKAN_SHADER_RADIX] = { "radix", { { 11, 2 }, { 10, 2 } }, { 9 } },
  [VULKAN_SHADER_SCAN] = { "scan", { { 1 }, { 1 } }, .uses_subgroups = TRUE },
  [VULKAN_SHADER_STENCIL] = { "stencil", { { 1, 2 }, { 1, 2 } } },
  [VULKAN_SHADER_TRANSPOSE] = { "transpose", { { 1 }, { 1 } } },
  [VULKAN_SHADER_UNPACK] = { "unpack" },
};

gboolean
vulkan_variant_is_listed (const VulkanVariant *variant)
{
  const VulkanShaderInfo *info = &vulkan_shaders[variant->shader];

  for (int i = 0; i < VULKAN_N_CONSTANTS; i++)
    if (variant->constants[i] < info->least[i] ||
        variant->constants[i] > info->most[variant->is_double][i])
      return FALSE;

  /* The largest tile of a product needs whole vectors. */
  if (variant->shader == VULKAN_SHADER_GEMM && variant->constants[1] == 0 &&
      variant->constants[2] == 2)
    return FALSE;

  return !(variant->is_double && info->is_single_only);
}
