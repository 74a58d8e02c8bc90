/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Numbers that the suite holds for itself, out of any engine's reach. */

#pragma once

#include <coheriq/coheriq-kernels.h>
#include <math.h>

typedef CoheriqKernelsArray Array;
typedef CoheriqKernelsDtype Dtype;

#define FLOAT32 COHERIQ_KERNELS_DTYPE_FLOAT32
#define FLOAT64 COHERIQ_KERNELS_DTYPE_FLOAT64
#define COMPLEX64 COHERIQ_KERNELS_DTYPE_COMPLEX64
#define COMPLEX128 COHERIQ_KERNELS_DTYPE_COMPLEX128

typedef struct
{
  gsize n_rows;
  gsize n_columns;
  guint n_dims;
} Shape;

/* clang-format off */
#define VECTOR(length) { (length), 1, 1 }
#define MATRIX(n_rows, n_columns) { (n_rows), (n_columns), 2 }
/* clang-format on */

typedef struct
{
  long double re;
  long double im;
} Value;

typedef struct
{
  Dtype dtype;
  Shape shape;
  gsize n;
  gsize n_bytes;
  guint8 *bytes;
} Data;

void data_seed (guint64 seed);
Data *data_new (Dtype dtype, Shape shape);
Data *data_new_uniform (Dtype dtype, Shape shape, double low, double high);
Data *data_new_random (Dtype dtype, Shape shape);
void data_set (Data *self, gsize i, double re, double im);
void data_free (Data *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Array, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Data, data_free)

static inline gboolean
is_single (Dtype t)
{
  return t == FLOAT32 || t == COMPLEX64;
}

static inline gboolean
is_complex (Dtype t)
{
  return t == COMPLEX64 || t == COMPLEX128;
}

static inline double
epsilon (Dtype t)
{
  return is_single (t) ? 0x1p-23 : 0x1p-52;
}

static inline double
rounded (Dtype t, double coefficient)
{
  return is_single (t) ? (float) coefficient : coefficient;
}

static inline Value
load (Dtype t, const void *elements, gsize i)
{
  const float *singles = elements;
  const double *doubles = elements;

  if (!is_complex (t))
    return (Value){ is_single (t) ? singles[i] : doubles[i], 0 };
  if (is_single (t))
    return (Value){ singles[2 * i], singles[2 * i + 1] };
  return (Value){ doubles[2 * i], doubles[2 * i + 1] };
}

static inline Value
at (const Data *data, gsize i)
{
  return load (data->dtype, data->bytes, i);
}

static inline Value
plus (Value a, Value b)
{
  return (Value){ a.re + b.re, a.im + b.im };
}

/* Real numbers keep an imaginary part of 0, even where 0·∞ would spoil it. */
static inline Value
times (Dtype t, Value a, Value b)
{
  if (!is_complex (t))
    return (Value){ a.re * b.re, 0 };
  return (Value){ a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
}

static inline Value
scaled (Dtype t, long double a, Value x)
{
  return (Value){ a * x.re, is_complex (t) ? a * x.im : 0 };
}

static inline long double
power (Value x)
{
  return x.re * x.re + x.im * x.im;
}

static inline double
magnitude (Value x)
{
  return x.im == 0 ? fabs ((double) x.re) : sqrt ((double) power (x));
}

static inline gboolean
is_finite (Value x)
{
  return isfinite (x.re) && isfinite (x.im);
}
