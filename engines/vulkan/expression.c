/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The two candidates that take an expression. */

#include "kernels.h"
#include "pass.h"

#include <glib/gi18n-lib.h>

/* @program has its loops, its numbers and its combination. */
static gboolean
run (VulkanProgram *program,
     CoheriqKernelsExpression *expression,
     CoheriqKernelsArray **inputs,
     CoheriqKernelsArray **outputs,
     GError **error)
{
  CoheriqKernelsDtype widest = COHERIQ_KERNELS_DTYPE_FLOAT32;
  guint read = 0, n_arrays;
  VulkanJob job;

  program->nodes = coheriq_kernels_expression_get_nodes (expression, &program->n_nodes);
  program->cost = coheriq_kernels_expression_get_cost (expression);
  for (guint i = 0; i < program->n_nodes; i++)
    {
      if (program->nodes[i].dtype == COHERIQ_KERNELS_DTYPE_FLOAT64)
        widest = COHERIQ_KERNELS_DTYPE_FLOAT64;
      if (program->nodes[i].kind == COHERIQ_KERNELS_NODE_INPUT)
        read |= 1U << program->nodes[i].index;
    }

  vulkan_job_begin_in (&job, widest);
  n_arrays = (guint) __builtin_popcount (read) + program->n_outputs;
  if (n_arrays >= job.device->n_bindings)
    vulkan_job_decline (&job, _ ("the device cannot bind %u arrays at once"), n_arrays);

  for (guint i = 0; i < program->n_inputs; i++)
    program->inputs[i] = (VulkanPlace){ vulkan_job_read (&job, read >> i & 1 ? inputs[i] : NULL),
                                        coheriq_kernels_array_get_dtype (inputs[i]) };
  for (guint i = 0; i < program->n_outputs; i++)
    program->outputs[i] = (VulkanPlace){ vulkan_job_write (&job, outputs[i]),
                                         coheriq_kernels_array_get_dtype (outputs[i]) };

  vulkan_pass_run (&job, program);

  return vulkan_job_end (&job, error);
}

static gboolean
vulkan_map (CoheriqKernelsDomain *self,
            CoheriqKernelsExpression *expression,
            CoheriqKernelsArray **inputs,
            gsize n_inputs,
            const double *numbers,
            gsize n_numbers,
            CoheriqKernelsArray **outputs,
            gsize n_outputs,
            GError **error)
{
  VulkanProgram program = { .numbers = numbers, .n_inputs = n_inputs, .n_outputs = n_outputs };

  coheriq_kernels_loops_init (&program.loops, inputs, n_inputs, outputs[0],
                              COHERIQ_KERNELS_ALL_AXES);

  return run (&program, expression, inputs, outputs, error);
}

static gboolean
vulkan_reduce (CoheriqKernelsDomain *self,
               CoheriqKernelsExpression *expression,
               CoheriqKernelsArray **inputs,
               gsize n_inputs,
               const double *numbers,
               gsize n_numbers,
               CoheriqKernelsReduction reduction,
               int axis,
               CoheriqKernelsArray *out,
               GError **error)
{
  VulkanProgram program = { .numbers = numbers,
                            .combination = VULKAN_COMBINATION_SUM + reduction,
                            .n_inputs = n_inputs,
                            .n_outputs = 1 };

  coheriq_kernels_loops_init (&program.loops, inputs, n_inputs, NULL, axis);

  return run (&program, expression, inputs, &out, error);
}

void
vulkan_expression_install (CoheriqKernelsDomainClass *klass)
{
  klass->map = vulkan_map;
  klass->reduce = vulkan_reduce;
}
