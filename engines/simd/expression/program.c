/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the loop for each operation of an expression, once. */

#include "program.h"

#include <glib/gi18n-lib.h>

/* Beyond this a task is a single tile anyway. */
#define MAX_WORK ((guint) SIMD_TASK_WORK / 64)

/* clang-format off */
static G_DEFINE_QUARK (coheriq-simd-program, program)
    /* clang-format on */

    SimdOperationLoop program_find_operation (const SimdType *type, const char *name)
{
  const SimdOperation *operation = type->loops->tiles->operations;

  while (operation->name != NULL && !g_str_equal (operation->name, name))
    operation++;

  return operation->loop;
}

static void
program_free (Program *self)
{
  g_free (self->numbers);
  g_free (self->steps);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Program, program_free)

static gboolean
add_step (Program *self, const CoheriqKernelsNode *node, guint position, GError **error)
{
  Step *step = &self->steps[self->n_steps++];

  *step = (Step){ program_find_operation (&simd_types[node->dtype], node->operation), position,
                  node->slot };
  for (guint i = 0; i < G_N_ELEMENTS (step->arguments); i++)
    step->arguments[i] = node->arguments[i < node->n_arguments ? i : 0];

  if (step->loop == NULL)
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_UNSUPPORTED,
                 _ ("It lacks the operation “%s”"), node->operation);

  return step->loop != NULL;
}

/* Makes the last step do node number @position too, if there is a loop for the pair and nothing
 * else uses the value between them. */
static gboolean
extend_step (Program *self, const CoheriqKernelsNode *nodes, const guint *n_uses, guint position)
{
  const CoheriqKernelsNode *node = &nodes[position];
  Step *step = &self->steps[self->n_steps - 1];
  gboolean is_left = node->arguments[0] == step->node;
  gboolean is_right = node->arguments[1] == step->node;
  const char *second = node->operation;
  g_autofree char *name = NULL;
  SimdOperationLoop loop;

  if (step->is_pair || node->n_arguments != 2 || !(is_left || is_right) ||
      n_uses[step->node] != (guint) (is_left + is_right))
    return FALSE;

  if (is_left && is_right)
    second = g_str_equal (second, "multiply") ? "square" : "";
  else if (is_right && g_str_equal (second, "subtract"))
    second = "subtract_from";

  name = g_strconcat ("pair:", nodes[step->node].operation, "_", second, NULL);
  loop = program_find_operation (&simd_types[node->dtype], name);
  if (loop == NULL)
    return FALSE;

  *step = (Step){ loop, position, node->slot, { step->arguments[0], step->arguments[1] }, TRUE };
  step->arguments[2] = is_left && is_right ? step->arguments[0] : node->arguments[is_left];
  return TRUE;
}

static void
add_result (Program *self, const CoheriqKernelsNode *node)
{
  Result *result = &self->results[node->index];

  *(node->part == 0 ? &result->re : &result->im) = node->arguments[0];
  result->is_complex |= node->part == 1;
  result->type = &simd_types[node->dtype];
  self->n_results = MAX (self->n_results, node->index + 1);
}

static Program *
program_new (CoheriqKernelsExpression *expression, GError **error)
{
  g_autoptr (Program) self = g_new0 (Program, 1);
  const CoheriqKernelsNode *nodes =
      coheriq_kernels_expression_get_nodes (expression, &self->n_nodes);
  g_autofree guint *n_uses = g_new0 (guint, self->n_nodes);

  for (guint i = 0; i < self->n_nodes; i++)
    for (guint k = 0; k < nodes[i].n_arguments; k++)
      n_uses[nodes[i].arguments[k]]++;

  self->n_slots = coheriq_kernels_expression_get_n_slots (expression);
  self->numbers = g_new (Source, self->n_nodes);
  self->steps = g_new0 (Step, self->n_nodes);

  for (guint i = 0; i < self->n_nodes; i++)
    {
      const Source source = { i, nodes[i].index, nodes[i].part, &simd_types[nodes[i].dtype] };

      self->value_size = MAX (self->value_size, source.type->size);

      if (nodes[i].kind == COHERIQ_KERNELS_NODE_INPUT)
        self->loads[self->n_loads++] = source;
      else if (nodes[i].kind == COHERIQ_KERNELS_NODE_NUMBER)
        self->numbers[self->n_numbers++] = source;
      else if (nodes[i].kind == COHERIQ_KERNELS_NODE_OUTPUT)
        add_result (self, &nodes[i]);
      else if (self->n_steps > 0 && extend_step (self, nodes, n_uses, i))
        continue;
      else if (!add_step (self, &nodes[i], i, error))
        return NULL;
    }

  self->work = MIN (coheriq_kernels_expression_get_cost (expression) * self->value_size, MAX_WORK);
  return g_steal_pointer (&self);
}

/* The program lasts as long as @expression. It fails if the engine lacks an operation. */
const Program *
program_get (CoheriqKernelsExpression *expression, GError **error)
{
  Program *self = g_object_get_qdata ((GObject *) expression, program_quark ());

  if (G_LIKELY (self != NULL))
    return self;

  self = program_new (expression, error);
  if (self == NULL)
    return NULL;

  /* Another thread may have been quicker. */
  if (!g_object_replace_qdata (G_OBJECT (expression), program_quark (), NULL, self,
                               (GDestroyNotify) program_free, NULL))
    program_free (self);

  return g_object_get_qdata (G_OBJECT (expression), program_quark ());
}
