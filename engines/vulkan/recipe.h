/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "program.h"

#define VULKAN_MAX_RECIPE_NODES 16

/* The real part of a value and its imaginary one, as positions of nodes. */
typedef struct
{
  guint re, im;
  gboolean is_complex;
} VulkanValue;

/* A small expression that the engine writes for itself, with one output. */
typedef struct
{
  VulkanProgram program;
  CoheriqKernelsDtype dtype; /* of every node */
  CoheriqKernelsNode nodes[VULKAN_MAX_RECIPE_NODES];
  double numbers[VULKAN_MAX_RECIPE_NODES];
} VulkanRecipe;

void vulkan_recipe_init (VulkanRecipe *self, const VulkanJob *job, gsize n_rows, gsize n_columns);
VulkanValue vulkan_recipe_load (VulkanRecipe *self, VulkanPlace place, gboolean is_row);
VulkanValue vulkan_recipe_read (VulkanRecipe *self, VulkanJob *job, CoheriqKernelsArray *array);
VulkanValue vulkan_recipe_number (VulkanRecipe *self, double number);
VulkanValue vulkan_recipe_apply (VulkanRecipe *self, const char *operation, guint a, guint b);
VulkanValue vulkan_recipe_add (VulkanRecipe *self, VulkanValue a, VulkanValue b);
VulkanValue vulkan_recipe_multiply (VulkanRecipe *self, VulkanValue a, VulkanValue b);
void vulkan_recipe_store (VulkanRecipe *self, VulkanValue value, VulkanPlace place);
