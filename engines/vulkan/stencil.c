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
  CoheriqKernelsEdge edge;
  guint n_zero_sides; /* of each element, in a matrix that is taken as a line */
} Grid;

static void
run_block (VulkanJob *job, const Grid *grid, gsize top, gsize n_rows, gsize left, gsize width)
{
  const gsize first = top * grid->width + left;
  const gsize last_row = first + (n_rows - 1) * grid->width;
  const gboolean wraps = grid->edge == COHERIQ_KERNELS_EDGE_WRAP;
  const gsize bottom_row = (grid->n_rows - 1) * grid->width + left;
  const gsize above = top > 0 ? first - grid->width : wraps ? bottom_row : first;
  const gsize below = top + n_rows < grid->n_rows ? last_row + grid->width
                      : wraps                     ? left
                                                  : last_row;
  const gsize far_end = top * grid->width + (left > 0 ? 0 : grid->width - job->parts);
  const gsize left_margin = left > 0 ? job->parts : 0;
  const gsize right_margin = left + width < grid->width ? job->parts : 0;
  const gboolean is_plane = grid->n_rows > 1;
  const gsize n_threads =
      is_plane ? vulkan_divide_up (n_rows, STEPS) * width : vulkan_divide_up (width, STEPS);
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_STENCIL,
    .constants = { is_plane, grid->edge },
    .spans = { vulkan_job_span (job, grid->out, first, n_rows * width),
               vulkan_job_span (job, grid->x, first - left_margin,
                                left_margin + n_rows * width + right_margin),
               vulkan_job_span (job, grid->x, above, width),
               vulkan_job_span (job, grid->x, below, width),
               vulkan_job_span (job, grid->x, far_end, job->parts) },
    .words = { n_rows, width, job->parts, left_margin, right_margin, top == 0,
               top + n_rows == grid->n_rows },
    .numbers = { grid->a, grid->b, 2 + grid->n_zero_sides },
    .n_groups = vulkan_divide_up (n_threads, job->device->threads),
  };

  vulkan_job_dispatch (job, &dispatch);
}

static gboolean
vulkan_stencil (CoheriqKernelsDomain *self,
                CoheriqKernelsArray *x,
                double a,
                double b,
                CoheriqKernelsEdge edge,
                CoheriqKernelsArray *out,
                GError **error)
{
  Grid grid = { .a = a, .b = b, .edge = edge };
  gsize max_rows, max_width;
  VulkanJob job;

  vulkan_job_begin (&job, x);
  grid.x = vulkan_job_read (&job, x);
  grid.out = vulkan_job_write (&job, out);

  /* Across a single column or row, an element's neighbours are itself or 0, so that is a line. */
  grid.n_rows =
      coheriq_kernels_array_get_n_columns (x) > 1 ? coheriq_kernels_array_get_n_rows (x) : 1;
  grid.width = vulkan_job_count_reals (&job, x) / grid.n_rows;

  if (grid.n_rows == 1 && coheriq_kernels_array_get_n_dims (x) == 2 &&
      edge == COHERIQ_KERNELS_EDGE_ZERO)
    grid.n_zero_sides = 2;

  max_width = MIN (grid.width, vulkan_job_get_range (&job) / 2);
  max_rows = max_width < grid.width ? 1 : vulkan_job_fit_rows (&job, grid.width, grid.width);

  for (gsize top = 0; top < grid.n_rows && vulkan_job_is_well (&job); top += max_rows)
    for (gsize left = 0; left < grid.width; left += max_width)
      run_block (&job, &grid, top, MIN (grid.n_rows - top, max_rows), left,
                 MIN (grid.width - left, max_width));

  return vulkan_job_end (&job, error);
}

static gboolean
vulkan_laplacian (CoheriqKernelsDomain *self,
                  CoheriqKernelsArray *x,
                  double a,
                  double b,
                  CoheriqKernelsArray *out,
                  GError **error)
{
  return vulkan_stencil (self, x, a, b, COHERIQ_KERNELS_EDGE_NEAREST, out, error);
}

void
vulkan_stencil_install (CoheriqKernelsDomainClass *klass)
{
  klass->stencil = vulkan_stencil;
  klass->laplacian = vulkan_laplacian;
}
