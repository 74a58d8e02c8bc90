/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An expression in a recording. Operations go by name, since their table changes with releases. */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-dtype-private.h"
#include "coheriq/kernels/coheriq-kernels-expression-private.h"
#include "coheriq/kernels/formula/operations.h"
#include "expression.h"

G_STATIC_ASSERT (sizeof (CoheriqKernelsDtype) == sizeof (guint32));

static GVariant *
new_numbers (gconstpointer items, gsize n_items)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_UINT32, items, n_items, sizeof (guint32));
}

/* Returns a floating STORED_EXPRESSION. */
GVariant *
expression_store (CoheriqKernelsExpression *self)
{
  GVariantBuilder nodes = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a(uusauuuu)");

  for (guint i = 0; i < self->nodes->len; i++)
    {
      const CoheriqKernelsNode *node = &g_array_index (self->nodes, CoheriqKernelsNode, i);

      g_variant_builder_add (&nodes, "(uus@auuuu)", node->kind, node->dtype,
                             node->operation != NULL ? node->operation : "",
                             new_numbers (node->arguments, node->n_arguments), node->index,
                             node->part, node->slot);
    }

  return g_variant_new ("(a(uusauuuu)@au@auu)", &nodes,
                        new_numbers (self->input_dtypes, self->n_inputs),
                        new_numbers (self->output_dtypes, self->n_outputs), self->n_numbers);
}

/* Copies an `au` that has at most @room items, each below @limit. */
static gboolean
get_numbers (GVariant *list, guint room, guint limit, gpointer items, guint *n_items)
{
  gsize n;
  const guint32 *numbers = g_variant_get_fixed_array (list, &n, sizeof *numbers);

  for (*n_items = 0; *n_items < MIN (n, room) && numbers[*n_items] < limit; (*n_items)++)
    ((guint32 *) items)[*n_items] = numbers[*n_items];

  return *n_items == n;
}

static gboolean
find_primitive (CoheriqKernelsNode *node, const char *name)
{
  for (OperationId id = 0; id < N_OPERATIONS; id++)
    if (g_str_equal (operations[id].name, name) && operations[id].apply != NULL)
      {
        node->operation = operations[id].name;
        NODE_OPERATION_ID (node) = id;
        return node->n_arguments == operations[id].arity;
      }

  return FALSE;
}

static gboolean
is_part_of (const CoheriqKernelsNode *node, const CoheriqKernelsDtype *dtypes, guint n_arrays)
{
  return node->index < n_arrays && node->dtype == dtype_real (dtypes[node->index]) &&
         node->part <= (guint) dtype_is_complex (dtypes[node->index]);
}

static gboolean
add_node (CoheriqKernelsExpression *self, GVariant *stored)
{
  g_autoptr (GVariant) arguments = NULL;
  CoheriqKernelsNode node = { 0 };
  const char *name;
  gboolean is_valid;

  g_variant_get (stored, "(uu&s@auuuu)", &node.kind, &node.dtype, &name, &arguments, &node.index,
                 &node.part, &node.slot);
  if (!get_numbers (arguments, G_N_ELEMENTS (node.arguments), self->nodes->len, node.arguments,
                    &node.n_arguments) ||
      node.dtype > COHERIQ_KERNELS_DTYPE_FLOAT64 || node.slot > self->nodes->len)
    return FALSE;

  if (node.kind == COHERIQ_KERNELS_NODE_INPUT)
    is_valid = is_part_of (&node, self->input_dtypes, self->n_inputs);
  else if (node.kind == COHERIQ_KERNELS_NODE_NUMBER)
    is_valid = node.index < self->n_numbers;
  else if (node.kind == COHERIQ_KERNELS_NODE_OPERATION)
    is_valid = find_primitive (&node, name);
  else
    is_valid = node.kind == COHERIQ_KERNELS_NODE_OUTPUT && node.n_arguments == 1 &&
               is_part_of (&node, self->output_dtypes, self->n_outputs);

  if (node.kind == COHERIQ_KERNELS_NODE_INPUT || node.kind == COHERIQ_KERNELS_NODE_OPERATION)
    self->n_slots = MAX (self->n_slots, node.slot + 1);
  self->cost += node.operation != NULL ? operations[NODE_OPERATION_ID (&node)].cost
                                       : node.kind != COHERIQ_KERNELS_NODE_NUMBER;
  g_array_append_val (self->nodes, node);

  return is_valid;
}

/* Returns NULL unless @stored is an expression that this release can run. */
CoheriqKernelsExpression *
expression_restore (GVariant *stored)
{
  g_autoptr (CoheriqKernelsExpression) self = g_object_new (COHERIQ_KERNELS_TYPE_EXPRESSION, NULL);
  const guint n_dtypes = COHERIQ_KERNELS_DTYPE_COMPLEX128 + 1;
  g_autoptr (GVariant) nodes = NULL;
  g_autoptr (GVariant) inputs = NULL;
  g_autoptr (GVariant) outputs = NULL;
  gboolean is_valid;

  g_variant_get (stored, "(@*@au@auu)", &nodes, &inputs, &outputs, &self->n_numbers);
  is_valid = get_numbers (inputs, COHERIQ_KERNELS_MAX_INPUTS, n_dtypes, self->input_dtypes,
                          &self->n_inputs) &&
             get_numbers (outputs, COHERIQ_KERNELS_MAX_OUTPUTS, n_dtypes, self->output_dtypes,
                          &self->n_outputs) &&
             self->n_outputs > 0;

  for (gsize i = 0; is_valid && i < g_variant_n_children (nodes); i++)
    {
      g_autoptr (GVariant) node = g_variant_get_child_value (nodes, i);

      is_valid = add_node (self, node);
    }

  return is_valid ? g_steal_pointer (&self) : NULL;
}

/* Tells whether negative inputs are likely to give NaNs, which would check nothing. */
gboolean
expression_needs_positive_inputs (CoheriqKernelsExpression *self)
{
  for (guint i = 0; i < self->nodes->len; i++)
    {
      const char *name = g_array_index (self->nodes, CoheriqKernelsNode, i).operation;

      if (name != NULL && (g_str_has_prefix (name, "log") || g_str_equal (name, "sqrt") ||
                           g_str_equal (name, "power")))
        return TRUE;
    }

  return FALSE;
}

/* Appends the operations that it uses, each once with its type: “exp.float32 add.float32”. */
void
expression_describe (CoheriqKernelsExpression *self, GString *text)
{
  guint8 seen[N_OPERATIONS][2] = { 0 };

  g_string_append_c (text, '<');
  for (guint i = 0; i < self->nodes->len; i++)
    {
      const CoheriqKernelsNode *node = &g_array_index (self->nodes, CoheriqKernelsNode, i);

      if (node->operation == NULL || seen[NODE_OPERATION_ID (node)][node->dtype])
        continue;

      seen[NODE_OPERATION_ID (node)][node->dtype] = TRUE;
      g_string_append_printf (text, "%s%s.%s", text->str[text->len - 1] == '<' ? "" : " ",
                              node->operation, coheriq_kernels_dtype_get_name (node->dtype));
    }
  g_string_append_c (text, '>');
}
