/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transforms of any length n, by Bluestein's method. With the chirp c(j) = exp (−πi·j²/n), term k
 * is c(k) times the convolution of x·c with the conjugate of c. That is done by transforms whose
 * length is a power of two, between two runs of chirp.comp. */

#include "kernels.h"
#include "transform.h"

#define WORK_PER_POINT 64

typedef enum
{
  MAKE_FILTER,
  SPREAD,
  GATHER,
} Step;

/* The convolution is circular, and must not wrap onto itself. */
static gsize
count_padded (const VulkanTransform *self)
{
  return (gsize) 2 << vulkan_log2 (2 * self->width - 1);
}

/* Scratch 0 has the padded rows, and scratch 1 is for their transforms. */
static VulkanTransform
plan_padded (const VulkanTransform *self, VulkanTransformKind kind)
{
  return (VulkanTransform){ self->job, kind, count_padded (self), 2 * count_padded (self),
                            .scratch = { self->scratch[1] } };
}

static guint
measure (const VulkanTransform *self, gsize *scratch_length)
{
  const VulkanTransform padded = plan_padded (self, VULKAN_TRANSFORM_FORWARD);

  return 1 + vulkan_power_of_two_method.measure (&padded, scratch_length);
}

static void
run_step (const VulkanTransform *self, Step step, gsize n_rows, VulkanSpan to, VulkanSpan from)
{
  const VulkanForm form = step == MAKE_FILTER ? 0 : vulkan_transform_get_form (self);
  const gsize n_terms = form == VULKAN_FORM_COMPLEX ? self->width : self->width / 2 + 1;
  const gsize n_across = step == GATHER ? n_terms : count_padded (self);
  VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_CHIRP,
    .constants = { step, form },
    .spans = { to, from },
    .words = { n_rows, n_across, self->width, (guint32) self->hop, count_padded (self) },
    .n_groups = vulkan_divide_up (n_rows * n_across, self->job->device->threads),
    .group_work = WORK_PER_POINT * self->job->device->threads,
  };

  vulkan_transform_set_ends (self, &dispatch, step == SPREAD, step == GATHER);
  vulkan_job_dispatch (self->job, &dispatch);
}

static void
run (VulkanTransform *self, gsize n_rows, VulkanSpan to, VulkanSpan from)
{
  VulkanTransform forward = plan_padded (self, VULKAN_TRANSFORM_FORWARD);
  VulkanTransform inverse = plan_padded (self, VULKAN_TRANSFORM_INVERSE);
  VulkanSpan rows = vulkan_transform_get_scratch (self, 0, n_rows * forward.width);
  VulkanSpan filter = vulkan_job_span (self->job, self->filter, 0, 2 * forward.width);

  if (self->filter == NULL)
    {
      self->filter = vulkan_job_take_scratch (self->job, VULKAN_HEAP_DEVICE, filter.size);
      filter.chunk = self->filter;
      run_step (self, MAKE_FILTER, 1, filter, filter);
      vulkan_power_of_two_method.run (&forward, 1, filter, filter);
    }

  run_step (self, SPREAD, n_rows, rows, from);
  vulkan_power_of_two_method.run (&forward, n_rows, rows, rows);
  vulkan_multiply_rows (self->job, rows, rows, 2, filter, 2);
  vulkan_power_of_two_method.run (&inverse, n_rows, rows, rows);
  run_step (self, GATHER, n_rows, to, rows);
}

const VulkanMethod vulkan_bluestein_method = { measure, run };
