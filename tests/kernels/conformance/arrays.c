/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "suite.h"

static void
synchronize (void)
{
  g_autoptr (GError) error = NULL;

  coheriq_kernels_synchronize (&error);
  g_assert_no_error (error);
}

static void
map (Array *array,
     CoheriqKernelsAccess access,
     gsize first_row,
     gsize n_rows,
     CoheriqKernelsMapping *mapping)
{
  g_autoptr (GError) error = NULL;

  coheriq_kernels_array_map (array, access, first_row, n_rows, mapping, &error);
  g_assert_no_error (error);
  g_assert_nonnull (mapping->data);
}

/* Doubles the elements, which is exact, both in @array and in @data. */
static void
double_both (Array *array, Data *data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Array) result = coheriq_kernels_axpb (2, array, 0, array, &error);

  g_assert_no_error (error);
  g_assert_true (result == array);
  for (gsize i = 0; i < data->n; i++)
    data_set (data, i, 2 * (double) at (data, i).re, 2 * (double) at (data, i).im);
}

static void
test_bytes (Dtype t)
{
  static const Shape shapes[] = { VECTOR (0),    VECTOR (1),    VECTOR (70001), MATRIX (0, 0),
                                  MATRIX (4, 0), MATRIX (1, 9), MATRIX (13, 7) };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autoptr (Data) data = data_new_random (t, shapes[i]);
      g_autoptr (GBytes) given = g_bytes_new (data->bytes, data->n_bytes);
      g_autoptr (GBytes) taken = NULL;
      g_autoptr (GError) error = NULL;
      g_autoptr (Array) array = coheriq_kernels_array_new (t, shapes[i].n_dims, shapes[i].n_rows,
                                                           shapes[i].n_columns, &error);

      g_assert_no_error (error);
      g_assert_cmpuint (coheriq_kernels_array_get_n_elements (array), ==, data->n);
      g_assert_true (coheriq_kernels_array_is_writable (array));
      g_assert_nonnull (coheriq_kernels_array_get_location (array));

      coheriq_kernels_array_set_bytes (array, given, &error);
      g_assert_no_error (error);
      synchronize ();
      assert_holds (array, data);

      taken = coheriq_kernels_array_get_bytes (array, &error);
      g_assert_no_error (error);
      g_assert_true (g_bytes_equal (given, taken));
      synchronize ();
    }
}

/* Any process may read any rows, through mappings that overlap. */
static void
test_partial_read (Dtype t)
{
  g_autoptr (Data) data = data_new_random (t, (Shape) MATRIX (23, 5));
  gsize row_size = data->n_bytes / 23;
  g_auto (Operand) x = { 0 };
  CoheriqKernelsMapping mappings[3];

  operand_init (&x, data, PLACE_ENGINE, TRUE);
  double_both (x.array, data);
  synchronize ();

  map (x.array, COHERIQ_KERNELS_ACCESS_READ, 3, 14, &mappings[0]);
  map (x.array, COHERIQ_KERNELS_ACCESS_READ, 9, 14, &mappings[1]);
  map (x.array, COHERIQ_KERNELS_ACCESS_READ, 23, 0, &mappings[2]);
  g_assert_cmpmem (mappings[0].data, 14 * row_size, data->bytes + 3 * row_size, 14 * row_size);
  g_assert_cmpmem (mappings[1].data, 14 * row_size, data->bytes + 9 * row_size, 14 * row_size);

  for (gsize i = 0; i < G_N_ELEMENTS (mappings); i++)
    coheriq_kernels_mapping_clear (&mappings[i]);
  synchronize ();
}

/* Replaces rows @begin to before @end with those of @source, where this process holds them. */
static void
write_rows (Array *array,
            CoheriqKernelsAccess access,
            gsize begin,
            gsize end,
            const Data *source,
            Data *data)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gsize row_size = data->n_bytes / data->shape.n_rows;
  gsize first_row;
  gsize n_rows;
  gsize from;
  gsize to;

  coheriq_kernels_array_get_local_rows (array, &first_row, &n_rows);
  from = CLAMP (begin, first_row, first_row + n_rows);
  to = CLAMP (end, first_row, first_row + n_rows);

  map (array, access, from, to - from, &mapping);
  if (access == COHERIQ_KERNELS_ACCESS_WRITE)
    g_assert_true (memcmp (mapping.data, data->bytes + from * row_size, (to - from) * row_size) ==
                   0);

  memcpy (mapping.data, source->bytes + from * row_size, (to - from) * row_size);
  memcpy (data->bytes + begin * row_size, source->bytes + begin * row_size,
          (end - begin) * row_size);
}

/* Kernels and the host take turns, and each keeps what the other wrote. */
static void
test_partial_write (Dtype t)
{
  static const Shape shapes[] = { VECTOR (101), MATRIX (101, 3) };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autoptr (Data) data = data_new_random (t, shapes[i]);
      g_autoptr (Data) source = data_new_random (t, shapes[i]);
      g_auto (Operand) x = { 0 };

      operand_init (&x, data, PLACE_ENGINE, TRUE);
      double_both (x.array, data);
      write_rows (x.array, COHERIQ_KERNELS_ACCESS_OVERWRITE, 7, 61, source, data);
      double_both (x.array, data);
      write_rows (x.array, COHERIQ_KERNELS_ACCESS_WRITE, 43, 100, source, data);
      assert_holds (x.array, data);
      double_both (x.array, data);
      assert_holds (x.array, data);
    }
}

/* Each call reads the last one's result, which its caller drops without ever waiting. */
static void
test_chain (Dtype t)
{
  g_autoptr (Data) data = data_new (t, (Shape) VECTOR (1031));
  g_auto (Operand) x = { 0 };

  for (gsize i = 0; i < data->n; i++)
    data_set (data, i, (double) i, 1);
  operand_init (&x, data, PLACE_ENGINE, TRUE);

  for (guint step = 0; step < 300; step++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (Array) next = coheriq_kernels_axpb (1, x.array, 1, NULL, &error);

      g_assert_no_error (error);
      g_set_object (&x.array, next);
    }

  for (gsize i = 0; i < data->n; i++)
    data_set (data, i, (double) i + 300, 1);
  assert_holds (x.array, data);
}

/* The owner of borrowed memory reads and writes it between calls, and tells nobody. */
static void
test_borrowed (Dtype t)
{
  g_autoptr (Data) data = data_new (t, (Shape) VECTOR (1031));
  g_auto (Operand) x = { 0 };

  operand_init (&x, data, PLACE_UNALIGNED, TRUE);

  for (guint step = 0; step < 2; step++)
    {
      g_autoptr (Data) fresh = data_new_random (t, data->shape);

      memcpy (x.block + x.offset, fresh->bytes, fresh->n_bytes);
      double_both (x.array, fresh);
      g_assert_cmpmem (x.block + x.offset, x.n_bytes, fresh->bytes, fresh->n_bytes);
    }
}

void
add_array_tests (void)
{
  add_typed ("/arrays", TYPES_ALL, "bytes", test_bytes);
  add_typed ("/arrays", TYPES_ALL, "partial-read", test_partial_read);
  add_typed ("/arrays", TYPES_ALL, "partial-write", test_partial_write);
  add_typed ("/arrays", TYPES_ALL, "chain", test_chain);
  add_typed ("/arrays", TYPES_ALL, "borrowed", test_borrowed);
}
