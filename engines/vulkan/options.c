/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "options.h"

#include <coheriq/coheriq.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>

#define VARIABLE "COHERIQ_VULKAN_DEBUG"

typedef struct
{
  const char *name;
  gsize offset;
  guint64 minimum; /* 0 for a word that takes no number */
} Option;

static const Option known[] = {
  { "stats", offsetof (VulkanOptions, stats) },
  { "registers", offsetof (VulkanOptions, registers) },
  { "validate", offsetof (VulkanOptions, validate) },
  { "discrete", offsetof (VulkanOptions, discrete) },
  { "no-float64", offsetof (VulkanOptions, no_float64) },
  { "no-subgroups", offsetof (VulkanOptions, no_subgroups) },
  { "no-float-controls", offsetof (VulkanOptions, no_float_controls) },
  { "range", offsetof (VulkanOptions, range), 65536 },
  { "groups", offsetof (VulkanOptions, groups), 1 },
  { "bindings", offsetof (VulkanOptions, bindings), 5 },
  { "shared", offsetof (VulkanOptions, shared), 16384 },
  { "memory", offsetof (VulkanOptions, memory), 1 },
  { "slice", offsetof (VulkanOptions, slice), 1 },
  { "threads", offsetof (VulkanOptions, threads), 64 },
  { "gemm-tile", offsetof (VulkanOptions, gemm_tile), 64 },
  { "fft-tile", offsetof (VulkanOptions, fft_tile), 1024 },
  { "fail-allocation", offsetof (VulkanOptions, fail_allocation), 1 },
  { "fail-pipeline", offsetof (VulkanOptions, fail_pipeline), 1 },
  { "lose-device", offsetof (VulkanOptions, lose_device), 1 },
  { "stall-scan", offsetof (VulkanOptions, stall_scan) },
  { "no-barriers", offsetof (VulkanOptions, no_barriers) },
};

static gboolean
read_word (VulkanOptions *options, const char *word)
{
  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    {
      guint64 *field = G_STRUCT_MEMBER_P (options, known[i].offset);
      const char *rest;

      if (!g_str_has_prefix (word, known[i].name))
        continue;

      rest = word + strlen (known[i].name);
      if (known[i].minimum > 0)
        return *rest == '=' &&
               g_ascii_string_to_unsigned (rest + 1, 10, known[i].minimum, G_MAXINT64, field, NULL);

      *field = 1;
      return *rest == '\0';
    }

  return FALSE;
}

static void
refuse_word (const char *word, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);
  g_autofree char *text = g_utf8_make_valid (word, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    {
      g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", known[i].name);
      if (known[i].minimum > 0)
        g_string_append_printf (list, "=N (N ≥ %" G_GUINT64_FORMAT ")", known[i].minimum);
    }

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
               _ ("%s has “%s”, which is none of: %s"), VARIABLE, text, list->str);
}

gboolean
vulkan_options_read (VulkanOptions *options, GError **error)
{
  const char *value = secure_getenv (VARIABLE);
  g_auto (GStrv) words = g_strsplit_set (value != NULL ? value : "", ", ", -1);

  *options = (VulkanOptions){ 0 };

  for (char **word = words; *word != NULL; word++)
    if (**word != '\0' && !read_word (options, *word))
      {
        refuse_word (*word, error);
        return FALSE;
      }

  return TRUE;
}
