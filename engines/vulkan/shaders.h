/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* Every device has the first number of bindings, and every shader but that of expressions makes do
 * with them. An expression has one for a table, and one for each of its arrays. */
#define VULKAN_N_BINDINGS 5
#define VULKAN_MAX_BINDINGS 25

#define VULKAN_N_CONSTANTS 4
#define VULKAN_N_NUMBERS 4

/* An expression has no numbers, and so more words. */
#define VULKAN_N_WORDS 18
#define VULKAN_MAX_WORDS 26

/* The files of shaders/. */
typedef enum
{
  VULKAN_SHADER_BALL,
  VULKAN_SHADER_CHIRP,
  VULKAN_SHADER_EXPRESSION,
  VULKAN_SHADER_FFT,
  VULKAN_SHADER_FOLD,
  VULKAN_SHADER_FRAMES,
  VULKAN_SHADER_GEMM,
  VULKAN_SHADER_GEMV,
  VULKAN_SHADER_GEVM,
  VULKAN_SHADER_LINES,
  VULKAN_SHADER_PAIRS,
  VULKAN_SHADER_RADIX,
  VULKAN_SHADER_SCAN,
  VULKAN_SHADER_STENCIL,
  VULKAN_SHADER_TRANSPOSE,
  VULKAN_SHADER_UNPACK,
  VULKAN_N_SHADERS,
} VulkanShader;

/* A call of a function of expression.comp, whose name is `function`, then `binding` unless that is
 * 0, and then `bits`. It gets `literal`, and then the values of some earlier calls. It has no
 * padding, and is compared as bytes. */
typedef struct
{
  const char *function; /* a static string */
  guint32 literal;
  guint16 binding;
  guint16 bits;
  guint16 n_values;
  guint16 values[3];
} VulkanCall;

/* All that a pipeline depends on. Only the shader of expressions has calls. */
typedef struct
{
  guint32 shader;
  guint32 is_double;
  guint32 constants[VULKAN_N_CONSTANTS];
  const VulkanCall *calls;
  gsize n_calls;
} VulkanVariant;

/* The push constants, as shaders/common.glsl has them. */
typedef struct
{
  guint32 lead[VULKAN_N_BINDINGS];
  guint32 first_group;
  union
  {
    guint32 words[VULKAN_MAX_WORDS];
    struct
    {
      guint32 before_numbers[VULKAN_N_WORDS];
      union
      {
        float singles[VULKAN_N_NUMBERS];
        double doubles[VULKAN_N_NUMBERS];
      };
    };
  };
} VulkanArguments;

/* The ranges of the specialization constants hold every variant that a kernel may ask for. A test
 * compiles them all, and some expressions. */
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
