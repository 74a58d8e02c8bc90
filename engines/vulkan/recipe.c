/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Expressions that the engine writes itself: those of the kernels that are older than formulas, and
 * of a reduction's later passes. */

#include "recipe.h"

/* The loops are over a matrix. With one row there is one loop. */
void
vulkan_recipe_init (VulkanRecipe *self, const VulkanJob *job, gsize n_rows, gsize n_columns)
{
  CoheriqKernelsLoops *loops = &self->program.loops;

  self->program = (VulkanProgram){ self->nodes, .numbers = self->numbers };
  self->dtype = job->real_size == sizeof (float) ? COHERIQ_KERNELS_DTYPE_FLOAT32
                                                 : COHERIQ_KERNELS_DTYPE_FLOAT64;
  loops->axis = COHERIQ_KERNELS_ALL_AXES;
  if (n_rows > 1)
    loops->lengths[loops->n_loops++] = n_rows;
  loops->lengths[loops->n_loops++] = n_columns;
}

static guint
add_node (VulkanRecipe *self, CoheriqKernelsNode node)
{
  g_assert (self->program.n_nodes < VULKAN_MAX_RECIPE_NODES);
  node.dtype = self->dtype;
  self->nodes[self->program.n_nodes] = node;
  self->program.cost++;

  return self->program.n_nodes++;
}

/* The input is the whole matrix, or one row that stands for all. */
VulkanValue
vulkan_recipe_load (VulkanRecipe *self, VulkanPlace place, gboolean is_row)
{
  CoheriqKernelsLoops *loops = &self->program.loops;
  CoheriqKernelsNode node = { COHERIQ_KERNELS_NODE_INPUT, .index = self->program.n_inputs++ };
  VulkanValue value = { add_node (self, node), .is_complex = place.dtype != self->dtype };

  self->program.inputs[node.index] = place;
  loops->strides[node.index][0] = is_row ? 0 : loops->lengths[1];
  loops->strides[node.index][loops->n_loops - 1] = 1;

  node.part = 1;
  if (value.is_complex)
    value.im = add_node (self, node);

  return value;
}

/* An array with fewer elements than the matrix is a row. */
VulkanValue
vulkan_recipe_read (VulkanRecipe *self, VulkanJob *job, CoheriqKernelsArray *array)
{
  const VulkanPlace place = { vulkan_job_read (job, array),
                              coheriq_kernels_array_get_dtype (array) };
  const CoheriqKernelsLoops *loops = &self->program.loops;

  return vulkan_recipe_load (self, place,
                             coheriq_kernels_array_get_n_elements (array) ==
                                 loops->lengths[loops->n_loops - 1]);
}

VulkanValue
vulkan_recipe_number (VulkanRecipe *self, double number)
{
  const guint index = self->program.n_nodes;

  self->numbers[index] = number;

  return (VulkanValue){ add_node (
      self, (CoheriqKernelsNode){ COHERIQ_KERNELS_NODE_NUMBER, .index = index }) };
}

/* An operation of one argument ignores @b. */
VulkanValue
vulkan_recipe_apply (VulkanRecipe *self, const char *operation, guint a, guint b)
{
  const CoheriqKernelsNode node = { COHERIQ_KERNELS_NODE_OPERATION, .operation = operation,
                                    .n_arguments = 2, .arguments = { a, b } };

  return (VulkanValue){ add_node (self, node) };
}

/* If @a is real, so is @b. The same goes for a product. */
VulkanValue
vulkan_recipe_add (VulkanRecipe *self, VulkanValue a, VulkanValue b)
{
  a.re = vulkan_recipe_apply (self, "add", a.re, b.re).re;
  if (b.is_complex)
    a.im = vulkan_recipe_apply (self, "add", a.im, b.im).re;

  return a;
}

static VulkanValue
scale (VulkanRecipe *self, VulkanValue a, guint factor)
{
  a.re = vulkan_recipe_apply (self, "multiply", a.re, factor).re;
  if (a.is_complex)
    a.im = vulkan_recipe_apply (self, "multiply", a.im, factor).re;

  return a;
}

VulkanValue
vulkan_recipe_multiply (VulkanRecipe *self, VulkanValue a, VulkanValue b)
{
  VulkanValue product = scale (self, a, b.re);

  if (b.is_complex)
    {
      const VulkanValue cross = scale (self, a, b.im);

      product.re = vulkan_recipe_apply (self, "subtract", product.re, cross.im).re;
      product.im = vulkan_recipe_apply (self, "add", product.im, cross.re).re;
    }

  return product;
}

/* This ends the expression. */
void
vulkan_recipe_store (VulkanRecipe *self, VulkanValue value, VulkanPlace place)
{
  self->program.outputs[self->program.n_outputs++] = place;

  for (guint part = 0; part < (value.is_complex ? 2U : 1U); part++)
    add_node (self, (CoheriqKernelsNode){ COHERIQ_KERNELS_NODE_OUTPUT, .n_arguments = 1,
                                          .arguments = { part == 0 ? value.re : value.im },
                                          .part = part });
}
