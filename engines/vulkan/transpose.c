/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* transpose, by transpose.comp. The first dimension and the last change places, in tiles, for each
 * index of those between them. Blocks are cut along those two until they fit in bindings. */

#include "kernels.h"

#include <glib/gi18n-lib.h>

#define MAX_MIDDLE (COHERIQ_KERNELS_MAX_RANK - 2)
#define LOG_POINTS_PER_THREAD 2
#define N_FIRST_WORDS 7

/* x is m×middle×n elements, where `middle` is the product of `n_middle` lengths. */
typedef struct
{
  VulkanChunk *x, *out;
  gsize m, middle, n;
  guint n_middle;
  gsize lengths[MAX_MIDDLE];
} Shape;

/* Dimensions of length 1 do not change the order of the elements, and are left out. */
static void
read_shape (Shape *shape, CoheriqKernelsArray *x)
{
  shape->m = shape->middle = shape->n = 1;

  for (guint i = 0; i < coheriq_kernels_array_get_rank (x); i++)
    {
      const gsize length = coheriq_kernels_array_get_length (x, i);

      if (length == 1)
        continue;
      if (shape->m > 1)
        shape->middle *= shape->lengths[shape->n_middle++] = shape->n;
      else
        shape->m = shape->n;
      shape->n = length;
    }
}

/* A tile is square, unless a side of the block is shorter than that. */
static guint
choose_log_width (guint log_tile, gsize m, gsize n)
{
  const guint log_m = vulkan_log2 (2 * m - 1), log_n = vulkan_log2 (2 * n - 1);

  return log_n <= log_tile / 2 ? log_n : log_tile - MIN (log_m, log_tile / 2);
}

static void
run_block (VulkanJob *job, const Shape *shape, gsize top, gsize m, gsize left, gsize n)
{
  const gsize parts = job->parts, middle = shape->middle;
  const guint log_tile =
      vulkan_log2 (job->device->threads) + LOG_POINTS_PER_THREAD - (job->real_size * parts == 16);
  const guint log_width = choose_log_width (log_tile, m, n);
  VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_TRANSPOSE,
    .constants = { parts == 2 },
    .spans = { vulkan_job_span_rows (job, shape->out, (left * middle * shape->m + top) * parts,
                                     n * middle, shape->m * parts, m * parts),
               vulkan_job_span_rows (job, shape->x, (top * middle * shape->n + left) * parts,
                                     m * middle, shape->n * parts, n * parts) },
    .words = { m, n, (guint32) shape->m, (guint32) shape->n, middle, log_width, shape->n_middle },
    .n_groups = middle * vulkan_divide_up (n, (gsize) 1 << log_width) *
                vulkan_divide_up (m, (gsize) 1 << (log_tile - log_width)),
    .group_work = 2 * parts * job->real_size << log_tile,
  };

  for (guint i = 0; i < shape->n_middle; i++)
    dispatch.words[N_FIRST_WORDS + i] = shape->lengths[i];

  vulkan_job_dispatch (job, &dispatch);
}

static gboolean
vulkan_transpose (CoheriqKernelsDomain *self,
                  CoheriqKernelsArray *x,
                  CoheriqKernelsArray *out,
                  GError **error)
{
  Shape shape = { 0 };
  gsize most, max_m, max_n;
  VulkanJob job;

  vulkan_job_begin (&job, x);
  read_shape (&shape, x);

  most = vulkan_job_get_range (&job) / 2 / job.parts;
  max_m = vulkan_job_fit_rows (&job, shape.n * job.parts, MIN (shape.n, most) * job.parts) /
          shape.middle;
  max_n = vulkan_job_fit_rows (&job, shape.m * job.parts, MIN (shape.m, most) * job.parts) /
          shape.middle;
  max_m = MIN (max_m, most);
  max_n = MIN (max_n, most);
  if (max_m == 0 || max_n == 0)
    vulkan_job_decline (&job, _ ("a slice of the array is more than the device can bind"));

  shape.x = vulkan_job_read (&job, x);
  shape.out = vulkan_job_write (&job, out);

  for (gsize top = 0; top < shape.m && vulkan_job_is_well (&job); top += max_m)
    for (gsize left = 0; left < shape.n; left += max_n)
      run_block (&job, &shape, top, MIN (shape.m - top, max_m), left, MIN (shape.n - left, max_n));

  return vulkan_job_end (&job, error);
}

void
vulkan_transpose_install (CoheriqKernelsDomainClass *klass)
{
  klass->transpose = vulkan_transpose;
}
