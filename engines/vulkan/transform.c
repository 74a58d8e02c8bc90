/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the methods of transforming share. */

#include "transform.h"

#define MAX_TILE_BYTES 32768

VulkanForm
vulkan_transform_get_form (const VulkanTransform *self)
{
  if (self->kind == VULKAN_TRANSFORM_SPECTROGRAM)
    return VULKAN_FORM_FRAME;

  return self->kind == VULKAN_TRANSFORM_REAL ? VULKAN_FORM_REAL : VULKAN_FORM_COMPLEX;
}

/* A real row of even length is packed: it is transformed as a complex one of half as many points.
 */
gsize
vulkan_transform_count_points (const VulkanTransform *self)
{
  gboolean is_real = vulkan_transform_get_form (self) != VULKAN_FORM_COMPLEX;

  return is_real && self->width % 2 == 0 ? self->width / 2 : self->width;
}

/* The logarithm of the points that a workgroup holds, in each of @n_buffers of shared memory. */
guint
vulkan_transform_get_log_tile (const VulkanTransform *self, guint n_buffers)
{
  const VulkanDevice *device = self->job->device;
  gsize n_points = MIN (device->shared_size, MAX_TILE_BYTES) / (2 * self->job->real_size);

  return vulkan_log2 (vulkan_lower (n_points / n_buffers, device->options->fft_tile));
}

/* Gives @dispatch the window and the numbers with which it loads the input, if it @is_first, and
 * stores the result, if it @is_last. The inverse is conjugated on both sides. */
void
vulkan_transform_set_ends (const VulkanTransform *self,
                           VulkanDispatch *dispatch,
                           gboolean is_first,
                           gboolean is_last)
{
  gboolean is_inverse = self->kind == VULKAN_TRANSFORM_INVERSE;

  dispatch->spans[2] = vulkan_job_span (self->job, self->window, 0, self->width);
  dispatch->numbers[0] = is_inverse && is_first ? -1 : 1;
  dispatch->numbers[1] = is_inverse && is_last ? -1 : 1;
  dispatch->numbers[2] = is_inverse && is_last ? 1 / (double) self->width : 1;
}

VulkanSpan
vulkan_transform_get_scratch (const VulkanTransform *self, guint index, gsize n_points)
{
  return vulkan_job_span (self->job, self->scratch[index], 0, 2 * n_points);
}

/* Turns the transforms of packed rows into their half spectra. */
void
vulkan_transform_unpack (const VulkanTransform *self,
                         gsize n_rows,
                         VulkanSpan to,
                         VulkanSpan packed)
{
  const gsize n = self->width / 2;
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_UNPACK,
    .spans = { to, packed },
    .words = { n_rows, n, vulkan_transform_get_form (self) },
    .n_groups = vulkan_divide_up (n_rows * (n / 2 + 1), self->job->device->threads),
  };

  vulkan_job_dispatch (self->job, &dispatch);
}
