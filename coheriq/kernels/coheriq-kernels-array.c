/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-kernels-array-private.h"
#include "coheriq-kernels-error.h"

#include <glib/gi18n-lib.h>

/**
 * CoheriqKernelsArray:
 *
 * A row-major array, stored as rows and columns. The rows of a 1-D array are its elements. Its true
 * number of dimensions is its rank, which may be from 0 to 8: see [method@Array.get_rank].
 *
 * It is the domain's class candidate: the active engine decides what [ctor@Array.new] builds, and
 * so where the elements live. [method@Array.map] reaches them wherever that is, so every kernel
 * takes any engine's array.
 *
 * Since: 1.0
 */

/**
 * CoheriqKernelsArrayClass::map_rows:
 * @self: an array
 * @access: what the mapping is for
 * @first_row: the first row, which is in range
 * @n_rows: how many rows; they hold at least one element
 * @error: return location for an error, whose code must not be one that hands a call on
 *
 * Waits for queued work on the array, and makes rows accessible to the host. Several mappings may
 * be open at once, from several threads if they only read, and a new one leaves the contents of the
 * others as they are.
 *
 * Returns: (transfer none): the rows, aligned for their type
 */

/**
 * CoheriqKernelsArrayClass::unmap_rows:
 * @self: an array
 * @access: as given to [vfunc@Array.map_rows]
 * @first_row: likewise
 * @n_rows: likewise
 * @data: what that returned
 *
 * Ends a mapping. If what was written cannot be stored, the array is poisoned.
 */

/* 256 TiB, or what a pointer can span. */
#define MAX_BYTES ((gsize) MIN (G_GUINT64_CONSTANT (1) << 48, G_MAXSSIZE))

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (CoheriqKernelsArray, coheriq_kernels_array, G_TYPE_OBJECT)

int coheriq_kernels_array_private_offset;

static const char *
coheriq_kernels_array_real_get_location (CoheriqKernelsArray *self)
{
  return COHERIQ_KERNELS_HOST;
}

static void
coheriq_kernels_array_real_get_local_rows (CoheriqKernelsArray *self,
                                           gsize *first_row,
                                           gsize *n_rows)
{
  *first_row = 0;
  *n_rows = shape_of (self)->n_rows;
}

static void
coheriq_kernels_array_finalize (GObject *object)
{
  const CoheriqKernelsShape *shape = shape_of ((CoheriqKernelsArray *) object);

  if (G_UNLIKELY (shape->extents != NULL))
    g_free ((gpointer) shape->extents);

  G_OBJECT_CLASS (coheriq_kernels_array_parent_class)->finalize (object);
}

static void
coheriq_kernels_array_class_init (CoheriqKernelsArrayClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_kernels_array_finalize;
  coheriq_kernels_array_private_offset = g_type_class_get_instance_private_offset (klass);

  klass->get_location = coheriq_kernels_array_real_get_location;
  klass->get_local_rows = coheriq_kernels_array_real_get_local_rows;
}

static void
coheriq_kernels_array_init (CoheriqKernelsArray *self)
{
}

/* Returns text such as "3×4 float32". */
char *
coheriq_kernels_shape_to_string (const CoheriqKernelsShape *shape)
{
  const char *dtype = coheriq_kernels_dtype_get_name (shape->dtype);

  if (shape->extents != NULL)
    {
      GString *text = g_string_new (NULL);

      for (guint i = 0; i < shape->extents->rank; i++)
        g_string_append_printf (text, "%zu%s", shape->extents->lengths[i],
                                i + 1 < shape->extents->rank ? "×" : " ");

      return g_string_free (g_string_append (text, dtype), FALSE);
    }

  if (shape->n_dims == 1)
    return g_strdup_printf ("%zu %s", shape->n_rows, dtype);

  return g_strdup_printf ("%zu×%zu %s", shape->n_rows, shape->n_columns, dtype);
}

gboolean
coheriq_kernels_shape_check (const CoheriqKernelsShape *shape, GError **error)
{
  g_autofree char *text = NULL;
  gsize n_bytes;

  if (!dtype_is_valid (shape->dtype))
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_TYPE,
                   _ ("%d is not an element type"), (int) shape->dtype);
      return FALSE;
    }

  if (shape->n_dims != 2 && (shape->n_dims != 1 || shape->n_columns != 1))
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE,
                   _ ("An array has two dimensions, or one dimension and one column"));
      return FALSE;
    }

  /* Each extent counts on its own too, so that an empty array's rows have a size. */
  if (g_size_checked_mul (&n_bytes, MAX (shape->n_rows, 1), MAX (shape->n_columns, 1)) &&
      g_size_checked_mul (&n_bytes, n_bytes, dtype_size (shape->dtype)) && n_bytes <= MAX_BYTES)
    return TRUE;

  text = coheriq_kernels_shape_to_string (shape);
  g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY,
               _ ("An array of %s is larger than the limit of %zu bytes"), text, MAX_BYTES);
  return FALSE;
}

