/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transforms whose length is a power of two, by fft.comp. */

#include "transform.h"

#define LOG_THREADS 8

/* A pass over columns touches memory in runs of at least this many bytes. */
#define MIN_RUN 128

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

/* Whether a tile holds columns, rather than whole lines that are contiguous. */
static gboolean
takes_columns (const VulkanTransform *self)
{
  return get_log_n (self) > get_log_tile (self) || self->batch > 1;
}

static guint
count_passes (const VulkanTransform *self)
{
  const guint log_run = vulkan_log2 (MIN_RUN / (2 * self->job->real_size));

  if (!takes_columns (self))
    return 1;

  return (guint) vulkan_divide_up (get_log_n (self), get_log_tile (self) - log_run);
}

static guint
measure (const VulkanTransform *self, gsize *scratch_length)
{
  *scratch_length = 2 * vulkan_transform_count_points (self);
  if (count_passes (self) == 1)
    return 0;

  return self->form == VULKAN_FORM_COMPLEX ? 1 : 2;
}

/* The passes alternate between scratch and their target. The last reads each point from where it
 * writes it, so it ends in the target from either; and the first frees the input, so that may be
 * the target. */
static void
run (VulkanTransform *self, gsize n_rows, VulkanSpan to, VulkanSpan from)
{
  const guint log_n = get_log_n (self);
  const guint log_tile = get_log_tile (self);
  const guint n_passes = count_passes (self);
  const gsize n_points = n_rows * self->batch << log_n;
  const gboolean unpacks_after = n_passes > 1 && self->form != VULKAN_FORM_COMPLEX;
  const VulkanSpan spare = vulkan_transform_get_scratch (self, 0, n_points);
  const VulkanSpan target = unpacks_after ? vulkan_transform_get_scratch (self, 1, n_points) : to;

  for (guint pass = 0, log_done = 0; pass < n_passes; pass++)
    {
      const guint log_radix = (log_n - log_done) / (n_passes - pass);
      const gboolean is_last = pass + 1 == n_passes;
      VulkanDispatch dispatch = {
        .shader = VULKAN_SHADER_FFT,
        .constants = { log_tile - LOG_THREADS, takes_columns (self),
                       pass == 0 ? self->form : VULKAN_FORM_COMPLEX },
        .spans = { pass % 2 == 0 && !is_last ? spare : target, from },
        .words = { n_rows, log_n, log_radix, log_done },
        .n_groups = vulkan_divide_up (n_points, (gsize) 1 << log_tile),
        .group_work = (gsize) 8 * (log_radix + 2) << log_tile,
      };

      vulkan_transform_dispatch (self, &dispatch, pass == 0, is_last && !unpacks_after);
      from = dispatch.spans[0];
      log_done += log_radix;
    }

  if (unpacks_after)
    vulkan_transform_unpack (self, n_rows, to, target);
}

const VulkanMethod vulkan_power_of_two_method = { measure, run };
