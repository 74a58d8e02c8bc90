/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Choosing a transform's method, and its scratch space. Lines go through in blocks, so that each
 * block fits in a binding and the scratch space stays small. Lengths count real numbers. */

#include "fft-plan.h"

#include <glib/gi18n-lib.h>

#define MAX_SCRATCH_BYTES (256 * VULKAN_MIB)

/* A thread of fft.comp holds up to this many points, which must be of one column. */
#define MIN_COLUMN 16

static const VulkanMethod *
choose_method (gsize width, gsize batch)
{
  if ((width & (width - 1)) == 0 && (batch == 1 || width >= MIN_COLUMN))
    return &vulkan_power_of_two_method;

  for (gsize factor = 2; factor <= 7; factor++)
    while (width % factor == 0)
      width /= factor;

  return width == 1 ? &vulkan_mixed_radix_method : &vulkan_bluestein_method;
}

/* Returns the length of a line in the method's scratch space, or 0 if it needs none. */
gsize
vulkan_plan_choose_method (VulkanTransform *transform)
{
  gsize length;

  transform->method = choose_method (transform->width, transform->batch);

  return transform->method->measure (transform, &length) > 0 ? length : 0;
}

/* How many runs of @length, which may be 0, a block should hold in scratch space; it may be none.
 */
gsize
vulkan_plan_fit_scratch (const VulkanJob *job, gsize length)
{
  if (length == 0)
    return G_MAXSIZE;

  return MIN (MAX (MAX_SCRATCH_BYTES / job->real_size / length, 1),
              vulkan_job_get_range (job) / length);
}

/* Declines the call if a block has no room for a line. */
void
vulkan_plan_check_fit (const VulkanTransform *transform, gsize n_lines)
{
  if (n_lines == 0)
    vulkan_job_decline (transform->job, _ ("a row of %zu points is more than the device can bind"),
                        transform->width);
}

void
vulkan_plan_take_scratch (VulkanTransform *transform, gsize n_lines)
{
  gsize length;

  for (guint i = 0, n = transform->method->measure (transform, &length); i < n; i++)
    transform->scratch[i] = vulkan_job_take_scratch (transform->job, VULKAN_HEAP_DEVICE,
                                                     n_lines * length * transform->job->real_size);
}
