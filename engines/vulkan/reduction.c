/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class reduction, as expressions. The last pass writes straight to the host's memory. */

#include "kernels.h"
#include "pass.h"
#include "recipe.h"

static double
read_part (const VulkanJob *job, gconstpointer data, gsize part)
{
  if (part >= job->parts)
    return 0;

  return job->real_size == sizeof (float) ? ((const float *) data)[part]
                                          : ((const double *) data)[part];
}

/* Combines the elements of @x, or their products with those of @y if there is one. */
static gboolean
reduce (VulkanCombination combination,
        CoheriqKernelsArray *x,
        CoheriqKernelsArray *y,
        double *real,
        double *imag,
        GError **error)
{
  VulkanPlace result = { NULL, coheriq_kernels_array_get_dtype (x) };
  VulkanRecipe recipe;
  VulkanValue term;
  VulkanJob job;

  vulkan_job_begin (&job, x);
  vulkan_recipe_init (&recipe, &job, 1, coheriq_kernels_array_get_n_elements (x));
  recipe.program.combination = combination;

  term = vulkan_recipe_read (&recipe, &job, x);
  if (y != NULL)
    term = vulkan_recipe_multiply (&recipe, term, vulkan_recipe_read (&recipe, &job, y));
  result.chunk = vulkan_job_take_scratch (&job, VULKAN_HEAP_HOST, job.parts * job.real_size);
  vulkan_recipe_store (&recipe, term, result);
  vulkan_pass_run (&job, &recipe.program);

  if (vulkan_job_is_well (&job) &&
      vulkan_queue_wait_for (job.device, result.chunk, COHERIQ_KERNELS_ACCESS_READ, &job.error))
    {
      *real = read_part (&job, result.chunk->data, 0);
      *imag = read_part (&job, result.chunk->data, 1);
    }

  return vulkan_job_end (&job, error);
}

static gboolean
vulkan_sum (
    CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *real, double *imag, GError **error)
{
  return reduce (VULKAN_COMBINATION_SUM, x, NULL, real, imag, error);
}

static gboolean
vulkan_dot (CoheriqKernelsDomain *self,
            CoheriqKernelsArray *x,
            CoheriqKernelsArray *y,
            double *real,
            double *imag,
            GError **error)
{
  return reduce (VULKAN_COMBINATION_SUM, x, y, real, imag, error);
}

static gboolean
vulkan_max (CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *result, GError **error)
{
  double imag;

  return reduce (VULKAN_COMBINATION_MAX, x, NULL, result, &imag, error);
}

void
vulkan_reduction_install (CoheriqKernelsDomainClass *klass)
{
  klass->sum = vulkan_sum;
  klass->dot = vulkan_dot;
  klass->max = vulkan_max;
}
