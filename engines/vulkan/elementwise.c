/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class elementwise-map, as expressions. */

#include "kernels.h"
#include "pass.h"
#include "recipe.h"

typedef struct
{
  VulkanJob job;
  VulkanRecipe recipe;
} Map;

/* Returns the value of @x, whose elements count as @n_rows rows. */
static VulkanValue
begin (Map *map, CoheriqKernelsArray *x, gsize n_rows)
{
  vulkan_job_begin (&map->job, x);
  vulkan_recipe_init (&map->recipe, &map->job, n_rows,
                      coheriq_kernels_array_get_n_elements (x) / n_rows);

  return vulkan_recipe_read (&map->recipe, &map->job, x);
}

static gboolean
end (Map *map, VulkanValue result, CoheriqKernelsArray *out, GError **error)
{
  const VulkanPlace place = { vulkan_job_write (&map->job, out),
                              coheriq_kernels_array_get_dtype (out) };

  vulkan_recipe_store (&map->recipe, result, place);
  vulkan_pass_run (&map->job, &map->recipe.program);

  return vulkan_job_end (&map->job, error);
}

static gboolean
vulkan_axpb (CoheriqKernelsDomain *self,
             double a,
             CoheriqKernelsArray *x,
             double b,
             CoheriqKernelsArray *out,
             GError **error)
{
  Map map;
  VulkanRecipe *recipe = &map.recipe;
  VulkanValue value = begin (&map, x, 1);

  value = vulkan_recipe_multiply (recipe, value, vulkan_recipe_number (recipe, a));
  value = vulkan_recipe_add (recipe, value, vulkan_recipe_number (recipe, b));

  return end (&map, value, out, error);
}

static gboolean
vulkan_axpy (CoheriqKernelsDomain *self,
             double a,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *y,
             GError **error)
{
  Map map;
  VulkanRecipe *recipe = &map.recipe;
  VulkanValue value = begin (&map, x, 1);

  value = vulkan_recipe_multiply (recipe, value, vulkan_recipe_number (recipe, a));
  value = vulkan_recipe_add (recipe, value, vulkan_recipe_read (recipe, &map.job, y));

  return end (&map, value, y, error);
}

static gboolean
vulkan_multiply (CoheriqKernelsDomain *self,
                 CoheriqKernelsArray *x,
                 CoheriqKernelsArray *y,
                 CoheriqKernelsArray *out,
                 GError **error)
{
  Map map;
  VulkanRecipe *recipe = &map.recipe;
  VulkanValue value = begin (
      &map, x, coheriq_kernels_array_get_n_elements (x) / coheriq_kernels_array_get_n_elements (y));

  value = vulkan_recipe_multiply (recipe, value, vulkan_recipe_read (recipe, &map.job, y));

  return end (&map, value, out, error);
}

static gboolean
vulkan_abs2 (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *out,
             GError **error)
{
  Map map;
  VulkanRecipe *recipe = &map.recipe;
  VulkanValue value = begin (&map, x, 1);
  VulkanValue square = vulkan_recipe_apply (recipe, "multiply", value.re, value.re);

  if (value.is_complex)
    square = vulkan_recipe_add (recipe, square,
                                vulkan_recipe_apply (recipe, "multiply", value.im, value.im));

  return end (&map, square, out, error);
}

static gboolean
vulkan_log (CoheriqKernelsDomain *self,
            CoheriqKernelsArray *x,
            double floor,
            CoheriqKernelsArray *out,
            GError **error)
{
  Map map;
  VulkanRecipe *recipe = &map.recipe;
  VulkanValue value = begin (&map, x, 1);

  value =
      vulkan_recipe_apply (recipe, "maximum", value.re, vulkan_recipe_number (recipe, floor).re);
  value = vulkan_recipe_apply (recipe, "log", value.re, value.re);

  return end (&map, value, out, error);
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
