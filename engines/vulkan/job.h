/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "array.h"

#define VULKAN_MAX_OPERANDS (COHERIQ_KERNELS_MAX_INPUTS + COHERIQ_KERNELS_MAX_OUTPUTS)
#define VULKAN_MAX_SCRATCH 12

typedef struct
{
  CoheriqKernelsArray *array;
  VulkanChunk *chunk;
  VulkanChunk *staging; /* of an array that is not on the device; it may be `chunk` */
  gboolean is_output;
  gboolean has_changed; /* on the device, by a command that is queued */
} VulkanOperand;

/* One call of a kernel. After a failure its functions do nothing, and chunks are NULL; so a kernel
 * is written straight through, and vulkan_job_end() reports. */
typedef struct
{
  VulkanDevice *device;
  gsize real_size;  /* 4 or 8 */
  gsize parts;      /* the real numbers in an element of the first array */
  double call_time; /* see vulkan_queue_add() */
  GError *error;

  VulkanOperand operands[VULKAN_MAX_OPERANDS];
  guint n_operands;

  VulkanChunk *scratch[VULKAN_MAX_SCRATCH];
  guint n_scratch;
} VulkanJob;

void vulkan_job_begin (VulkanJob *job, CoheriqKernelsArray *first);
void vulkan_job_begin_in (VulkanJob *job, CoheriqKernelsDtype dtype);
gboolean vulkan_job_end (VulkanJob *job, GError **error);
void vulkan_job_decline (VulkanJob *job, const char *format, ...) G_GNUC_PRINTF (2, 3);

VulkanChunk *vulkan_job_read (VulkanJob *job, CoheriqKernelsArray *array);
VulkanChunk *vulkan_job_write (VulkanJob *job, CoheriqKernelsArray *array);
VulkanChunk *vulkan_job_take_scratch (VulkanJob *job, VulkanHeap heap, gsize size);
void vulkan_job_release_scratch (VulkanJob *job, VulkanChunk *chunk);

void vulkan_job_dispatch (VulkanJob *job, const VulkanDispatch *dispatch);
void vulkan_job_clear (VulkanJob *job, VulkanSpan scratch);

void vulkan_job_fill (VulkanJob *job, VulkanChunk *scratch, const guint32 *words, gsize n_words);
gsize vulkan_job_fit_rows (VulkanJob *job, gsize stride, gsize width);

static inline gboolean
vulkan_job_is_well (const VulkanJob *job)
{
  return job->error == NULL;
}

/* Kernels count in real numbers. This is the most that a binding holds, from an aligned start. */
static inline gsize
vulkan_job_get_range (const VulkanJob *job)
{
  return job->device->range / job->real_size;
}

static inline gsize
vulkan_job_count_reals (const VulkanJob *job, CoheriqKernelsArray *array)
{
  return vulkan_size_of (array) / job->real_size;
}

static inline VulkanSpan
vulkan_job_span (const VulkanJob *job, VulkanChunk *chunk, gsize first, gsize n)
{
  return (VulkanSpan){ chunk, first * job->real_size, n * job->real_size };
}

/* The span of @n_rows runs of @width numbers, @stride apart. */
static inline VulkanSpan
vulkan_job_span_rows (
    const VulkanJob *job, VulkanChunk *chunk, gsize first, gsize n_rows, gsize stride, gsize width)
{
  return vulkan_job_span (job, chunk, first, (n_rows - 1) * stride + width);
}
