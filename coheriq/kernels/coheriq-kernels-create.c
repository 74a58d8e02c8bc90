/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The construction of arrays, which is dispatched like any other candidate. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

#include <glib/gi18n-lib.h>

/**
 * coheriq_kernels_domain_create_array: (virtual create_array)
 * @self: a lineage entry
 * @dtype: the element type
 * @n_dims: 1 or 2
 * @n_rows: the number of rows
 * @n_columns: the number of columns, 1 for a 1-D array
 * @array: (out) (transfer full): return location for the array
 * @error: return location for an error
 *
 * Runs [ctor@Array.new] with the lineage from @self on. The array may be empty.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_create_array (CoheriqKernelsDomain *self,
                                     CoheriqKernelsDtype dtype,
                                     guint n_dims,
                                     gsize n_rows,
                                     gsize n_columns,
                                     CoheriqKernelsArray **array,
                                     GError **error)
{
  const CoheriqKernelsShape shape = { dtype, n_dims, n_rows, n_columns };

  g_return_val_if_fail (array != NULL, FALSE);

  *array = NULL;
  if (!coheriq_kernels_shape_check (&shape, error) ||
      !WALK (self, create_array, error, dtype, n_dims, n_rows, n_columns, array, WALK_ERROR))
    return FALSE;

  /* Kernels trust an array's shape with memory. */
  if (*array == NULL || shape_of (*array)->dtype != dtype ||
      !shape_has_extent_of (shape_of (*array), &shape))
    {
      g_clear_object (array);
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE,
                   _ ("An engine did not make the array that it was asked for"));
      return FALSE;
    }

  return TRUE;
}

/**
 * coheriq_kernels_array_new:
 * @dtype: the element type
 * @n_dims: 1 or 2
 * @n_rows: the number of rows
 * @n_columns: the number of columns, 1 for a 1-D array
 * @error: return location for an error
 *
 * Makes an array of the active engine’s kind. Its elements are undefined until they are written.
 *
 * Returns: (transfer full): the array
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_array_new (
    CoheriqKernelsDtype dtype, guint n_dims, gsize n_rows, gsize n_columns, GError **error)
{
  CoheriqKernelsDomain *head = coheriq_kernels_use ("Array", error);
  CoheriqKernelsArray *array;

  if (head == NULL ||
      !coheriq_kernels_domain_create_array (head, dtype, n_dims, n_rows, n_columns, &array, error))
    return NULL;

  return array;
}

/**
 * coheriq_kernels_array_new_1d:
 * @dtype: the element type
 * @length: the number of elements
 * @error: return location for an error
 *
 * Makes a vector with [ctor@Array.new].
 *
 * Returns: (transfer full): the array
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_array_new_1d (CoheriqKernelsDtype dtype, gsize length, GError **error)
{
  return coheriq_kernels_array_new (dtype, 1, length, 1, error);
}

/**
 * coheriq_kernels_array_new_2d:
 * @dtype: the element type
 * @n_rows: the number of rows
 * @n_columns: the number of columns
 * @error: return location for an error
 *
 * Makes a matrix with [ctor@Array.new].
 *
 * Returns: (transfer full): the array
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_array_new_2d (CoheriqKernelsDtype dtype,
                              gsize n_rows,
                              gsize n_columns,
                              GError **error)
{
  return coheriq_kernels_array_new (dtype, 2, n_rows, n_columns, error);
}

CoheriqKernelsArray *
coheriq_kernels_array_create (CoheriqKernelsDomain *head,
                              const CoheriqKernelsShape *shape,
                              GError **error)
{
  CoheriqKernelsArray *array;

  if (!coheriq_kernels_domain_create_array (head, shape->dtype, shape->n_dims, shape->n_rows,
                                            shape->n_columns, &array, error))
    return NULL;

  if (G_UNLIKELY (shape->extents != NULL))
    coheriq_kernels_array_set_extents (array, shape->extents);

  return array;
}

/**
 * coheriq_kernels_array_new_nd:
 * @dtype: the element type
 * @lengths: (array length=rank): the length of each dimension
 * @rank: how many there are, up to [const@MAX_RANK]
 * @error: return location for an error
 *
 * Makes an array of any rank with [ctor@Array.new].
 *
 * Returns: (transfer full): the array
 *
 * Since: 1.1
 */
CoheriqKernelsArray *
coheriq_kernels_array_new_nd (CoheriqKernelsDtype dtype,
                              const gsize *lengths,
                              gsize rank,
                              GError **error)
{
  CoheriqKernelsExtents extents;
  CoheriqKernelsShape shape;
  CoheriqKernelsDomain *head;

  g_return_val_if_fail (lengths != NULL || rank == 0, NULL);

  if (!coheriq_kernels_extents_init_from_caller (&extents, lengths, rank, error))
    return NULL;

  shape = coheriq_kernels_extents_to_shape (&extents, dtype);
  head = coheriq_kernels_use ("Array", error);

  return head != NULL ? coheriq_kernels_array_create (head, &shape, error) : NULL;
}
