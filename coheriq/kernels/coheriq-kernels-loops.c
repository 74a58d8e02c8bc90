/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-kernels-expression.h"
#include "coheriq-kernels-extents-private.h"

/* Tells whether every input runs through loop @outer and the one after it as if they were one. */
static gboolean
can_merge (const CoheriqKernelsLoops *self, gsize n_inputs, guint outer)
{
  if (self->axis == (int) outer || self->axis == (int) outer + 1)
    return FALSE;

  for (gsize i = 0; i < n_inputs; i++)
    if (self->strides[i][outer] != self->strides[i][outer + 1] * self->lengths[outer + 1])
      return FALSE;

  return TRUE;
}

/* Returns the stride of an input along a dimension of the call, counted from the last as 1. */
static gsize
get_stride (const CoheriqKernelsShape *shape, guint from_end)
{
  guint rank = shape_rank (shape);
  gsize stride = 1;

  if (from_end > rank || shape_length (shape, rank - from_end) == 1)
    return 0;

  for (guint i = rank - from_end + 1; i < rank; i++)
    stride *= shape_length (shape, i);

  return stride;
}

/* Works out the loops of a call whose arguments have been checked. For `map`, @output is its first
 * output and @axis is COHERIQ_KERNELS_ALL_AXES. For `reduce`, @output is NULL. */
void
coheriq_kernels_loops_init (CoheriqKernelsLoops *self,
                            CoheriqKernelsArray *const *inputs,
                            gsize n_inputs,
                            CoheriqKernelsArray *output,
                            int axis)
{
  CoheriqKernelsExtents space = { 0 };

  g_return_if_fail (self != NULL);
  g_return_if_fail (n_inputs <= COHERIQ_KERNELS_MAX_INPUTS);

  if (output != NULL)
    extents_init (&space, shape_of (output));
  else
    coheriq_kernels_extents_broadcast_all (&space, inputs, n_inputs);

  self->n_loops = 0;
  self->axis = COHERIQ_KERNELS_ALL_AXES;

  for (guint dimension = 0; dimension < space.rank; dimension++)
    {
      guint last = self->n_loops;

      if ((int) dimension == axis)
        self->axis = (int) last;
      else if (space.lengths[dimension] == 1)
        continue;

      self->lengths[last] = space.lengths[dimension];
      for (gsize i = 0; i < n_inputs; i++)
        self->strides[i][last] = get_stride (shape_of (inputs[i]), space.rank - dimension);

      if (last == 0 || !can_merge (self, n_inputs, last - 1))
        {
          self->n_loops++;
          continue;
        }

      self->lengths[last - 1] *= self->lengths[last];
      for (gsize i = 0; i < n_inputs; i++)
        self->strides[i][last - 1] = self->strides[i][last];
    }

  if (self->n_loops > 0)
    return;

  self->lengths[self->n_loops++] = 1;
  for (gsize i = 0; i < n_inputs; i++)
    self->strides[i][0] = 0;
}