/**
 * coheriq_kernels_array_init_shape:
 * @self: a new instance of an engine's own subclass
 * @dtype: the element type
 * @n_dims: 1 or 2
 * @n_rows: the number of rows
 * @n_columns: the number of columns, 1 for a 1-D array
 *
 * Gives an array its shape, once, in [vfunc@Domain.create_array]. Properties would cost several
 * times as much as a small kernel.
 *
 * Since: 1.0
 */
void
coheriq_kernels_array_init_shape (CoheriqKernelsArray *self,
                                  CoheriqKernelsDtype dtype,
                                  guint n_dims,
                                  gsize n_rows,
                                  gsize n_columns)
{
  const CoheriqKernelsShape shape = { dtype, n_dims, n_rows, n_columns };

  g_return_if_fail (COHERIQ_KERNELS_IS_ARRAY (self));
  g_return_if_fail (shape_of (self)->n_dims == 0);
  g_return_if_fail (coheriq_kernels_shape_check (&shape, NULL));

  coheriq_kernels_array_get_private (self)->shape = shape;
}

/* Kernels call the getters often, so they check for NULL alone. */

/**
 * coheriq_kernels_array_get_dtype:
 * @self: an array
 *
 * Gets the type of the elements.
 *
 * Returns: the type
 *
 * Since: 1.0
 */
CoheriqKernelsDtype
coheriq_kernels_array_get_dtype (CoheriqKernelsArray *self)
{
  g_return_val_if_fail (self != NULL, COHERIQ_KERNELS_DTYPE_FLOAT32);

  return shape_of (self)->dtype;
}

/**
 * coheriq_kernels_array_get_n_dims:
 * @self: an array
 *
 * Gets the number of dimensions.
 *
 * Returns: 1 or 2
 *
 * Since: 1.0
 */
guint
coheriq_kernels_array_get_n_dims (CoheriqKernelsArray *self)
{
  g_return_val_if_fail (self != NULL, 0);

  return shape_of (self)->n_dims;
}

/**
 * coheriq_kernels_array_get_n_rows:
 * @self: an array
 *
 * Gets the number of rows, which for a 1-D array is its length.
 *
 * Returns: the number of rows
 *
 * Since: 1.0
 */
gsize
coheriq_kernels_array_get_n_rows (CoheriqKernelsArray *self)
{
  g_return_val_if_fail (self != NULL, 0);

  return shape_of (self)->n_rows;
}

/**
 * coheriq_kernels_array_get_n_columns:
 * @self: an array
 *
 * Gets the number of elements in a row, which for a 1-D array is 1.
 *
 * Returns: the number of columns
 *
 * Since: 1.0
 */
gsize
coheriq_kernels_array_get_n_columns (CoheriqKernelsArray *self)
{
  g_return_val_if_fail (self != NULL, 0);

  return shape_of (self)->n_columns;
}

/**
 * coheriq_kernels_array_get_n_elements:
 * @self: an array
 *
 * Gets the number of elements in the whole array.
 *
 * Returns: rows times columns
 *
 * Since: 1.0
 */
gsize
coheriq_kernels_array_get_n_elements (CoheriqKernelsArray *self)
{
  g_return_val_if_fail (self != NULL, 0);

  return shape_n_elements (shape_of (self));
}

/**
 * coheriq_kernels_array_is_writable:
 * @self: an array
 *
 * Tells whether the array can be written, as all can but those that borrow read-only memory.
 *
 * Returns: whether it is writable
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_array_is_writable (CoheriqKernelsArray *self)
{
  g_return_val_if_fail (self != NULL, FALSE);

  return !coheriq_kernels_array_get_private (self)->is_read_only;
}

/**
 * coheriq_kernels_array_get_location: (virtual get_location)
 * @self: an array
 *
 * Names where the contents are now: [const@HOST], or else the engine that holds them.
 *
 * Returns: the location
 *
 * Since: 1.0
 */
const char *
coheriq_kernels_array_get_location (CoheriqKernelsArray *self)
{
  g_return_val_if_fail (self != NULL, NULL);

  return COHERIQ_KERNELS_ARRAY_GET_CLASS (self)->get_location (self);
}

