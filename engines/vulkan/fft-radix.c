/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transforms whose length has no prime factor above 7, by radix.comp. */

#include "transform.h"

/* A pass over columns touches memory in runs of at least this many bytes. */
#define MIN_RUN 128

static gsize
get_tile (const VulkanTransform *self)
{
  return (gsize) 1 << vulkan_transform_get_log_tile (self, 2);
}

/* The length of the next pass's transforms. That is the whole of a contiguous line that fits in a
 * tile, or else the largest divisor of @rest that leaves a tile enough columns for a run. */
static gsize
choose_radix (const VulkanTransform *self, gsize rest)
{
  gsize radix = get_tile (self) / (MIN_RUN / (2 * self->job->real_size)) - 1;

  if (self->batch == 1 && vulkan_transform_count_points (self) < get_tile (self))
    return rest;

  while (rest % radix != 0)
    radix--;

  return radix;
}

static gboolean
takes_one_pass (const VulkanTransform *self)
{
  const gsize n = vulkan_transform_count_points (self);

  return choose_radix (self, n) == n;
}

static guint
measure (const VulkanTransform *self, gsize *scratch_length)
{
  *scratch_length = 2 * vulkan_transform_count_points (self);

  return takes_one_pass (self) ? 0 : 2;
}

static void
run (VulkanTransform *self, gsize n_rows, VulkanSpan to, VulkanSpan from)
{
  const gsize n = vulkan_transform_count_points (self);
  const gsize n_points = n_rows * self->batch * n;
  const gsize tile = get_tile (self);

  /* The two terms that make a bin of a long packed row are in different tiles. */
  const gboolean unpacks_after = !takes_one_pass (self) && n < self->width;

  for (gsize pass = 0, done = 1; pass == 0 || done < n; pass++)
    {
      const gsize radix = choose_radix (self, n / done);
      const gboolean is_last = done * radix == n && !unpacks_after;
      VulkanDispatch dispatch = {
        .shader = VULKAN_SHADER_RADIX,
        .constants = { vulkan_log2 (tile), pass == 0 ? self->form : VULKAN_FORM_COMPLEX },
        .spans = { is_last ? to : vulkan_transform_get_scratch (self, pass % 2, n_points), from },
        .words = { n_points / radix, n, radix, done, is_last && self->form != VULKAN_FORM_COMPLEX },
        .n_groups = vulkan_divide_up (n_points / radix, tile / (radix | 1)),
        .group_work = 16 * tile * (vulkan_log2 (radix) + 2),
      };

      vulkan_transform_dispatch (self, &dispatch, pass == 0, is_last);
      from = dispatch.spans[0];
      done *= radix;
    }

  if (unpacks_after)
    vulkan_transform_unpack (self, n_rows, to, from);
}

const VulkanMethod vulkan_mixed_radix_method = { measure, run };
