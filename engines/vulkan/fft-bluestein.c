/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transforms of any length n, by Bluestein's method. With the chirp c(j) = exp (−πi·j²/n), term k
 * is c(k) times the convolution of x·c with the conjugate of c. That is done by transforms whose
 * length is a power of two, between runs of chirp.comp. */

#include "transform.h"

#define WORK_PER_POINT 64

typedef enum
{
  MAKE_FILTER,
  SPREAD,
  GATHER,
  APPLY_FILTER,
} Step;

/* The convolution is circular, and must not wrap onto itself. */
static gsize
count_padded (const VulkanTransform *self)
{
  return (gsize) 2 << vulkan_log2 (2 * self->width - 1);
}

/* Scratch 0 has the padded rows, and scratch 1 is for their transforms. */
static VulkanTransform
plan_padded (const VulkanTransform *self, gboolean is_backward)
{
  return (VulkanTransform){
    .job = self->job,
    .width = count_padded (self),
    .batch = self->batch,
    .scale = is_backward ? 1 / (double) count_padded (self) : 1,
    .is_backward = is_backward,
    .scratch = { self->scratch[1] },
  };
}

static guint
measure (const VulkanTransform *self, gsize *scratch_length)
{
  const VulkanTransform padded = plan_padded (self, FALSE);

  return 1 + vulkan_power_of_two_method.measure (&padded, scratch_length);
}

static VulkanSpan
span_of_filter (const VulkanTransform *self)
{
  return vulkan_job_span (self->job, self->filter, 0, 2 * count_padded (self));
}

static void
run_step (const VulkanTransform *self, Step step, gsize n_rows, VulkanSpan to, VulkanSpan from)
{
  const gsize n_terms = self->form == VULKAN_FORM_COMPLEX ? self->width : self->width / 2 + 1;
  const gsize n_across = step == GATHER ? n_terms : count_padded (self);
  const gsize n_points = n_rows * self->batch * n_across;
  VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_CHIRP,
    .constants = { step, step == SPREAD ? self->form : VULKAN_FORM_COMPLEX },
    .spans = { to, from, step == APPLY_FILTER ? span_of_filter (self) : from },
    .words = { n_points, n_across, count_padded (self) },
    .n_groups = vulkan_divide_up (n_points, self->job->device->threads),
    .group_work = WORK_PER_POINT * self->job->device->threads,
  };

  vulkan_transform_dispatch (self, &dispatch, step == SPREAD, step == GATHER);
}

/* The filter is the transform of one line. */
static void
make_filter (VulkanTransform *self)
{
  VulkanTransform line = *self, forward;
  VulkanSpan filter = span_of_filter (self);

  self->filter = filter.chunk =
      vulkan_job_take_scratch (self->job, VULKAN_HEAP_DEVICE, filter.size);
  line.batch = 1;
  forward = plan_padded (&line, FALSE);
  run_step (&line, MAKE_FILTER, 1, filter, filter);
  vulkan_power_of_two_method.run (&forward, 1, filter, filter);
}

static void
run (VulkanTransform *self, gsize n_rows, VulkanSpan to, VulkanSpan from)
{
  VulkanTransform forward = plan_padded (self, FALSE);
  VulkanTransform backward = plan_padded (self, TRUE);
  VulkanSpan rows = vulkan_transform_get_scratch (self, 0, n_rows * self->batch * forward.width);

  if (self->filter == NULL)
    make_filter (self);

  run_step (self, SPREAD, n_rows, rows, from);
  vulkan_power_of_two_method.run (&forward, n_rows, rows, rows);
  run_step (self, APPLY_FILTER, n_rows, rows, rows);
  vulkan_power_of_two_method.run (&backward, n_rows, rows, rows);
  run_step (self, GATHER, n_rows, to, rows);
}

const VulkanMethod vulkan_bluestein_method = { measure, run };
