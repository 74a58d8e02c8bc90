/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Arrays as the host and the kernels hand them back and forth. */

#include "config.h"

#include "check.h"
#include "operand.h"

#include <glib/gi18n-lib.h>

static Data
new_data (Dtype t, Shape shape, guint64 seed)
{
  return data_new (t, shape, VALUES_RANDOM, &seed);
}

/* Doubles the elements, which is exact, both in @x and in @data. */
static gboolean
double_both (Operand *x, Data *data, GError **error)
{
  g_autoptr (Array) result = coheriq_kernels_axpb (2, x->array, 0, x->array, error);

  for (gsize i = 0; i < data->n; i++)
    data_set (data, i, 2 * (double) at (data, i).re, 2 * (double) at (data, i).im);

  return result != NULL;
}

static gboolean
copy_bytes (Dtype t, Shape shape, GError **error)
{
  g_auto (Data) data = new_data (t, shape, 1);
  g_autoptr (GBytes) given = g_bytes_new (data.bytes, data.n_bytes);
  g_autoptr (GBytes) taken = NULL;
  Data blank = data_describe (t, shape);
  g_auto (Operand) x = { 0 };

  if (!operand_init (&x, &blank, PLACE_ENGINE, TRUE, error) ||
      !coheriq_kernels_array_set_bytes (x.array, given, error) ||
      !coheriq_kernels_synchronize (error))
    return FALSE;

  taken = coheriq_kernels_array_get_bytes (x.array, error);
  return taken != NULL && coheriq_kernels_synchronize (error) && operand_holds (&x, &data, error) &&
         compare_bytes (g_bytes_get_data (taken, NULL), data.bytes, data.n_bytes, error);
}

static gboolean
check_bytes (Dtype t, GError **error)
{
  static const Shape shapes[] = { VECTOR (0),    VECTOR (1),    VECTOR (70001), MATRIX (0, 0),
                                  MATRIX (4, 0), MATRIX (1, 9), MATRIX (13, 7) };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    if (!copy_bytes (t, shapes[i], error))
      return FALSE;

  return TRUE;
}

/* Any process may read any rows, through mappings that overlap. */
static gboolean
check_partial_read (Dtype t, GError **error)
{
  const CoheriqKernelsAccess read = COHERIQ_KERNELS_ACCESS_READ;
  g_auto (Data) data = new_data (t, (Shape) MATRIX (23, 5), 1);
  gsize row = row_size (&data);
  g_auto (Operand) x = { 0 };
  g_auto (CoheriqKernelsMapping) early = { 0 };
  g_auto (CoheriqKernelsMapping) late = { 0 };
  g_auto (CoheriqKernelsMapping) empty = { 0 };

  return operand_init (&x, &data, PLACE_ENGINE, TRUE, error) && double_both (&x, &data, error) &&
         coheriq_kernels_synchronize (error) &&
         coheriq_kernels_array_map (x.array, read, 3, 14, &early, error) &&
         coheriq_kernels_array_map (x.array, read, 9, 14, &late, error) &&
         coheriq_kernels_array_map (x.array, read, 23, 0, &empty, error) &&
         compare_bytes (early.data, data.bytes + 3 * row, 14 * row, error) &&
         compare_bytes (late.data, data.bytes + 9 * row, 14 * row, error);
}

/* Replaces rows @begin to before @end in @data, and in @x where this process holds them. */
static gboolean
write_rows (
    Operand *x, Data *data, CoheriqKernelsAccess access, gsize begin, gsize end, GError **error)
{
  g_auto (Data) source = new_data (data->dtype, data->shape, begin);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gsize row = row_size (data);
  gsize first_row;
  gsize n_rows;
  gsize from;
  gsize to;

  coheriq_kernels_array_get_local_rows (x->array, &first_row, &n_rows);
  from = CLAMP (begin, first_row, first_row + n_rows);
  to = CLAMP (end, first_row, first_row + n_rows);

  if (!coheriq_kernels_array_map (x->array, access, from, to - from, &mapping, error))
    return FALSE;

  /* What a mapping for writing held stays in the array, to be compared later. */
  for (gsize i = begin; i < end; i += access == COHERIQ_KERNELS_ACCESS_WRITE ? 2 : 1)
    {
      memcpy (data->bytes + i * row, source.bytes + i * row, row);
      if (i >= from && i < to)
        memcpy ((guint8 *) mapping.data + (i - from) * row, source.bytes + i * row, row);
    }

  return TRUE;
}