/**
 * coheriq_kernels_array_get_local_rows: (virtual get_local_rows)
 * @self: an array
 * @first_row: (out): return location for the first row that this process holds
 * @n_rows: (out): return location for how many it holds
 *
 * Tells which rows this process holds: all of them, unless the engine splits arrays over processes.
 * A program that fills and reads just these rows works under every engine.
 *
 * Since: 1.0
 */
void
coheriq_kernels_array_get_local_rows (CoheriqKernelsArray *self, gsize *first_row, gsize *n_rows)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (first_row != NULL && n_rows != NULL);

  COHERIQ_KERNELS_ARRAY_GET_CLASS (self)->get_local_rows (self, first_row, n_rows);
}

static gboolean
map_through_class (CoheriqKernelsMapping *mapping, GError **error)
{
  CoheriqKernelsArrayClass *klass = COHERIQ_KERNELS_ARRAY_GET_CLASS (mapping->array);
  g_autoptr (GError) cause = NULL;

  if (klass->map_rows != NULL)
    mapping->data = klass->map_rows (mapping->array, mapping->access, mapping->first_row,
                                     mapping->n_rows, &cause);

  if (mapping->data != NULL)
    return TRUE;

  if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED,
                 _ ("A %s could not be mapped, and gave no reason"),
                 G_OBJECT_TYPE_NAME (mapping->array));

  mapping->array = NULL;
  return FALSE;
}

/**
 * coheriq_kernels_array_map:
 * @self: an array
 * @access: what the mapping is for
 * @first_row: the first row to map
 * @n_rows: how many rows to map
 * @mapping: (out caller-allocates): the mapping to fill in
 * @error: return location for an error
 *
 * Waits for queued work on the array, and gives the host access to some of its rows until
 * [method@Mapping.clear]. The array must outlive the mapping.
 *
 * Returns: whether the rows were mapped
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_array_map (CoheriqKernelsArray *self,
                           CoheriqKernelsAccess access,
                           gsize first_row,
                           gsize n_rows,
                           CoheriqKernelsMapping *mapping,
                           GError **error)
{
  static max_align_t nothing;
  const CoheriqKernelsArrayPrivate *priv;

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (mapping != NULL, FALSE);

  priv = coheriq_kernels_array_get_private (self);
  *mapping = (CoheriqKernelsMapping){ .first_row = first_row, .n_rows = n_rows, .access = access };

  if (first_row > priv->shape.n_rows || n_rows > priv->shape.n_rows - first_row)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE,
                   _ ("Cannot map %zu rows from row %zu of an array that has %zu"), n_rows,
                   first_row, priv->shape.n_rows);
      return FALSE;
    }

  if (access != COHERIQ_KERNELS_ACCESS_READ && priv->is_read_only)
    {
      g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_READ_ONLY,
                   _ ("The array is read-only"));
      return FALSE;
    }

  if (n_rows == 0 || priv->shape.n_columns == 0)
    mapping->data = &nothing;
  else if (priv->host_data != NULL)
    mapping->data =
        priv->host_data + first_row * priv->shape.n_columns * dtype_size (priv->shape.dtype);
  else
    mapping->array = self;

  return mapping->array == NULL || map_through_class (mapping, error);
}

/**
 * coheriq_kernels_array_map_all:
 * @self: an array
 * @access: what the mapping is for
 * @mapping: (out caller-allocates): the mapping to fill in
 * @error: return location for an error
 *
 * Maps every row, as [method@Array.map] does some.
 *
 * Returns: whether the rows were mapped
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_array_map_all (CoheriqKernelsArray *self,
                               CoheriqKernelsAccess access,
                               CoheriqKernelsMapping *mapping,
                               GError **error)
{
  return coheriq_kernels_array_map (self, access, 0, coheriq_kernels_array_get_n_rows (self),
                                    mapping, error);
}

/**
 * coheriq_kernels_mapping_clear:
 * @mapping: a mapping, which may be all zeros, cleared already, or one that failed
 *
 * Ends a mapping. What was written through it is now the array's contents.
 *
 * Since: 1.0
 */
void
coheriq_kernels_mapping_clear (CoheriqKernelsMapping *mapping)
{
  CoheriqKernelsArray *array;

  g_return_if_fail (mapping != NULL);

  array = g_steal_pointer (&mapping->array);
  if (array != NULL && COHERIQ_KERNELS_ARRAY_GET_CLASS (array)->unmap_rows != NULL)
    COHERIQ_KERNELS_ARRAY_GET_CLASS (array)->unmap_rows (array, mapping->access, mapping->first_row,
                                                         mapping->n_rows, mapping->data);

  mapping->data = NULL;
}
