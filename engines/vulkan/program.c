/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One dispatch of expression.comp: the calls that an expression becomes, and the words that they
 * read. The calls depend only on the expression, on the number of loops, and on which inputs move
 * along the innermost one. Lengths, strides and numbers are words, so they change at no cost. */

#include "program.h"

/* The flags of the shader, and those of an access. */
enum
{
  HAS_VECTORS = 1 << 0,
  IS_UNROLLED = 1 << 1,
  RESULT_IS_COMPLEX = 1 << 2,
  RESULT_IS_DOUBLE = 1 << 3,
};

enum
{
  ACCESS_IS_COMPLEX = 1 << 1,
  ACCESS_MOVES = 1 << 2,
  ACCESS_WORD_SHIFT = 3,
};

/* The words before the lengths, and the most that come before the numbers. */
#define N_FIRST_WORDS 4
#define MAX_FIXED_WORDS (N_FIRST_WORDS + (VULKAN_MAX_OPERANDS + 1) * COHERIQ_KERNELS_MAX_RANK)

typedef struct
{
  const VulkanProgram *program;
  VulkanDispatch *dispatch;
  guint n_spans;
  guint32 *words;
  guint32 n_words;
  guint32 output_accesses[COHERIQ_KERNELS_MAX_OUTPUTS];
  guint32 input_accesses[COHERIQ_KERNELS_MAX_INPUTS];
  guint16 input_bindings[COHERIQ_KERNELS_MAX_INPUTS];
} Encoder;

/* The product of those of @lengths whose loops are reduced, or of the others. */
gsize
vulkan_program_count (const VulkanProgram *self, const gsize *lengths, gboolean of_reduced)
{
  gsize count = 1;

  for (guint loop = 0; loop < self->loops.n_loops; loop++)
    if (vulkan_program_reduces (self, loop) == of_reduced)
      count *= lengths[loop];

  return count;
}

/* The elements from the first that loops of @lengths read of an input, to the last. */
gsize
vulkan_program_measure_input (const VulkanProgram *self, const gsize *lengths, guint index)
{
  gsize extent = 1;

  for (guint loop = 0; loop < self->loops.n_loops; loop++)
    extent += (lengths[loop] - 1) * self->loops.strides[index][loop];

  return extent;
}

/* Whether each run of the innermost loop starts on a vector of four elements. */
gboolean
vulkan_program_has_vectors (const VulkanProgram *self)
{
  return self->loops.n_loops == 1 || self->loops.lengths[self->loops.n_loops - 1] % 4 == 0;
}

static gboolean
is_complex (CoheriqKernelsDtype dtype)
{
  return coheriq_kernels_dtype_get_real (dtype) != dtype;
}

/* Gives the next binding to @n elements, and returns their access. */
static guint32
bind (Encoder *self, const VulkanPlace *place, gsize n)
{
  const gsize size = coheriq_kernels_dtype_get_size (place->dtype);
  const gsize end = vulkan_round_up (place->first + n, 4);
  const guint32 access = self->n_words << ACCESS_WORD_SHIFT;

  self->dispatch->spans[self->n_spans++] =
      (VulkanSpan){ place->chunk, place->first * size, (end - place->first) * size };
  self->words[self->n_words++] = place->first % (VULKAN_ALIGNMENT / size);

  return access | (is_complex (place->dtype) ? ACCESS_IS_COMPLEX : 0);
}

static void
bind_arrays (Encoder *self, gsize n_results)
{
  const VulkanProgram *program = self->program;
  const CoheriqKernelsLoops *loops = &program->loops;

  for (guint i = 0; i < program->n_outputs; i++)
    self->output_accesses[i] = bind (self, &program->outputs[i], n_results);

  for (guint i = 0; i < program->n_inputs; i++)
    if (program->inputs[i].chunk != NULL)
      {
        self->input_bindings[i] = (guint16) self->n_spans;
        self->input_accesses[i] = bind (self, &program->inputs[i],
                                        vulkan_program_measure_input (program, loops->lengths, i)) |
                                  (loops->strides[i][loops->n_loops - 1] != 0 ? ACCESS_MOVES : 0);

        /* A stride past 32 bits belongs to a loop that has one turn here. */
        for (guint loop = 0; loop + 1 < loops->n_loops; loop++)
          self->words[self->n_words++] = (guint32) loops->strides[i][loop];
      }
}

static void
add_number (Encoder *self, double number, guint bits)
{
  const float single = (float) number;

  memcpy (&self->words[self->n_words], bits == 64 ? (gconstpointer) &number : &single, bits / 8);
  self->n_words += bits / 32;
}

/* Each node is the call of its own position. The outputs are last, and a complex one is one call.
 */
