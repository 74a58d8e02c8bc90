/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cuts the steps that some outputs need out of a graph, as an expression for engines. */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-dtype-private.h"
#include "coheriq/kernels/coheriq-kernels-expression-private.h"
#include "pass.h"

#define NO_NODE G_MAXUINT

typedef struct
{
  const Graph *graph;
  Sources sources;
  CoheriqKernelsExpression *expression;
  GArray *numbers;
  /* The node of each step, or NO_NODE. */
  guint *nodes;
} Cutter;

static guint
count_arguments (const Step *step)
{
  return step->kind == STEP_OPERATION && !step->is_scalar ? operations[step->which].arity : 0;
}

/* Adds the node of a step whose arguments have theirs. */
static void
add_node (Cutter *self, guint position)
{
  const Step *step = graph_get_step (self->graph, position);
  CoheriqKernelsNode node = {
    .dtype = step->is_double ? COHERIQ_KERNELS_DTYPE_FLOAT64 : COHERIQ_KERNELS_DTYPE_FLOAT32,
    .n_arguments = count_arguments (step),
  };

  if (step->is_scalar)
    {
      node.kind = COHERIQ_KERNELS_NODE_NUMBER;
      node.index = self->numbers->len;
      g_array_append_val (self->numbers, position);
    }
  else if (step->kind == STEP_SOURCE)
    {
      node.kind = COHERIQ_KERNELS_NODE_INPUT;
      node.index = (guint) __builtin_popcount (self->sources & ((1U << step->which) - 1));
      node.part = step->part;
      self->expression->cost++;
    }
  else
    {
      node.kind = COHERIQ_KERNELS_NODE_OPERATION;
      node.operation = operations[step->which].name;
      NODE_OPERATION_ID (&node) = step->which;
      self->expression->cost += operations[step->which].cost;
    }

  for (guint i = 0; i < node.n_arguments; i++)
    node.arguments[i] = self->nodes[step->arguments[i]];

  self->nodes[position] = self->expression->nodes->len;
  g_array_append_val (self->expression->nodes, node);
}

/* Adds the nodes that @root needs, depth first, which keeps few values alive at once. The path is
 * kept on the heap, since it may be as long as the graph. */
static void
add_tree (Cutter *self, guint root)
{
  g_autofree guint *path = g_new (guint, self->graph->steps->len);
  guint length = self->nodes[root] == NO_NODE ? 1 : 0;

  path[0] = root;

  while (length > 0)
    {
      const Step *step = graph_get_step (self->graph, path[length - 1]);
      guint i = 0;

      while (i < count_arguments (step) && self->nodes[step->arguments[i]] != NO_NODE)
        i++;

      if (i < count_arguments (step))
        path[length++] = step->arguments[i];
      else
        add_node (self, path[--length]);
    }
}

static void
add_outputs (Cutter *self, const Parts *outputs, guint n_outputs)
{
  for (guint i = 0; i < n_outputs; i++)
    for (guint part = 0; part < (dtype_is_complex (outputs[i].dtype) ? 2U : 1U); part++)
      add_tree (self, outputs[i].parts[part]);

  for (guint i = 0; i < n_outputs; i++)
    for (guint part = 0; part < (dtype_is_complex (outputs[i].dtype) ? 2U : 1U); part++)
      {
        CoheriqKernelsNode node = {
          .kind = COHERIQ_KERNELS_NODE_OUTPUT,
          .dtype = dtype_real (outputs[i].dtype),
          .n_arguments = 1,
          .arguments = { self->nodes[outputs[i].parts[part]] },
          .index = i,
          .part = part,
        };

        g_array_append_val (self->expression->nodes, node);
        self->expression->output_dtypes[i] = outputs[i].dtype;
        self->expression->cost++;
      }
}

/* Gives each value the first slot whose earlier value has had its last use. */
static void
assign_slots (CoheriqKernelsExpression *expression)
{
  CoheriqKernelsNode *nodes = (gpointer) expression->nodes->data;
  guint n_nodes = expression->nodes->len;
  g_autofree guint *last_use = g_new0 (guint, n_nodes);
  g_autofree guint *busy_until = g_new0 (guint, n_nodes);

  for (guint i = 0; i < n_nodes; i++)
    for (guint j = 0; j < nodes[i].n_arguments; j++)
      last_use[nodes[i].arguments[j]] = i;

  for (guint i = 0; i < n_nodes; i++)
    if (nodes[i].kind == COHERIQ_KERNELS_NODE_INPUT ||
        nodes[i].kind == COHERIQ_KERNELS_NODE_OPERATION)
      {
        while (nodes[i].slot < expression->n_slots && busy_until[nodes[i].slot] >= i)
          nodes[i].slot++;

        busy_until[nodes[i].slot] = last_use[i];
        expression->n_slots = MAX (expression->n_slots, nodes[i].slot + 1);
      }
}

/* @sources are those that give the outputs their shape, which is more than the steps may read. At
 * most COHERIQ_KERNELS_MAX_INPUTS of them are set, and no part of an output is NO_PART. */
void
pass_init (Pass *self,
           const Graph *graph,
           Sources sources,
           const CoheriqKernelsDtype *source_dtypes,
           const Parts *outputs,
           guint n_outputs)
{
  CoheriqKernelsExpression *expression = g_object_new (COHERIQ_KERNELS_TYPE_EXPRESSION, NULL);
  g_autofree guint *nodes = g_new (guint, graph->steps->len);
  Cutter cutter = { graph, sources, expression, g_array_new (FALSE, FALSE, sizeof (guint)), nodes };

  for (guint i = 0; i < graph->steps->len; i++)
    nodes[i] = NO_NODE;

  for (guint source = 0; source < MAX_SOURCES; source++)
    if (sources >> source & 1)
      {
        self->inputs[expression->n_inputs] = (guint8) source;
        expression->input_dtypes[expression->n_inputs++] = source_dtypes[source];
      }

  add_outputs (&cutter, outputs, n_outputs);
  assign_slots (expression);

  expression->n_outputs = n_outputs;
  expression->n_numbers = cutter.numbers->len;
  self->expression = expression;
  self->numbers = (gpointer) g_array_free (cutter.numbers, FALSE);
}

void
pass_clear (Pass *self)
{
  g_clear_object (&self->expression);
  g_clear_pointer (&self->numbers, g_free);
}
