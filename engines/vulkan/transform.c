/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the methods of transforming share. */

#include "transform.h"

#define MAX_TILE_BYTES 32768

/* The words that shaders/spectrum.glsl has for all shaders. A shader's own follow. */
#define N_SHARED_WORDS 4

/* A real row of even length is packed: it is transformed as a complex one of half as many points.
 */
gsize
vulkan_transform_count_points (const VulkanTransform *self)
{
  return self->form != VULKAN_FORM_COMPLEX && self->width % 2 == 0 ? self->width / 2 : self->width;
}

/* The logarithm of the points that a workgroup holds, in each of @n_buffers of shared memory. */
guint
vulkan_transform_get_log_tile (const VulkanTransform *self, guint n_buffers)
{
  const VulkanDevice *device = self->job->device;
  gsize n_points = MIN (device->shared_size, MAX_TILE_BYTES) / (2 * self->job->real_size);

  return vulkan_log2 (vulkan_lower (n_points / n_buffers, device->options->fft_tile));
}

/* Runs one step of a transform, with the arguments that all their shaders take. The step loads the
 * input if it @is_first, and stores the result if it @is_last. A backward transform is the forward
 * one, conjugated at both of those ends. */
void
vulkan_transform_dispatch (const VulkanTransform *self,
                           VulkanDispatch *dispatch,
                           gboolean is_first,
                           gboolean is_last)
{
  const guint32 words[N_SHARED_WORDS] = { self->width, self->batch, (guint32) self->hop,
                                          self->gives_powers && is_last };

  memmove (dispatch->words + N_SHARED_WORDS, dispatch->words,
           sizeof dispatch->words - sizeof words);
  memcpy (dispatch->words, words, sizeof words);

  if (is_first && self->form == VULKAN_FORM_FRAME)
    dispatch->spans[2] = vulkan_job_span (self->job, self->window, 0, self->width);
  dispatch->numbers[0] = self->is_backward && is_first ? -1 : 1;
  dispatch->numbers[1] = is_last ? self->scale : 1;
  dispatch->numbers[2] = self->is_backward && is_last ? -self->scale : dispatch->numbers[1];

  vulkan_job_dispatch (self->job, dispatch);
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
  VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_UNPACK,
    .spans = { to, packed },
    .words = { n_rows },
    .n_groups = vulkan_divide_up (n_rows * (self->width / 4 + 1), self->job->device->threads),
  };

  vulkan_transform_dispatch (self, &dispatch, FALSE, TRUE);
}
