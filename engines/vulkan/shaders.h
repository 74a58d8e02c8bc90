/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

#define VULKAN_N_BINDINGS 5
#define VULKAN_N_CONSTANTS 4
#define VULKAN_N_WORDS 10
#define VULKAN_N_NUMBERS 4

/* The files of shaders/. */
typedef enum
{
  VULKAN_SHADER_BALL,
  VULKAN_SHADER_BROADCAST,
  VULKAN_SHADER_CHIRP,
  VULKAN_SHADER_FFT,
  VULKAN_SHADER_FOLD,
  VULKAN_SHADER_GEMM,
  VULKAN_SHADER_GEMV,
  VULKAN_SHADER_MAP,
  VULKAN_SHADER_PAIRS,
  VULKAN_SHADER_RADIX,
  VULKAN_SHADER_REDUCE,
  VULKAN_SHADER_SCAN,
  VULKAN_SHADER_STENCIL,
  VULKAN_SHADER_UNPACK,
  VULKAN_N_SHADERS,
} VulkanShader;

/* All that a pipeline depends on. It has no padding, and is compared as bytes. */
typedef struct
{
  guint32 shader;
  guint32 is_double;
  guint32 constants[VULKAN_N_CONSTANTS];
} VulkanVariant;

/* The push constants, as shaders/common.glsl has them. */
typedef struct
{
  guint32 lead[VULKAN_N_BINDINGS];
  guint32 first_group;
  guint32 words[VULKAN_N_WORDS];
  union
  {
    float singles[VULKAN_N_NUMBERS];
    double doubles[VULKAN_N_NUMBERS];
  };
} VulkanArguments;

/* The ranges of the specialization constants hold every variant that a kernel may ask for. A test
 * compiles them all. */
typedef struct
{
  const char *name;
  guint8 most[2][VULKAN_N_CONSTANTS]; /* in single and in double precision */
  guint8 least[VULKAN_N_CONSTANTS];
  gboolean uses_subgroups;
  gboolean is_single_only;
} VulkanShaderInfo;

extern const VulkanShaderInfo vulkan_shaders[VULKAN_N_SHADERS];

gboolean vulkan_variant_is_listed (const VulkanVariant *variant);
