/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shapes of any rank. An engine stores an array as rows and columns alone; where that does not say
 * all, the array also has extents, which only the kernels of release 1.1 read. */

#include "config.h"

#include "coheriq-kernels-error.h"
#include "coheriq-kernels-extents-private.h"

#include <glib/gi18n-lib.h>

/* Multiplies the lengths from @first to before @end. A product that overflows is G_MAXSIZE, which
 * is past the limit on any array. */
gsize
coheriq_kernels_extents_count (const CoheriqKernelsExtents *self, guint first, guint end)
{
  gsize count = 1;

  for (guint i = first; i < end; i++)
    if (!g_size_checked_mul (&count, count, self->lengths[i]))
      count = G_MAXSIZE;

  return count;
}

/* Widens @self to hold @other too, by NumPy's rules. Returns FALSE if they do not fit. */
gboolean
coheriq_kernels_extents_broadcast (CoheriqKernelsExtents *self, const CoheriqKernelsExtents *other)
{
  guint rank = MAX (self->rank, other->rank);

  /* Shapes are aligned at their last dimensions. */
  for (guint i = 1; i <= rank; i++)
    {
      gsize ours = i <= self->rank ? self->lengths[self->rank - i] : 1;
      gsize theirs = i <= other->rank ? other->lengths[other->rank - i] : 1;

      if (ours != theirs && ours != 1 && theirs != 1)
        return FALSE;
      self->lengths[rank - i] = ours == 1 ? theirs : ours;
    }

  self->rank = rank;
  return TRUE;
}

gboolean
coheriq_kernels_extents_broadcast_all (CoheriqKernelsExtents *self,
                                       CoheriqKernelsArray *const *arrays,
                                       gsize n_arrays)
{
  for (gsize i = 0; i < n_arrays; i++)
    {
      CoheriqKernelsExtents other;

      extents_init (&other, shape_of (arrays[i]));
      if (!coheriq_kernels_extents_broadcast (self, &other))
        return FALSE;
    }

  return TRUE;
}

/* Drops dimension @axis, or all of them if that is negative. If @is_kept they get the length 1
 * instead. Returns how many elements that makes one of. */
gsize
coheriq_kernels_extents_reduce (CoheriqKernelsExtents *self, int axis, gboolean is_kept)
{
  gsize count =
      axis < 0 ? coheriq_kernels_extents_count (self, 0, self->rank) : self->lengths[axis];
  guint rank = 0;

  for (guint i = 0; i < self->rank; i++)
    if (axis >= 0 && (int) i != axis)
      self->lengths[rank++] = self->lengths[i];
    else if (is_kept)
      self->lengths[rank++] = 1;

  self->rank = rank;
  return count;
}

/* The shape may point to @self. */
CoheriqKernelsShape
coheriq_kernels_extents_to_shape (const CoheriqKernelsExtents *self, CoheriqKernelsDtype dtype)
{
  return (CoheriqKernelsShape){
    .dtype = dtype,
    .n_dims = self->rank < 2 ? 1 : 2,
    .n_rows = self->rank > 0 ? self->lengths[0] : 1,
    .n_columns = coheriq_kernels_extents_count (self, 1, self->rank),
    .extents = self->rank == 1 || self->rank == 2 ? NULL : self,
  };
}

gboolean
coheriq_kernels_extents_init_from_caller (CoheriqKernelsExtents *self,
                                          const gsize *lengths,
                                          gsize rank,
                                          GError **error)
{
  if (rank > COHERIQ_KERNELS_MAX_RANK)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE,
                   _ ("An array has at most %d dimensions, not %zu"), COHERIQ_KERNELS_MAX_RANK,
                   rank);
      return FALSE;
    }

  self->rank = (guint) rank;
  for (gsize i = 0; i < rank; i++)
    self->lengths[i] = lengths[i];

  return TRUE;
}

/* @extents is NULL for an array of one or two dimensions. */
void
coheriq_kernels_array_set_extents (CoheriqKernelsArray *self, const CoheriqKernelsExtents *extents)
{
  CoheriqKernelsShape *shape = &coheriq_kernels_array_get_private (self)->shape;

  g_free ((gpointer) shape->extents);
  shape->extents = g_memdup2 (extents, sizeof *extents);
}

/**
 * coheriq_kernels_array_get_rank:
 * @self: an array
 *
 * Gets the true number of dimensions. An array of rank 0 is one number, stored as one row. Past
 * rank 2, the first dimension is the array's rows, and the others together are its columns.
 *
 * Returns: from 0 to [const@MAX_RANK]
 *
 * Since: 1.1
 */
guint
coheriq_kernels_array_get_rank (CoheriqKernelsArray *self)
{
  g_return_val_if_fail (self != NULL, 0);

  return shape_rank (shape_of (self));
}

/**
 * coheriq_kernels_array_get_length:
 * @self: an array
 * @axis: a dimension, below the array's rank
 *
 * Gets the length of one dimension.
 *
 * Returns: the length
 *
 * Since: 1.1
 */
gsize
coheriq_kernels_array_get_length (CoheriqKernelsArray *self, guint axis)
{
  g_return_val_if_fail (self != NULL, 0);
  g_return_val_if_fail (axis < shape_rank (shape_of (self)), 0);

  return shape_length (shape_of (self), axis);
}

/**
 * coheriq_kernels_array_set_lengths:
 * @self: an array that no other thread is using
 * @lengths: (array length=rank): the length of each dimension
 * @rank: how many there are
 * @error: return location for an error
 *
 * Divides an array's columns into dimensions. That gives a higher rank to an array that was made
 * with rows and columns, such as a borrowed one. The rows and the number of columns stay as they
 * are.
 *
 * Returns: whether the lengths fit the array
 *
 * Since: 1.1
 */
gboolean
coheriq_kernels_array_set_lengths (CoheriqKernelsArray *self,
                                   const gsize *lengths,
                                   gsize rank,
                                   GError **error)
{
  CoheriqKernelsExtents extents;
  CoheriqKernelsShape shape;

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (lengths != NULL || rank == 0, FALSE);

  if (!coheriq_kernels_extents_init_from_caller (&extents, lengths, rank, error))
    return FALSE;

  shape = coheriq_kernels_extents_to_shape (&extents, shape_of (self)->dtype);
  if (!shape_has_extent_of (&shape, shape_of (self)))
    {
      g_autofree char *old = coheriq_kernels_shape_to_string (shape_of (self));
      g_autofree char *wanted = coheriq_kernels_shape_to_string (&shape);

      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE,
                   _ ("An array of %s cannot become %s, which has other rows or columns"), old,
                   wanted);
      return FALSE;
    }

  coheriq_kernels_array_set_extents (self, shape.extents);
  return TRUE;
}
