/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Numbers that the checks hold for themselves, out of any engine's reach, and their arithmetic. */

#pragma once

#include <coheriq/coheriq-kernels.h>
#include <float.h>
#include <math.h>

typedef CoheriqKernelsArray Array;
typedef CoheriqKernelsDtype Dtype;

#define FLOAT32 COHERIQ_KERNELS_DTYPE_FLOAT32
#define FLOAT64 COHERIQ_KERNELS_DTYPE_FLOAT64
#define COMPLEX64 COHERIQ_KERNELS_DTYPE_COMPLEX64
#define COMPLEX128 COHERIQ_KERNELS_DTYPE_COMPLEX128

/* For what runs once for each element, so that long doubles stay in registers. */
#define INLINE static inline __attribute__ ((always_inline))

typedef struct
{
  gsize n_rows;
  gsize n_columns;
  guint n_dims;
  /* If not 0, the columns are two dimensions, of which this is the last. */
  gsize depth;
} Shape;

/* An array seen along one of its dimensions. */
typedef struct
{
  gsize n_outer;
  gsize length;
  gsize n_inner;
} Axis;

/* clang-format off */
#define VECTOR(length) { (length), 1, 1 }
#define MATRIX(n_rows, n_columns) { (n_rows), (n_columns), 2 }
#define CUBE(n_rows, height, depth) { (n_rows), (gsize) (height) * (depth), 2, (depth) }
/* clang-format on */

#define ROW_PERIOD 29

typedef enum
{
  /* From −1 to 2. The mean is not 0, so that sums grow and a careless one shows. */
  VALUES_RANDOM,
  /* All 0.1. Equal terms round the same way each time, so a plain running sum drifts. */
  VALUES_EQUAL,
  VALUES_NEAR_ONE,
  /* From here to VALUES_VAST are the scales, which every kernel gets. */
  VALUES_NEGATIVE,
  VALUES_ZERO,
  /* Close together, and far from 0. */
  VALUES_OFFSET,
  /* Their squares are in the type's range. In double precision, they are past that of a float. */
  VALUES_TINY,
  VALUES_VAST,
  /* Their squares are out of it. */
  VALUES_SQUARES_UNDERFLOW,
  VALUES_SQUARES_OVERFLOW,
  /* Every exponent of a normal number. */
  VALUES_EXPONENTS,
  /* Zeros, but for the last element and some dozens in each row. A lost term is within the bound of
   * a long sum, unless the sum has so few. */
  VALUES_SPARSE,
  /* The rows repeat after ROW_PERIOD, so that a large problem has few different answers. */
  VALUES_PERIODIC,
} Values;

typedef struct
{
  long double re;
  long double im;
} Value;

/* A Value as it is kept in memory: each part as the sum of two doubles. x86 takes ten times as long
 * to store a long double. */
typedef struct
{
  double re;
  double im;
  double re_low;
  double im_low;
} Stored;

typedef struct
{
  Dtype dtype;
  Shape shape;
  gsize n;
  gsize n_bytes;
  guint8 *bytes;
} Data;

guint shape_get_lengths (Shape shape, gsize lengths[3]);
Shape shape_from_lengths (const gsize lengths[3], guint rank);
Axis shape_get_axis (Shape shape, int axis);
Shape shape_with_length (Shape shape, int axis, gsize length);

gpointer allocate_bytes (gsize size);
Data data_describe (Dtype dtype, Shape shape);
Data data_new (Dtype dtype, Shape shape, Values values, guint64 *seed);
void data_set (Data *self, gsize i, double re, double im);
void data_transpose (Data *self);
void data_clear (Data *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Array, g_object_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Data, data_clear)

INLINE gboolean
is_single (Dtype t)
{
  return t == FLOAT32 || t == COMPLEX64;
}

INLINE gboolean
is_complex (Dtype t)
{
  return t == COMPLEX64 || t == COMPLEX128;
}

/* Where long double is no wider than double, the answers are off as much as an engine's. */
INLINE double
epsilon (Dtype t)
{
  return is_single (t) ? FLT_EPSILON : DBL_EPSILON * (LDBL_MANT_DIG > DBL_MANT_DIG ? 1 : 2);
}

INLINE gsize
row_size (const Data *data)
{
  return data->shape.n_columns * coheriq_kernels_dtype_get_size (data->dtype);
}

INLINE Stored
stored_at (const Data *data, gsize i)
{
  const float *singles = (const float *) data->bytes;
  const double *doubles = (const double *) data->bytes;

  if (!is_complex (data->dtype))
    return (Stored){ is_single (data->dtype) ? singles[i] : doubles[i] };
  if (is_single (data->dtype))
    return (Stored){ singles[2 * i], singles[2 * i + 1] };
  return (Stored){ doubles[2 * i], doubles[2 * i + 1] };
}

INLINE Value
at (const Data *data, gsize i)
{
  Stored x = stored_at (data, i);

  return (Value){ x.re, x.im };
}

INLINE Stored
store (Value x)
{
  double re = (double) x.re;
  double im = (double) x.im;

  return (Stored){ re, im, (double) (x.re - re), (double) (x.im - im) };
}

/* An infinity comes back as NaN. */
INLINE Value
load (Stored x)
{
  return (Value){ (long double) x.re + x.re_low, (long double) x.im + x.im_low };
}

INLINE Value
plus (Value a, Value b)
{
  return (Value){ a.re + b.re, a.im + b.im };
}

/* Real numbers keep an imaginary part of 0, even where 0·∞ would spoil it. */
INLINE Value
times (Dtype t, Value a, Value b)
{
  if (!is_complex (t))
    return (Value){ a.re * b.re, 0 };
  return (Value){ a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
}

INLINE Value
scaled (Dtype t, double a, Value x)
{
  return (Value){ a * x.re, is_complex (t) ? a * x.im : 0 };
}

INLINE long double
power (Value x)
{
  return x.re * x.re + x.im * x.im;
}

INLINE double
magnitude (Dtype t, Value x)
{
  return is_complex (t) ? sqrt ((double) power (x)) : fabs ((double) x.re);
}
