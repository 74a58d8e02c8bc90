/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "job.h"

/* What becomes of an expression's values. The last three are CoheriqKernelsReduction plus one. */
typedef enum
{
  VULKAN_COMBINATION_NONE,
  VULKAN_COMBINATION_SUM,
  VULKAN_COMBINATION_MAX,
  VULKAN_COMBINATION_MIN,
} VulkanCombination;

/* The elements of a chunk from number `first` on. An input that no node reads needs no chunk. */
typedef struct
{
  VulkanChunk *chunk;
  CoheriqKernelsDtype dtype;
  gsize first;
} VulkanPlace;

/* An expression, with all that one call gives it. */
typedef struct
{
  const CoheriqKernelsNode *nodes;
  guint n_nodes;
  guint cost; /* of an element, in additions */
  const double *numbers;
  VulkanCombination combination;
  CoheriqKernelsLoops loops;
  guint n_inputs;
  guint n_outputs;
  VulkanPlace inputs[COHERIQ_KERNELS_MAX_INPUTS];
  VulkanPlace outputs[COHERIQ_KERNELS_MAX_OUTPUTS];
} VulkanProgram;

/* How expression.comp divides a reduction. A map has one share, and nothing else. */
typedef struct
{
  gsize n_shares;
  gsize strip; /* the results of a workgroup */
  guint log_across;
  gsize n_turns;
  gboolean is_unrolled;
} VulkanTiling;

static inline gboolean
vulkan_program_reduces (const VulkanProgram *self, guint loop)
{
  return self->combination != VULKAN_COMBINATION_NONE &&
         (self->loops.axis == COHERIQ_KERNELS_ALL_AXES || self->loops.axis == (int) loop);
}

gsize vulkan_program_count (const VulkanProgram *self, const gsize *lengths, gboolean of_reduced);
gsize vulkan_program_measure_input (const VulkanProgram *self, const gsize *lengths, guint index);
gboolean vulkan_program_has_vectors (const VulkanProgram *self);
void vulkan_program_run (VulkanJob *job,
                         const VulkanProgram *self,
                         const VulkanTiling *tiling,
                         gboolean has_vectors);
