/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "data.h"

#include <sys/mman.h>

#define N_SPARSE 61
#define HUGE_PAGE ((gsize) 2 << 20)

/* Returns the rank. */
guint
shape_get_lengths (Shape shape, gsize lengths[3])
{
  lengths[0] = shape.n_rows;
  lengths[1] = shape.n_columns / MAX (shape.depth, 1);
  lengths[2] = MAX (shape.depth, 1);

  return shape.n_dims + (shape.depth > 0);
}

Shape
shape_from_lengths (const gsize lengths[3], guint rank)
{
  if (rank == 3)
    return (Shape) CUBE (lengths[0], lengths[1], lengths[2]);

  return (Shape){ lengths[0], rank == 2 ? lengths[1] : 1, rank };
}

/* An axis of −1 is the last, here and below. */
Axis
shape_get_axis (Shape shape, int axis)
{
  gsize lengths[3];
  int rank = (int) shape_get_lengths (shape, lengths);
  Axis result = { 1, 1, 1 };

  axis = axis < 0 ? rank - 1 : axis;
  for (int i = 0; i < 3; i++)
    *(i < axis ? &result.n_outer : i == axis ? &result.length : &result.n_inner) *= lengths[i];

  return result;
}

Shape
shape_with_length (Shape shape, int axis, gsize length)
{
  gsize lengths[3];
  guint rank = shape_get_lengths (shape, lengths);

  lengths[axis < 0 ? (int) rank - 1 : axis] = length;
  return shape_from_lengths (lengths, rank);
}

/* The memory is aligned for any vector register. Free it with g_aligned_free (). */
gpointer
allocate_bytes (gsize size)
{
  gpointer bytes = g_aligned_alloc (1, MAX (size, 1), size >= 2 * HUGE_PAGE ? HUGE_PAGE : 64);

  /* First touching a large array in small pages would take longer than checking it. */
  if (size >= 2 * HUGE_PAGE)
    madvise (bytes, size, MADV_HUGEPAGE);

  return bytes;
}

/* Gives the sizes of such data, and no elements. */
Data
data_describe (Dtype dtype, Shape shape)
{
  gsize n = shape.n_rows * shape.n_columns;

  return (Data){ dtype, shape, n, n * coheriq_kernels_dtype_get_size (dtype), NULL };
}

INLINE void
set_part (Data *self, gsize i, double value)
{
  if (is_single (self->dtype))
    ((float *) self->bytes)[i] = (float) value;
  else
    ((double *) self->bytes)[i] = value;
}

/* The generator is a linear congruence, since all ranks of a job need the same numbers. */
Data
data_new (Dtype dtype, Shape shape, Values values, guint64 *seed)
{
  const double vast = is_single (dtype) ? 0x1p33 : 0x1p200;
  const double beyond = is_single (dtype) ? 0x1p70 : 0x1p530;
  const double ranges[][2] = {
    [VALUES_RANDOM] = { -1, 2 },
    [VALUES_NEGATIVE] = { -9, -2 },
    [VALUES_EQUAL] = { 0.1, 0.1 },
    [VALUES_ZERO] = { 0, 0 },
    [VALUES_OFFSET] = { 1000, 1001 },
    [VALUES_NEAR_ONE] = { 0.999, 1.001 },
    [VALUES_TINY] = { -1 / vast, 1 / vast },
    [VALUES_VAST] = { -vast, vast },
    [VALUES_SQUARES_UNDERFLOW] = { -1 / beyond, 1 / beyond },
    [VALUES_SQUARES_OVERFLOW] = { -beyond, beyond },
    [VALUES_EXPONENTS] = { 1, 1.999 },
    [VALUES_SPARSE] = { 1, 2 },
    [VALUES_PERIODIC] = { -1, 2 },
  };
  Data self = data_describe (dtype, shape);
  gsize n_rows = values == VALUES_PERIODIC ? MIN (shape.n_rows, ROW_PERIOD) : shape.n_rows;
  Data drawn = data_describe (dtype, (Shape) MATRIX (n_rows, shape.n_columns));
  gsize n_parts = drawn.n * (is_complex (dtype) ? 2 : 1);
  gsize stride =
      values == VALUES_SPARSE ? n_parts / (shape.n_dims == 2 ? shape.n_rows : 1) / N_SPARSE | 1 : 1;
  int largest = (is_single (dtype) ? FLT_MAX_EXP : DBL_MAX_EXP) - 1;
  double step = (ranges[values][1] - ranges[values][0]) * 0x1p-53;
  guint64 state = *seed;

  self.bytes = allocate_bytes (self.n_bytes);
  if (values == VALUES_SPARSE)
    memset (self.bytes, 0, self.n_bytes);

  for (gsize i = (n_parts + stride - 1) % stride; i < n_parts; i += stride)
    {
      double value;

      state = state * G_GUINT64_CONSTANT (6364136223846793005) + 1;
      value = ranges[values][0] + step * (double) (gint64) (state >> 11);
      if (values == VALUES_EXPONENTS)
        value = ldexp (value, largest - (int) i % (2 * largest));
      set_part (&self, i, value);
    }

  for (gsize done = drawn.n_bytes; done < self.n_bytes; done *= 2)
    memcpy (self.bytes + done, self.bytes, MIN (done, self.n_bytes - done));

  *seed = state;
  return self;
}

void
data_set (Data *self, gsize i, double re, double im)
{
  g_assert (i < self->n);

  set_part (self, is_complex (self->dtype) ? 2 * i : i, re);
  if (is_complex (self->dtype))
    set_part (self, 2 * i + 1, im);
}

/* For a matrix. */
void
data_transpose (Data *self)
{
  g_auto (Data) old = *self;
  gsize size = coheriq_kernels_dtype_get_size (old.dtype);

  self->shape = (Shape) MATRIX (old.shape.n_columns, old.shape.n_rows);
  self->bytes = allocate_bytes (self->n_bytes);

  for (gsize i = 0; i < old.shape.n_rows; i++)
    for (gsize j = 0; j < old.shape.n_columns; j++)
      memcpy (self->bytes + (j * old.shape.n_rows + i) * size,
              old.bytes + (i * old.shape.n_columns + j) * size, size);
}

void
data_clear (Data *self)
{
  g_clear_pointer (&self->bytes, g_aligned_free);
}