static VulkanCall
encode (Encoder *self, const CoheriqKernelsNode *node)
{
  const VulkanProgram *program = self->program;
  VulkanCall call = { .bits = node->dtype == COHERIQ_KERNELS_DTYPE_FLOAT64 ? 64 : 32 };

  switch (node->kind)
    {
    case COHERIQ_KERNELS_NODE_INPUT:
      call.function = "load";
      call.binding = self->input_bindings[node->index];
      call.literal = self->input_accesses[node->index] | node->part;
      break;

    case COHERIQ_KERNELS_NODE_NUMBER:
      call.function = "number";
      call.literal = self->n_words;
      add_number (self, program->numbers[node->index], call.bits);
      break;

    case COHERIQ_KERNELS_NODE_OPERATION:
      call.function = node->operation;
      call.n_values = G_N_ELEMENTS (call.values);
      for (guint i = 0; i < call.n_values; i++)
        call.values[i] = (guint16) node->arguments[MIN (i, node->n_arguments - 1)];
      break;

    case COHERIQ_KERNELS_NODE_OUTPUT:
    default:
      call.function = program->combination == VULKAN_COMBINATION_NONE ? "store" : "give";
      call.binding = program->combination == VULKAN_COMBINATION_NONE ? 1 + node->index : 0;
      call.literal = self->output_accesses[node->index];
      call.n_values = 2;
      call.values[0] = (guint16) node->arguments[0];
      call.values[1] =
          (guint16) node[is_complex (program->outputs[node->index].dtype)].arguments[0];
    }

  return call;
}

static void
set_constants (VulkanDispatch *dispatch, const VulkanProgram *program, guint32 flags)
{
  const CoheriqKernelsDtype dtype = program->outputs[0].dtype;

  dispatch->constants[0] = program->loops.n_loops;
  for (guint loop = 0; loop < program->loops.n_loops; loop++)
    dispatch->constants[1] |= (guint32) vulkan_program_reduces (program, loop) << loop;
  dispatch->constants[2] = program->combination;
  dispatch->constants[3] =
      flags | (is_complex (dtype) ? RESULT_IS_COMPLEX : 0) |
      (coheriq_kernels_dtype_get_real (dtype) == COHERIQ_KERNELS_DTYPE_FLOAT64 ? RESULT_IS_DOUBLE
                                                                               : 0);
}

/* The first binding is a table of the words that the push constants have no room for. Without any,
 * a word of the first output stands in for it. */
static void
dispatch_with_words (VulkanJob *job, VulkanDispatch *dispatch, const guint32 *words, gsize n_words)
{
  const gsize n_pushed = MIN (n_words, VULKAN_MAX_WORDS);
  VulkanSpan table = { NULL, 0, (n_words - n_pushed) * sizeof *words };

  memcpy (dispatch->words, words, n_pushed * sizeof *words);
  dispatch->spans[0] = dispatch->spans[1];
  dispatch->spans[0].size = sizeof *words;

  if (table.size > 0)
    {
      table.chunk = vulkan_job_take_scratch (job, VULKAN_HEAP_DEVICE, table.size);
      vulkan_job_fill (job, table.chunk, words + n_pushed, n_words - n_pushed);
      dispatch->spans[0] = table;
    }

  vulkan_job_dispatch (job, dispatch);
  vulkan_job_release_scratch (job, table.chunk);
}

/* Each array fits in a binding, and the loops have at most 2³¹ turns in all. A reduction writes a
 * row of results for each share. */
void
vulkan_program_run (VulkanJob *job,
                    const VulkanProgram *self,
                    const VulkanTiling *tiling,
                    gboolean has_vectors)
{
  const gsize n_kept = vulkan_program_count (self, self->loops.lengths, FALSE);
  const gsize n_terms = vulkan_program_count (self, self->loops.lengths, TRUE);
  const gsize per_turn = 4 * job->device->threads;
  const gsize work = self->cost + (self->n_inputs + self->n_outputs) * job->real_size;
  g_autofree guint32 *words = g_new (guint32, MAX_FIXED_WORDS + 2 * self->n_nodes);
  g_autofree VulkanCall *calls = g_new (VulkanCall, self->n_nodes);
  VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_EXPRESSION,
    .calls = calls,
    .n_more_written = self->n_outputs,
    .n_groups = self->combination == VULKAN_COMBINATION_NONE
                    ? vulkan_divide_up (n_kept, per_turn)
                    : tiling->n_shares * vulkan_divide_up (n_kept, tiling->strip),
    .group_work = per_turn * MAX (tiling->n_turns, 1) * work,
  };
  Encoder encoder = { self, &dispatch, 1, words, N_FIRST_WORDS };

  memcpy (words, (guint32[]){ n_kept, n_terms, tiling->log_across, tiling->n_turns },
          N_FIRST_WORDS * sizeof *words);
  for (guint loop = 0; loop < self->loops.n_loops; loop++)
    words[encoder.n_words++] = self->loops.lengths[loop];
  bind_arrays (&encoder, tiling->n_shares * n_kept);

  for (const CoheriqKernelsNode *node = self->nodes; node < self->nodes + self->n_nodes; node++)
    if (node->kind != COHERIQ_KERNELS_NODE_OUTPUT || node->part == 0)
      calls[dispatch.n_calls++] = encode (&encoder, node);

  set_constants (&dispatch, self,
                 (has_vectors ? HAS_VECTORS : 0) | (tiling->is_unrolled ? IS_UNROLLED : 0));
  dispatch_with_words (job, &dispatch, words, encoder.n_words);
}
