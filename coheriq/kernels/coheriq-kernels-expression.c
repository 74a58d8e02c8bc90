/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-kernels-expression-private.h"

/**
 * CoheriqKernelsExpression:
 *
 * What [vfunc@Domain.map] and [vfunc@Domain.reduce] compute for each element: an immutable list of
 * real operations with their types. A [class@Formula] makes them.
 *
 * The same expression comes back with each call of its formula, so an engine can keep what it
 * compiled on the object, with `g_object_replace_qdata()`. Engines in C read its nodes with the
 * functions of `coheriq-kernels-expression.h`.
 *
 * Since: 1.1
 */

G_DEFINE_FINAL_TYPE (CoheriqKernelsExpression, coheriq_kernels_expression, G_TYPE_OBJECT)

static void
coheriq_kernels_expression_finalize (GObject *object)
{
  g_array_unref (COHERIQ_KERNELS_EXPRESSION (object)->nodes);

  G_OBJECT_CLASS (coheriq_kernels_expression_parent_class)->finalize (object);
}

static void
coheriq_kernels_expression_class_init (CoheriqKernelsExpressionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_kernels_expression_finalize;
}

static void
coheriq_kernels_expression_init (CoheriqKernelsExpression *self)
{
  self->nodes = g_array_new (FALSE, FALSE, sizeof (CoheriqKernelsNode));
}

/**
 * coheriq_kernels_expression_get_cost:
 * @self: an expression
 *
 * Estimates the time that one element takes, for dividing the work. A load, a store and an addition
 * each count as 1.
 *
 * Returns: the cost
 *
 * Since: 1.1
 */
guint
coheriq_kernels_expression_get_cost (CoheriqKernelsExpression *self)
{
  g_return_val_if_fail (self != NULL, 0);

  return self->cost;
}

/* Returns the nodes, in an order in which they can be computed. */
const CoheriqKernelsNode *
coheriq_kernels_expression_get_nodes (CoheriqKernelsExpression *self, guint *n_nodes)
{
  g_return_val_if_fail (self != NULL, NULL);
  g_return_val_if_fail (n_nodes != NULL, NULL);

  *n_nodes = self->nodes->len;
  return (gconstpointer) self->nodes->data;
}

/* Returns how many values are alive at once. The slot of each node is below that. */
guint
coheriq_kernels_expression_get_n_slots (CoheriqKernelsExpression *self)
{
  g_return_val_if_fail (self != NULL, 0);

  return self->n_slots;
}
