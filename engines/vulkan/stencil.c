/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class stencil, by stencil.comp. */

#include "kernels.h"

#define STEPS 8

/* Lengths count real numbers. */
typedef struct
{
  VulkanChunk *x;
  VulkanChunk *out;
  gsize n_rows;
  gsize width;
  double a;
  double b;
} Grid;

static void
run_block (VulkanJob *job, const Grid *grid, gsize top, gsize n_rows, gsize left, gsize width)
{
  const gsize first = top * grid->width + left;
  const gsize last_row = first + (n_rows - 1) * grid->width;
  const gsize above = top > 0 ? first - grid->width : first;
  const gsize below = top + n_rows < grid->n_rows ? last_row + grid->width : last_row;
  const gsize left_margin = left > 0 ? job->parts : 0;
  const gsize right_margin = left + width < grid->width ? job->parts : 0;
  const gboolean is_plane = grid->n_rows > 1;
  const gsize n_threads =
      is_plane ? vulkan_divide_up (n_rows, STEPS) * width : vulkan_divide_up (width, STEPS);
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_STENCIL,
    .constants = { is_plane },
    .spans = { vulkan_job_span (job, grid->out, first, n_rows * width),
               vulkan_job_span (job, grid->x, first - left_margin,
                                left_margin + n_rows * width + right_margin),
               vulkan_job_span (job, grid->x, above, width),
               vulkan_job_span (job, grid->x, below, width) },
    .words = { n_rows, width, job->parts, left_margin, right_margin },
    .numbers = { grid->a, grid->b },
    .n_groups = vulkan_divide_up (n_threads, job->device->threads),
  };

  vulkan_job_dispatch (job, &dispatch);
}

static gboolean
vulkan_laplacian (CoheriqKernelsDomain *self,
                  CoheriqKernelsArray *x,
                  double a,
                  double b,
                  CoheriqKernelsArray *out,
                  GError **error)
{
  Grid grid = { .a = a, .b = b };
  gsize max_rows, max_width;
  VulkanJob job;

  vulkan_job_begin (&job, x);
  grid.x = vulkan_job_read (&job, x);
  grid.out = vulkan_job_write (&job, out);

  /* Across a single column the second difference is 0, so that is a line too. */
  grid.n_rows =
      coheriq_kernels_array_get_n_columns (x) > 1 ? coheriq_kernels_array_get_n_rows (x) : 1;
  grid.width = vulkan_job_count_reals (&job, x) / grid.n_rows;

  max_width = MIN (grid.width, vulkan_job_get_range (&job) / 2);
  max_rows = max_width < grid.width ? 1 : vulkan_job_fit_rows (&job, grid.width, grid.width);

  for (gsize top = 0; top < grid.n_rows && vulkan_job_is_well (&job); top += max_rows)
    for (gsize left = 0; left < grid.width; left += max_width)
      run_block (&job, &grid, top, MIN (grid.n_rows - top, max_rows), left,
                 MIN (grid.width - left, max_width));

  return vulkan_job_end (&job, error);
}

void
vulkan_stencil_install (CoheriqKernelsDomainClass *klass)
{
  klass->laplacian = vulkan_laplacian;
}
