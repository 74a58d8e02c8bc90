/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operand.h"

#include <glib/gi18n-lib.h>

#define GUARD_SIZE ((gsize) 256)

/* Sets the error of a wrong result, as opposed to one that a call gave. Returns FALSE. */
gboolean
set_miss (GError **error, const char *message)
{
  g_set_error_literal (error, COHERIQ_RESULT_ERROR, COHERIQ_RESULT_ERROR_WRONG, message);
  return FALSE;
}

gboolean
compare_bytes (const void *got, const void *wanted, gsize size, GError **error)
{
  return size == 0 || memcmp (got, wanted, size) == 0 ||
         set_miss (error, _ ("an array no longer holds what was put in it"));
}

/* Maps the rows that this process holds, which are the @n elements from @first on. */
gboolean
map_local_rows (Array *array,
                CoheriqKernelsAccess access,
                CoheriqKernelsMapping *mapping,
                gsize *first,
                gsize *n,
                GError **error)
{
  gsize first_row;
  gsize n_rows;

  coheriq_kernels_array_get_local_rows (array, &first_row, &n_rows);
  *first = first_row * coheriq_kernels_array_get_n_columns (array);
  *n = n_rows * coheriq_kernels_array_get_n_columns (array);

  return coheriq_kernels_array_map (array, access, first_row, n_rows, mapping, error);
}

gboolean
give_shape (Array *array, Shape shape, GError **error)
{
  gsize lengths[3];

  return shape_get_lengths (shape, lengths) < 3 ||
         coheriq_kernels_array_set_lengths (array, lengths, 3, error);
}

gboolean
operand_init (Operand *self, const Data *data, Place place, gboolean writable, GError **error)
{
  const Shape *shape = &data->shape;
  gsize offset = GUARD_SIZE;
  guint8 *block;

  /* NaNs surround an input, so that reading past it spoils the result. */
  *self = (Operand){ .n_bytes = data->n_bytes, .guard = writable ? 0xa5 : 0xff };

  if (place == PLACE_ENGINE)
    self->array = coheriq_kernels_array_new (data->dtype, shape->n_dims, shape->n_rows,
                                             shape->n_columns, error);
  else
    {
      if (place == PLACE_UNALIGNED)
        offset += is_single (data->dtype) ? sizeof (float) : sizeof (double);

      block = allocate_bytes (offset + self->n_bytes + GUARD_SIZE);
      self->elements = block + offset;
      memset (block, self->guard, offset);
      memset (self->elements + self->n_bytes, self->guard, GUARD_SIZE);
      self->array = coheriq_kernels_array_new_borrowed (data->dtype, shape->n_dims, shape->n_rows,
                                                        shape->n_columns, self->elements, writable,
                                                        g_aligned_free, block, error);
    }

  return self->array != NULL && give_shape (self->array, *shape, error) &&
         operand_fill (self, data, error);
}

/* Borrowed memory is written as its owner would, telling nobody. Data without elements stands for
 * NaNs, which show in an output if it is read or left unwritten. */
gboolean
operand_fill (Operand *self, const Data *data, GError **error)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gsize size = coheriq_kernels_dtype_get_size (data->dtype);
  gpointer target = self->elements;
  gsize first = 0;
  gsize n = data->n;

  if (target == NULL)
    {
      if (!map_local_rows (self->array, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, &first, &n,
                           error))
        return FALSE;
      target = mapping.data;
    }

  if (data->bytes != NULL)
    memcpy (target, data->bytes + first * size, n * size);
  else
    memset (target, 0xff, n * size);

  return TRUE;
}

/* Compares the rows that this process holds, bit for bit. */
gboolean
operand_holds (Operand *self, const Data *data, GError **error)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gsize size = coheriq_kernels_dtype_get_size (data->dtype);
  gsize first;
  gsize n;

  return map_local_rows (self->array, COHERIQ_KERNELS_ACCESS_READ, &mapping, &first, &n, error) &&
         compare_bytes (mapping.data, data->bytes + first * size, n * size, error);
}

gboolean
operand_check_guards (Operand *self, GError **error)
{
  guint8 guard[GUARD_SIZE];

  memset (guard, self->guard, sizeof guard);

  return self->elements == NULL ||
         (memcmp (self->elements - GUARD_SIZE, guard, GUARD_SIZE) == 0 &&
          memcmp (self->elements + self->n_bytes, guard, GUARD_SIZE) == 0) ||
         set_miss (error, _ ("memory outside an array was written"));
}

void
operand_clear (Operand *self)
{
  self->elements = NULL;
  g_clear_object (&self->array);
}
