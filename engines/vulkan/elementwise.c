/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class elementwise-map, by map.comp and broadcast.comp. */

#include "kernels.h"

#define MAP_VECTORS_PER_THREAD 2
#define BROADCAST_ELEMENTS_PER_THREAD 4

typedef enum
{
  AXPB,
  AXPY,
  MULTIPLY,
  MULTIPLY_COMPLEX,
  SCALE_COMPLEX,
  ABS2_COMPLEX,
  LOG,
} Operation;

typedef struct
{
  Operation operation;
  CoheriqKernelsArray *x;
  CoheriqKernelsArray *y;
  CoheriqKernelsArray *out;
  double a;
  double b;
} Map;

static gboolean
is_complex (CoheriqKernelsArray *array)
{
  CoheriqKernelsDtype dtype = coheriq_kernels_array_get_dtype (array);

  return coheriq_kernels_dtype_get_real (dtype) != dtype;
}

static gboolean
run_map (const Map *map, GError **error)
{
  gsize y_ratio = map->operation == SCALE_COMPLEX ? 2 : 1;
  gsize out_ratio = map->operation == ABS2_COMPLEX ? 2 : 1;
  VulkanChunk *x, *y, *out;
  VulkanJob job;
  gsize total;

  vulkan_job_begin (&job, map->x);
  x = vulkan_job_read (&job, map->x);
  y = vulkan_job_read (&job, map->y);
  out = vulkan_job_write (&job, map->out);
  total = vulkan_job_count_reals (&job, map->x);

  for (gsize first = 0, n; first < total && vulkan_job_is_well (&job); first += n)
    {
      n = MIN (total - first, vulkan_job_get_range (&job));

      const gsize n_vectors = vulkan_divide_up (n, 4);
      const VulkanDispatch dispatch = {
        .shader = VULKAN_SHADER_MAP,
        .constants = { map->operation },
        .spans = { vulkan_job_span (&job, out, first / out_ratio, n / out_ratio),
                   vulkan_job_span (&job, x, first, n),
                   vulkan_job_span (&job, y, first / y_ratio, n / y_ratio) },
        .words = { n_vectors },
        .numbers = { map->a, map->b, job.parts == 1 ? map->b : 0 },
        .n_groups = vulkan_divide_up (n_vectors, MAP_VECTORS_PER_THREAD * job.device->threads),
      };

      vulkan_job_dispatch (&job, &dispatch);
    }

  return vulkan_job_end (&job, error);
}

/* Multiplies each row of @x by the row @y. A span's parts are the real numbers in its elements. */
void
vulkan_multiply_rows (
    VulkanJob *job, VulkanSpan out, VulkanSpan x, gsize x_parts, VulkanSpan y, gsize y_parts)
{
  const gsize n = x.size / (x_parts * job->real_size);
  const gsize period = y.size / (y_parts * job->real_size);
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_BROADCAST,
    .constants = { x_parts == 2, y_parts == 2 },
    .spans = { out, x, y },
    .words = { n, period, job->device->threads % period },
    .n_groups = vulkan_divide_up (n, BROADCAST_ELEMENTS_PER_THREAD * job->device->threads),
  };

  vulkan_job_dispatch (job, &dispatch);
}

/* A block is whole rows, or a part of one row that is too long for a binding. */
static gboolean
run_broadcast (const Map *map, GError **error)
{
  gsize n_rows = coheriq_kernels_array_get_n_rows (map->x);
  gsize n_columns = coheriq_kernels_array_get_n_columns (map->x);
  gsize y_parts = is_complex (map->y) ? 2 : 1;
  gsize max_rows, max_columns, stride;
  VulkanChunk *x, *y, *out;
  VulkanJob job;

  vulkan_job_begin (&job, map->x);
  x = vulkan_job_read (&job, map->x);
  y = vulkan_job_read (&job, map->y);
  out = vulkan_job_write (&job, map->out);

  stride = n_columns * job.parts;
  max_columns = MIN (n_columns, vulkan_job_get_range (&job) / 2 / job.parts);
  max_rows = max_columns < n_columns ? 1 : vulkan_job_fit_rows (&job, stride, stride);

  for (gsize top = 0; top < n_rows && vulkan_job_is_well (&job); top += max_rows)
    for (gsize left = 0; left < n_columns; left += max_columns)
      {
        const gsize period = MIN (n_columns - left, max_columns);
        const gsize n = MIN (n_rows - top, max_rows) * period * job.parts;
        const gsize first = top * stride + left * job.parts;

        vulkan_multiply_rows (&job, vulkan_job_span (&job, out, first, n),
                              vulkan_job_span (&job, x, first, n), job.parts,
                              vulkan_job_span (&job, y, left * y_parts, period * y_parts), y_parts);
      }

  return vulkan_job_end (&job, error);
}

static gboolean
vulkan_axpb (CoheriqKernelsDomain *self,
             double a,
             CoheriqKernelsArray *x,
             double b,
             CoheriqKernelsArray *out,
             GError **error)
{
  return run_map (&(Map){ AXPB, x, NULL, out, a, b }, error);
}

static gboolean
vulkan_axpy (CoheriqKernelsDomain *self,
             double a,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *y,
             GError **error)
{
  return run_map (&(Map){ AXPY, x, y, y, a }, error);
}

static gboolean
vulkan_multiply (CoheriqKernelsDomain *self,
                 CoheriqKernelsArray *x,
                 CoheriqKernelsArray *y,
                 CoheriqKernelsArray *out,
                 GError **error)
{
  Map map = { is_complex (y)   ? MULTIPLY_COMPLEX
              : is_complex (x) ? SCALE_COMPLEX
                               : MULTIPLY,
              x, y, out };

  if (coheriq_kernels_array_get_n_elements (y) < coheriq_kernels_array_get_n_elements (x))
    return run_broadcast (&map, error);

  return run_map (&map, error);
}

static gboolean
vulkan_abs2 (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *out,
             GError **error)
{
  Map map = is_complex (x) ? (Map){ ABS2_COMPLEX, x, NULL, out } : (Map){ MULTIPLY, x, x, out };

  return run_map (&map, error);
}

static gboolean
vulkan_log (CoheriqKernelsDomain *self,
            CoheriqKernelsArray *x,
            double floor,
            CoheriqKernelsArray *out,
            GError **error)
{
  return run_map (&(Map){ LOG, x, NULL, out, floor }, error);
}

void
vulkan_elementwise_install (CoheriqKernelsDomainClass *klass)
{
  klass->axpb = vulkan_axpb;
  klass->axpy = vulkan_axpy;
  klass->multiply = vulkan_multiply;
  klass->abs2 = vulkan_abs2;
  klass->log = vulkan_log;
}
