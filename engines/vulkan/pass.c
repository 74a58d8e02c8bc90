/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Running an expression over loops of any size. The loops are cut into blocks, each a dispatch
 * whose arrays fit in bindings. The workgroups of a reduction each take a share of the terms; where
 * there are several shares, their results go to scratch space and are reduced in turn. */

#include "pass.h"

#include "recipe.h"

#include <glib/gi18n-lib.h>

/* Shaders count in 32 bits. */
#define MAX_BLOCK ((gsize) 1 << 31)

/* A thread takes this many terms at most, which bounds the error. It loads four at once if that
 * does not make the shader long. */
#define MAX_TURNS 16
#define STEPS 4
#define MAX_UNROLLED_COST 32

/* The threads that lie side by side along rows of results. A later pass has fewer, and so more of
 * them on the terms of one result: it has little to read, and is better short. */
#define MAX_ACROSS 32
#define MAX_LATER_ACROSS 4

typedef struct
{
  VulkanJob *job;
  const VulkanProgram *program;
  gsize max_across;
  gsize block[COHERIQ_KERNELS_MAX_RANK]; /* the lengths of the largest one */
  gsize start[COHERIQ_KERNELS_MAX_RANK]; /* of the current one */
  VulkanTiling tiling;
  gsize n_shares; /* of all blocks together */
} Pass;

static void run (VulkanJob *job, const VulkanProgram *program, gsize max_across);

static gsize
round_up_to_power (gsize n)
{
  return (gsize) 1 << vulkan_log2 (2 * n - 1);
}

static void
choose_tiling (Pass *self)
{
  const VulkanProgram *program = self->program;
  const guint last = program->loops.n_loops - 1;
  const gsize threads = self->job->device->threads;
  const gsize n_terms = vulkan_program_count (program, self->block, TRUE);
  const gboolean is_along_terms = vulkan_program_reduces (program, last);
  const gsize n_lanes =
      round_up_to_power (vulkan_divide_up (n_terms, is_along_terms ? 4 * STEPS : STEPS));
  VulkanTiling *tiling = &self->tiling;
  gsize across = MIN (n_lanes, threads), per_turn;

  if (!is_along_terms)
    across =
        MAX (MIN (round_up_to_power (vulkan_divide_up (self->block[last], 4)), self->max_across),
             threads / n_lanes);

  per_turn = is_along_terms ? 4 * across : threads / across;
  tiling->log_across = vulkan_log2 (across);
  tiling->n_turns = MIN (vulkan_divide_up (n_terms, per_turn), MAX_TURNS);
  tiling->is_unrolled = tiling->n_turns > 2 && program->cost <= MAX_UNROLLED_COST &&
                        !self->job->device->prefers_small_tiles;
  if (tiling->is_unrolled)
    tiling->n_turns = vulkan_round_up (tiling->n_turns, STEPS);
  tiling->n_shares = vulkan_divide_up (n_terms, per_turn * tiling->n_turns);
  tiling->strip = is_along_terms ? threads / across : 4 * across;

  self->n_shares = tiling->n_shares;
  for (guint loop = 0; loop <= last; loop++)
    if (vulkan_program_reduces (program, loop))
      self->n_shares *= vulkan_divide_up (program->loops.lengths[loop], self->block[loop]);
}

/* There is room for a start that is not aligned, and for the last vector whole. */
static gboolean
fits (const Pass *self, const VulkanPlace *place, gsize n)
{
  return n <= (self->job->device->range - 2 * VULKAN_ALIGNMENT) /
                  coheriq_kernels_dtype_get_size (place->dtype);
}

static gboolean
inputs_fit (const Pass *self)
{
  const VulkanProgram *program = self->program;

  for (guint i = 0; i < program->n_inputs; i++)
    if (!fits (self, &program->inputs[i], vulkan_program_measure_input (program, self->block, i)))
      return FALSE;

  return vulkan_program_count (program, self->block, FALSE) <=
         MAX_BLOCK / vulkan_program_count (program, self->block, TRUE);
}

static gboolean
results_fit (const Pass *self)
{
  const gsize n = self->n_shares * vulkan_program_count (self->program, self->block, FALSE);

  for (guint i = 0; i < self->program->n_outputs; i++)
    if (!fits (self, &self->program->outputs[i], n))
      return FALSE;

  return TRUE;
}

/* Halves the outermost loop that can be, so a block's results stay next to each other. Vectors stay
 * whole. */
