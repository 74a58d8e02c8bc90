/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "operand.h"

#define GUARD_SIZE ((gsize) 256)

static gsize
row_size (const Data *data)
{
  return data->shape.n_columns * coheriq_kernels_dtype_get_size (data->dtype);
}

static void
init_in_engine (Operand *self, const Data *data)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  g_autoptr (GError) error = NULL;
  gsize first_row;
  gsize n_rows;

  self->array = coheriq_kernels_array_new (data->dtype, data->shape.n_dims, data->shape.n_rows,
                                           data->shape.n_columns, &error);
  g_assert_no_error (error);

  coheriq_kernels_array_get_local_rows (self->array, &first_row, &n_rows);
  coheriq_kernels_array_map (self->array, COHERIQ_KERNELS_ACCESS_OVERWRITE, first_row, n_rows,
                             &mapping, &error);
  g_assert_no_error (error);
  memcpy (mapping.data, data->bytes + first_row * row_size (data), n_rows * row_size (data));
}

void
operand_init (Operand *self, const Data *data, Place place, gboolean writable)
{
  g_autoptr (GError) error = NULL;

  *self = (Operand){ .offset = GUARD_SIZE, .n_bytes = data->n_bytes };

  if (place == PLACE_ENGINE)
    {
      init_in_engine (self, data);
      return;
    }

  if (place == PLACE_UNALIGNED)
    self->offset += is_single (data->dtype) ? sizeof (float) : sizeof (double);

  /* NaNs surround an input, so that reading past it spoils the result. */
  self->guard = writable ? 0xa5 : 0xff;
  self->block = g_aligned_alloc (1, self->offset + self->n_bytes + GUARD_SIZE, 64);
  memset (self->block, self->guard, self->offset);
  memcpy (self->block + self->offset, data->bytes, self->n_bytes);
  memset (self->block + self->offset + self->n_bytes, self->guard, GUARD_SIZE);

  self->array = coheriq_kernels_array_new_borrowed (
      data->dtype, data->shape.n_dims, data->shape.n_rows, data->shape.n_columns,
      self->block + self->offset, writable, g_aligned_free, self->block, &error);
  g_assert_no_error (error);
}

/* Checks the guards too. */
void
operand_clear (Operand *self)
{
  for (gsize i = 0; self->block != NULL && i < GUARD_SIZE; i++)
    {
      g_assert_cmphex (self->block[self->offset - 1 - i], ==, self->guard);
      g_assert_cmphex (self->block[self->offset + self->n_bytes + i], ==, self->guard);
    }

  self->block = NULL;
  g_clear_object (&self->array);
}

/* Compares the rows that this process holds, bit for bit. */
void
assert_holds (Array *array, const Data *data)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  g_autoptr (GError) error = NULL;
  gsize first_row;
  gsize n_rows;

  coheriq_kernels_array_get_local_rows (array, &first_row, &n_rows);
  coheriq_kernels_array_map (array, COHERIQ_KERNELS_ACCESS_READ, first_row, n_rows, &mapping,
                             &error);
  g_assert_no_error (error);
  g_assert_true (memcmp (mapping.data, data->bytes + first_row * row_size (data),
                         n_rows * row_size (data)) == 0);
}
