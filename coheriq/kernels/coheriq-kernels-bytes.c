/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Copying an array's elements in and out whole. */

#include "config.h"

#include "coheriq-kernels-array-private.h"
#include "coheriq-kernels-error.h"

#include <glib/gi18n-lib.h>

/**
 * coheriq_kernels_array_get_bytes:
 * @self: an array
 * @error: return location for an error
 *
 * Copies all the elements out, for languages that cannot use a mapping.
 *
 * Returns: (transfer full): the elements, in the host's byte order
 *
 * Since: 1.0
 */
GBytes *
coheriq_kernels_array_get_bytes (CoheriqKernelsArray *self, GError **error)
{
  g_autoptr (CoheriqKernelsArray) copy = NULL;
  g_auto (CoheriqKernelsMapping) source = { 0 };
  guint8 *data;

  g_return_val_if_fail (COHERIQ_KERNELS_IS_ARRAY (self), NULL);

  copy = coheriq_kernels_host_array_new (shape_of (self), error);
  if (copy == NULL ||
      !coheriq_kernels_array_map_all (self, COHERIQ_KERNELS_ACCESS_READ, &source, error))
    return NULL;

  data = coheriq_kernels_array_get_private (copy)->host_data;
  memcpy (data, source.data, shape_n_bytes (shape_of (self)));

  return g_bytes_new_with_free_func (data, shape_n_bytes (shape_of (self)), g_object_unref,
                                     g_steal_pointer (&copy));
}

/**
 * coheriq_kernels_array_set_bytes:
 * @self: an array
 * @bytes: as many elements as the array has, in the host's byte order
 * @error: return location for an error
 *
 * Copies all the elements in, for languages that cannot use a mapping.
 *
 * Returns: whether they were copied
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_array_set_bytes (CoheriqKernelsArray *self, GBytes *bytes, GError **error)
{
  g_auto (CoheriqKernelsMapping) target = { 0 };
  gsize size;

  g_return_val_if_fail (COHERIQ_KERNELS_IS_ARRAY (self), FALSE);
  g_return_val_if_fail (bytes != NULL, FALSE);

  size = shape_n_bytes (shape_of (self));
  if (g_bytes_get_size (bytes) != size)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE,
                   _ ("The array holds %zu bytes, not %zu"), size, g_bytes_get_size (bytes));
      return FALSE;
    }

  if (!coheriq_kernels_array_map_all (self, COHERIQ_KERNELS_ACCESS_OVERWRITE, &target, error))
    return FALSE;

  if (size > 0)
    memmove (target.data, g_bytes_get_data (bytes, NULL), size);

  return TRUE;
}