static gboolean
shrink_block (Pass *self, gboolean may_cut_terms)
{
  for (guint loop = 0; loop < self->program->loops.n_loops; loop++)
    {
      const gsize unit = loop + 1 == self->program->loops.n_loops ? 4 : 1;

      if (self->block[loop] > unit &&
          (may_cut_terms || !vulkan_program_reduces (self->program, loop)))
        {
          self->block[loop] = vulkan_round_up (vulkan_divide_up (self->block[loop], 2), unit);
          return TRUE;
        }
    }

  return FALSE;
}

static void
choose_block (Pass *self)
{
  memcpy (self->block, self->program->loops.lengths, sizeof self->block);
  while (!inputs_fit (self))
    shrink_block (self, TRUE);

  do
    {
      if (self->program->combination != VULKAN_COMBINATION_NONE)
        choose_tiling (self);
      if (results_fit (self))
        return;
    }
  while (shrink_block (self, FALSE));

  vulkan_job_decline (self->job,
                      _ ("the device cannot bind the %zu partial results of a reduction"),
                      self->n_shares);
}

/* Moves to the next block along the reduced loops, or along the others. After the last, it returns
 * FALSE and is back at the first. */
static gboolean
advance (Pass *self, gboolean along_reduced)
{
  for (guint loop = self->program->loops.n_loops; loop-- > 0;)
    if (vulkan_program_reduces (self->program, loop) == along_reduced)
      {
        self->start[loop] += self->block[loop];
        if (self->start[loop] < self->program->loops.lengths[loop])
          return TRUE;
        self->start[loop] = 0;
      }

  return FALSE;
}

/* Makes @part the current block of the program. */
static void
cut (const Pass *self, VulkanProgram *part)
{
  const CoheriqKernelsLoops *loops = &self->program->loops;
  gsize first_result = 0;

  *part = *self->program;
  for (guint loop = 0; loop < loops->n_loops; loop++)
    {
      part->loops.lengths[loop] = MIN (self->block[loop], loops->lengths[loop] - self->start[loop]);
      for (guint i = 0; i < part->n_inputs; i++)
        part->inputs[i].first += self->start[loop] * loops->strides[i][loop];
      if (!vulkan_program_reduces (part, loop))
        first_result = first_result * loops->lengths[loop] + self->start[loop];
    }

  for (guint i = 0; i < part->n_outputs; i++)
    part->outputs[i].first += first_result;
}

static void
reduce_shares (const Pass *self, VulkanPlace to, VulkanChunk *shares, gsize n_kept)
{
  VulkanRecipe recipe;

  vulkan_recipe_init (&recipe, self->job, n_kept > 1 ? self->n_shares : 1,
                      n_kept > 1 ? n_kept : self->n_shares);
  recipe.dtype = coheriq_kernels_dtype_get_real (to.dtype);
  recipe.program.combination = self->program->combination;
  recipe.program.loops.axis = 0;
  vulkan_recipe_store (&recipe,
                       vulkan_recipe_load (&recipe, (VulkanPlace){ shares, to.dtype }, FALSE), to);
  run (self->job, &recipe.program, MAX_LATER_ACROSS);
}

/* Runs the blocks that have the results of the current one, which is the first of them. */
static void
run_shares (Pass *self, VulkanProgram *part, gboolean has_vectors)
{
  const gsize n_kept = vulkan_program_count (part, part->loops.lengths, FALSE);
  const VulkanPlace to = part->outputs[0];
  VulkanPlace shares = { NULL, to.dtype };

  shares.chunk =
      vulkan_job_take_scratch (self->job, VULKAN_HEAP_DEVICE,
                               self->n_shares * n_kept * coheriq_kernels_dtype_get_size (to.dtype));

  do
    {
      cut (self, part);
      part->outputs[0] = shares;
      vulkan_program_run (self->job, part, &self->tiling, has_vectors);
      shares.first += self->tiling.n_shares * n_kept;
    }
  while (vulkan_job_is_well (self->job) && advance (self, TRUE));

  reduce_shares (self, to, shares.chunk, n_kept);
  vulkan_job_release_scratch (self->job, shares.chunk);
}

static void
run (VulkanJob *job, const VulkanProgram *program, gsize max_across)
{
  const gboolean has_vectors = vulkan_program_has_vectors (program);
  Pass self = { job, program, max_across, .tiling.n_shares = 1, .n_shares = 1 };
  VulkanProgram part;

  choose_block (&self);

  for (gboolean has_more = TRUE; has_more && vulkan_job_is_well (job);
       has_more = advance (&self, FALSE))
    {
      cut (&self, &part);
      if (self.n_shares > 1)
        run_shares (&self, &part, has_vectors);
      else
        vulkan_program_run (job, &part, &self.tiling, has_vectors);
    }
}

void
vulkan_pass_run (VulkanJob *job, const VulkanProgram *program)
{
  run (job, program, MAX_ACROSS);
}
