/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transforms whose length has no prime factor above 7, by radix.comp. */

#include "transform.h"

/* A pass over long rows touches memory in runs of at least this many bytes. */
#define MIN_RUN 128

static gsize
get_tile (const VulkanTransform *self)
{
  return (gsize) 1 << vulkan_transform_get_log_tile (self, 2);
}

static gboolean
is_long (const VulkanTransform *self)
{
  return vulkan_transform_count_points (self) >= get_tile (self);
}

static guint
measure (const VulkanTransform *self, gsize *scratch_length)
{
  *scratch_length = 2 * vulkan_transform_count_points (self);

  return is_long (self) ? 2 : 0;
}

/* The length of the next pass's transforms: the largest divisor of @rest that leaves a tile enough
 * columns for a run. */
static gsize
choose_radix (const VulkanTransform *self, gsize rest)
{
  gsize radix = get_tile (self) / (MIN_RUN / (2 * self->job->real_size)) - 1;

  if (!is_long (self))
    return rest;

  while (rest % radix != 0)
    radix--;

  return radix;
}

static void
run (VulkanTransform *self, gsize n_rows, VulkanSpan to, VulkanSpan from)
{
  const VulkanForm form = vulkan_transform_get_form (self);
  const gsize n = vulkan_transform_count_points (self);
  const gsize tile = get_tile (self);

  /* The two terms that make a bin of a long packed row are in different tiles. */
  const gboolean unpacks_after = is_long (self) && n < self->width;

  for (gsize pass = 0, done = 1; done < n; pass++)
    {
      const gsize radix = choose_radix (self, n / done);
      const gsize n_columns = n_rows * (n / radix);
      const gboolean is_last = done * radix == n && !unpacks_after;
      VulkanDispatch dispatch = {
        .shader = VULKAN_SHADER_RADIX,
        .constants = { vulkan_log2 (tile), pass == 0 ? form : VULKAN_FORM_COMPLEX },
        .spans = { is_last ? to : vulkan_transform_get_scratch (self, pass % 2, n_rows * n), from },
        .words = { n_columns, n, self->width, (guint32) self->hop, radix, done,
                   is_last ? form : VULKAN_FORM_COMPLEX },
        .n_groups = vulkan_divide_up (n_columns, tile / (radix | 1)),
        .group_work = 16 * tile * (vulkan_log2 (radix) + 2),
      };

      vulkan_transform_set_ends (self, &dispatch, pass == 0, is_last);
      vulkan_job_dispatch (self->job, &dispatch);
      from = dispatch.spans[0];
      done *= radix;
    }

  if (unpacks_after)
    vulkan_transform_unpack (self, n_rows, to, from);
}

const VulkanMethod vulkan_mixed_radix_method = { measure, run };
