/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transforms whose length is a power of two, by fft.comp. */

#include "transform.h"

#define LOG_THREADS 8

static guint
get_log_n (const VulkanTransform *self)
{
  return vulkan_log2 (vulkan_transform_count_points (self));
}

/* A thread has at least four points. */
static guint
get_log_tile (const VulkanTransform *self)
{
  const VulkanDevice *device = self->job->device;

  if (device->prefers_small_tiles && device->options->fft_tile == 0)
    return LOG_THREADS + 2;

  return vulkan_transform_get_log_tile (self, 1);
}

static gboolean
is_long (const VulkanTransform *self)
{
  return get_log_n (self) > get_log_tile (self);
}

static guint
measure (const VulkanTransform *self, gsize *scratch_length)
{
  *scratch_length = 2 * vulkan_transform_count_points (self);
  if (!is_long (self))
    return 0;

  return vulkan_transform_get_form (self) == VULKAN_FORM_COMPLEX ? 1 : 2;
}

static void
run_pass (const VulkanTransform *self,
          gsize n_rows,
          guint log_done,
          guint log_radix,
          VulkanSpan to,
          VulkanSpan from)
{
  const guint log_n = get_log_n (self);
  const guint log_tile = get_log_tile (self);
  VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_FFT,
    .constants = { log_tile - LOG_THREADS, is_long (self),
                   log_done == 0 ? vulkan_transform_get_form (self) : VULKAN_FORM_COMPLEX },
    .spans = { to, from },
    .words = { n_rows, log_n, self->width, (guint32) self->hop, log_radix, log_done },
    .n_groups = vulkan_divide_up (n_rows << log_n, (gsize) 1 << log_tile),
    .group_work = (gsize) 8 * (log_radix + 2) << log_tile,
  };

  vulkan_transform_set_ends (self, &dispatch, log_done == 0, log_done + log_radix == log_n);
  vulkan_job_dispatch (self->job, &dispatch);
}

/* The passes alternate between scratch and @to. The last reads each point from where it writes it,
 * so it ends in @to from either; and the first frees the input, so that may be @to. */
static void
run_passes (const VulkanTransform *self, gsize n_rows, VulkanSpan to, VulkanSpan from)
{
  const guint log_n = get_log_n (self);
  const guint log_run = vulkan_log2 (128 / (2 * self->job->real_size));
  const guint n_passes = (guint) vulkan_divide_up (log_n, get_log_tile (self) - log_run);
  const VulkanSpan spare = vulkan_transform_get_scratch (self, 0, n_rows << log_n);
  guint log_done = 0;

  for (guint pass = 0; pass < n_passes; pass++)
    {
      guint log_radix = (log_n - log_done) / (n_passes - pass);
      VulkanSpan next = pass % 2 == 0 && pass + 1 < n_passes ? spare : to;

      run_pass (self, n_rows, log_done, log_radix, next, from);
      log_done += log_radix;
      from = next;
    }
}

static void
run (VulkanTransform *self, gsize n_rows, VulkanSpan to, VulkanSpan from)
{
  const VulkanSpan packed = vulkan_transform_get_scratch (self, 1, n_rows << get_log_n (self));

  if (!is_long (self))
    run_pass (self, n_rows, 0, get_log_n (self), to, from);
  else if (vulkan_transform_get_form (self) == VULKAN_FORM_COMPLEX)
    run_passes (self, n_rows, to, from);
  else
    {
      run_passes (self, n_rows, packed, from);
      vulkan_transform_unpack (self, n_rows, to, packed);
    }
}

const VulkanMethod vulkan_power_of_two_method = { measure, run };
