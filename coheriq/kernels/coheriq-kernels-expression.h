/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/kernels/coheriq-kernels-array.h>

G_BEGIN_DECLS

/**
 * COHERIQ_KERNELS_MAX_INPUTS:
 *
 * The most arrays that an [class@Expression] or a [class@Formula] reads.
 *
 * Since: 1.1
 */
#define COHERIQ_KERNELS_MAX_INPUTS 16

/**
 * COHERIQ_KERNELS_MAX_OUTPUTS:
 *
 * The most results that an [class@Expression] or a [class@Formula] gives.
 *
 * Since: 1.1
 */
#define COHERIQ_KERNELS_MAX_OUTPUTS 8

/**
 * COHERIQ_KERNELS_ALL_AXES:
 *
 * In place of an axis, reduces all the elements to one.
 *
 * Since: 1.1
 */
#define COHERIQ_KERNELS_ALL_AXES (-1)

/**
 * CoheriqKernelsReduction:
 * @COHERIQ_KERNELS_REDUCTION_SUM: their sum
 * @COHERIQ_KERNELS_REDUCTION_MAX: the largest, or NaN if there is one
 * @COHERIQ_KERNELS_REDUCTION_MIN: the smallest, or NaN if there is one
 *
 * What [vfunc@Domain.reduce] makes of many values.
 *
 * Since: 1.1
 */
typedef enum
{
  COHERIQ_KERNELS_REDUCTION_SUM,
  COHERIQ_KERNELS_REDUCTION_MAX,
  COHERIQ_KERNELS_REDUCTION_MIN,
} CoheriqKernelsReduction;

#define COHERIQ_KERNELS_TYPE_EXPRESSION (coheriq_kernels_expression_get_type ())

COHERIQ_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (
    CoheriqKernelsExpression, coheriq_kernels_expression, COHERIQ_KERNELS, EXPRESSION, GObject)

COHERIQ_AVAILABLE_IN_1_1
guint coheriq_kernels_expression_get_cost (CoheriqKernelsExpression *self);

#ifndef __GI_SCANNER__

typedef enum
{
  /* Loads part `part` of the element of input number `index`. */
  COHERIQ_KERNELS_NODE_INPUT,
  /* Stands for number `index` of the call, which is the same for all elements, and already rounded
   * to `dtype`. It has no slot. */
  COHERIQ_KERNELS_NODE_NUMBER,
  /* Applies `operation` to the arguments, which have the node's `dtype`. Only those of `cast` have
   * the other one. A truth value is 0 or 1. */
  COHERIQ_KERNELS_NODE_OPERATION,
  /* Stores its argument as part `part` of the element of output number `index`. These nodes come
   * last, since an output may be an input. It has no slot. */
  COHERIQ_KERNELS_NODE_OUTPUT,
} CoheriqKernelsNodeKind;

/* One step of an expression. Every value is real: the part of a complex element is 0 or 1, and that
 * of a real one 0. */
typedef struct
{
  CoheriqKernelsNodeKind kind;
  /* Float32 or float64. */
  CoheriqKernelsDtype dtype;
  /* The name of a primitive operation, such as "exp". An engine that lacks it hands the call on. */
  const char *operation;
  /* The positions of earlier nodes. */
  guint n_arguments;
  guint arguments[3];
  guint index;
  guint part;
  /* Where the value can be kept until its last use. It is never the slot of an argument. */
  guint slot;

  /*< private >*/
  guint padding[3];
} CoheriqKernelsNode;

COHERIQ_AVAILABLE_IN_1_1
const CoheriqKernelsNode *coheriq_kernels_expression_get_nodes (CoheriqKernelsExpression *self,
                                                                guint *n_nodes);

COHERIQ_AVAILABLE_IN_1_1
guint coheriq_kernels_expression_get_n_slots (CoheriqKernelsExpression *self);

/* The loops of one call of `map` or `reduce`, outermost first. Broadcasting is worked out, and
 * neighbouring dimensions are merged wherever every input allows it, so most calls have one loop.
 * The outputs are dense in the order of the loops, less the reduced one. */
typedef struct
{
  /* At least 1. */
  guint n_loops;
  /* The loop that is reduced, or COHERIQ_KERNELS_ALL_AXES. */
  int axis;
  gsize lengths[COHERIQ_KERNELS_MAX_RANK];
  /* For each input, in elements. That of the innermost loop is 0 or 1. */
  gsize strides[COHERIQ_KERNELS_MAX_INPUTS][COHERIQ_KERNELS_MAX_RANK];
} CoheriqKernelsLoops;

COHERIQ_AVAILABLE_IN_1_1
void coheriq_kernels_loops_init (CoheriqKernelsLoops *self,
                                 CoheriqKernelsArray *const *inputs,
                                 gsize n_inputs,
                                 CoheriqKernelsArray *output,
                                 int axis);

#endif

G_END_DECLS
