/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "data.h"

static guint64 state;

/* GTest's own generator has another seed in each process, and all ranks need the same numbers. */
void
data_seed (guint64 seed)
{
  state = seed;
}

static double
next_fraction (void)
{
  state = state * G_GUINT64_CONSTANT (6364136223846793005) + 1;
  return (double) (state >> 11) * 0x1p-53;
}

Data *
data_new (Dtype dtype, Shape shape)
{
  Data *self = g_new (Data, 1);
  gsize n = shape.n_rows * shape.n_columns;
  gsize n_bytes = n * coheriq_kernels_dtype_get_size (dtype);

  *self = (Data){ dtype, shape, n, n_bytes, g_malloc0 (MAX (n_bytes, 1)) };
  return self;
}

Data *
data_new_uniform (Dtype dtype, Shape shape, double low, double high)
{
  Data *self = data_new (dtype, shape);

  for (gsize i = 0; i < self->n; i++)
    {
      double re = low + (high - low) * next_fraction ();

      data_set (self, i, re, low + (high - low) * next_fraction ());
    }

  return self;
}

/* The mean is not 0, so that sums grow and a careless one shows. */
Data *
data_new_random (Dtype dtype, Shape shape)
{
  return data_new_uniform (dtype, shape, -1, 2);
}

void
data_set (Data *self, gsize i, double re, double im)
{
  gsize n_parts = is_complex (self->dtype) ? 2 : 1;

  g_assert_cmpuint (i, <, self->n);

  for (gsize part = 0; part < n_parts; part++)
    if (is_single (self->dtype))
      ((float *) self->bytes)[i * n_parts + part] = (float) (part == 0 ? re : im);
    else
      ((double *) self->bytes)[i * n_parts + part] = part == 0 ? re : im;
}

void
data_free (Data *self)
{
  g_free (self->bytes);
  g_free (self);
}
