/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* What COHERIQ_VULKAN_DEBUG asks for; docs/vulkan.md describes each. Zero is "not given". */
typedef struct
{
  guint64 stats;
  guint64 registers;
  guint64 validate;

  guint64 discrete;
  guint64 no_float64;
  guint64 no_subgroups;
  guint64 no_float_controls;
  guint64 range;
  guint64 groups;
  guint64 bindings;
  guint64 shared;
  guint64 memory;

  guint64 slice;
  guint64 threads;
  guint64 gemm_tile;
  guint64 fft_tile;

  guint64 fail_allocation;
  guint64 fail_pipeline;
  guint64 lose_device;
  guint64 stall_scan;
  guint64 no_barriers;
} VulkanOptions;

gboolean vulkan_options_read (VulkanOptions *options, GError **error);

/* Applies an option that may lower a limit. */
static inline guint64
vulkan_lower (guint64 limit, guint64 option)
{
  return option != 0 ? MIN (limit, option) : limit;
}
