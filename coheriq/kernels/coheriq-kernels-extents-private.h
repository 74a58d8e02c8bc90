/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-kernels-array-private.h"

static inline guint
shape_rank (const CoheriqKernelsShape *shape)
{
  return G_LIKELY (shape->extents == NULL) ? shape->n_dims : shape->extents->rank;
}

static inline gsize
shape_length (const CoheriqKernelsShape *shape, guint axis)
{
  if (G_LIKELY (shape->extents == NULL))
    return axis == 0 ? shape->n_rows : shape->n_columns;

  return shape->extents->lengths[axis];
}

static inline void
extents_init (CoheriqKernelsExtents *self, const CoheriqKernelsShape *shape)
{
  self->rank = shape_rank (shape);
  for (guint i = 0; i < self->rank; i++)
    self->lengths[i] = shape_length (shape, i);
}

static inline gboolean
extents_describe (const CoheriqKernelsExtents *self, const CoheriqKernelsShape *shape)
{
  if (self->rank != shape_rank (shape))
    return FALSE;

  for (guint i = 0; i < self->rank; i++)
    if (self->lengths[i] != shape_length (shape, i))
      return FALSE;

  return TRUE;
}

gsize coheriq_kernels_extents_count (const CoheriqKernelsExtents *self, guint first, guint end);

gboolean coheriq_kernels_extents_broadcast (CoheriqKernelsExtents *self,
                                            const CoheriqKernelsExtents *other);

gboolean coheriq_kernels_extents_broadcast_all (CoheriqKernelsExtents *self,
                                                CoheriqKernelsArray *const *arrays,
                                                gsize n_arrays);

gsize coheriq_kernels_extents_reduce (CoheriqKernelsExtents *self, int axis, gboolean is_kept);

CoheriqKernelsShape coheriq_kernels_extents_to_shape (const CoheriqKernelsExtents *self,
                                                      CoheriqKernelsDtype dtype);

void coheriq_kernels_array_set_extents (CoheriqKernelsArray *self,
                                        const CoheriqKernelsExtents *extents);

gboolean coheriq_kernels_extents_init_from_caller (CoheriqKernelsExtents *self,
                                                   const gsize *lengths,
                                                   gsize rank,
                                                   GError **error);