/* Kernels and the host take turns, and each keeps what the other wrote. */
static gboolean
take_turns (Dtype t, Shape shape, GError **error)
{
  g_auto (Data) data = new_data (t, shape, 1);
  g_auto (Operand) x = { 0 };

  return operand_init (&x, &data, PLACE_ENGINE, TRUE, error) && double_both (&x, &data, error) &&
         write_rows (&x, &data, COHERIQ_KERNELS_ACCESS_OVERWRITE, 7, 61, error) &&
         double_both (&x, &data, error) &&
         write_rows (&x, &data, COHERIQ_KERNELS_ACCESS_WRITE, 43, 100, error) &&
         double_both (&x, &data, error) && operand_holds (&x, &data, error);
}

static gboolean
check_partial_write (Dtype t, GError **error)
{
  return take_turns (t, (Shape) VECTOR (101), error) &&
         take_turns (t, (Shape) MATRIX (101, 3), error);
}

/* Each call reads the last one's result, which its caller drops without ever waiting. */
static gboolean
check_chain (Dtype t, GError **error)
{
  g_auto (Data) data = new_data (t, (Shape) VECTOR (1031), 1);
  g_auto (Operand) x = { 0 };

  for (gsize i = 0; i < data.n; i++)
    data_set (&data, i, (double) i, 1);
  if (!operand_init (&x, &data, PLACE_ENGINE, TRUE, error))
    return FALSE;

  for (guint step = 0; step < 300 && x.array != NULL; step++)
    {
      g_autoptr (Array) next = coheriq_kernels_axpb (1, x.array, 1, NULL, error);

      g_set_object (&x.array, next);
    }

  for (gsize i = 0; i < data.n; i++)
    data_set (&data, i, (double) i + 300, 1);
  return x.array != NULL && operand_holds (&x, &data, error);
}

/* The owner of borrowed memory reads and writes it between calls, and tells nobody. */
static gboolean
check_borrowed (Dtype t, GError **error)
{
  g_auto (Data) first = new_data (t, (Shape) VECTOR (1031), 1);
  g_auto (Data) second = new_data (t, first.shape, 2);
  g_auto (Operand) x = { 0 };

  return operand_init (&x, &first, PLACE_UNALIGNED, TRUE, error) &&
         double_both (&x, &first, error) &&
         compare_bytes (x.elements, first.bytes, first.n_bytes, error) &&
         operand_fill (&x, &second, error) && double_both (&x, &second, error) &&
         compare_bytes (x.elements, second.bytes, second.n_bytes, error);
}

/* A process that holds all of a long array is alone in its job, so the output is its to write. */
static gboolean
check_root (Dtype t, GError **error)
{
  g_autoptr (Array) x = coheriq_kernels_array_new_1d (t, 70001, error);
  gboolean is_root = FALSE;
  gsize first_row;
  gsize n_rows;

  if (x == NULL || !coheriq_kernels_is_root (&is_root, error))
    return FALSE;

  coheriq_kernels_array_get_local_rows (x, &first_row, &n_rows);
  return is_root || n_rows < coheriq_kernels_array_get_n_rows (x) ||
         set_miss (error, _ ("the only process is not the root"));
}

const Script array_scripts[] = {
  { "bytes", check_bytes, TYPES_ALL },
  { "partial-read", check_partial_read, TYPES_ALL },
  { "partial-write", check_partial_write, TYPES_ALL },
  { "chain", check_chain, TYPES_ALL },
  { "borrowed", check_borrowed, TYPES_ALL },
  { "root", check_root },
  { 0 },
};
