/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* What lets the reference state each kernel once, for all element types.
 *
 * It computes in double precision, whatever the arrays hold, and rounds once, when it stores. A
 * kernel's loop is a GENERIC function whose first argument is the element type; SPECIALIZE compiles
 * it once for each type, so the tests of that argument cost nothing. */

#include "coheriq/kernels/coheriq-kernels-array-private.h"
#include "coheriq/kernels/coheriq-kernels-error.h"

#include <math.h>

typedef CoheriqKernelsDtype Dtype;

typedef struct
{
  double re;
  double im;
} Number;

#define GENERIC __attribute__ ((always_inline)) static inline

#define SPECIALIZE(function, dtype, ...)                         \
  ((dtype) == COHERIQ_KERNELS_DTYPE_FLOAT32                      \
       ? function (COHERIQ_KERNELS_DTYPE_FLOAT32, __VA_ARGS__)   \
   : (dtype) == COHERIQ_KERNELS_DTYPE_FLOAT64                    \
       ? function (COHERIQ_KERNELS_DTYPE_FLOAT64, __VA_ARGS__)   \
   : (dtype) == COHERIQ_KERNELS_DTYPE_COMPLEX64                  \
       ? function (COHERIQ_KERNELS_DTYPE_COMPLEX64, __VA_ARGS__) \
       : function (COHERIQ_KERNELS_DTYPE_COMPLEX128, __VA_ARGS__))

GENERIC double
load_part (Dtype dtype, const void *data, gsize i)
{
  return dtype_is_single (dtype) ? ((const float *) data)[i] : ((const double *) data)[i];
}

GENERIC void
store_part (Dtype dtype, void *data, gsize i, double value)
{
  if (dtype_is_single (dtype))
    ((float *) data)[i] = (float) value;
  else
    ((double *) data)[i] = value;
}

GENERIC Number
load (Dtype dtype, const void *data, gsize i)
{
  if (dtype_is_complex (dtype))
    return (Number){ load_part (dtype, data, 2 * i), load_part (dtype, data, 2 * i + 1) };

  return (Number){ load_part (dtype, data, i), 0 };
}

GENERIC void
store (Dtype dtype, void *data, gsize i, Number value)
{
  if (dtype_is_complex (dtype))
    {
      store_part (dtype, data, 2 * i, value.re);
      store_part (dtype, data, 2 * i + 1, value.im);
    }
  else
    store_part (dtype, data, i, value.re);
}

GENERIC Number
add (Number a, Number b)
{
  return (Number){ a.re + b.re, a.im + b.im };
}

GENERIC Number
subtract (Number a, Number b)
{
  return (Number){ a.re - b.re, a.im - b.im };
}

GENERIC Number
scale (double factor, Number a)
{
  return (Number){ factor * a.re, factor * a.im };
}

GENERIC Number
times (Dtype dtype, Number a, Number b)
{
  if (dtype_is_complex (dtype))
    return (Number){ a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };

  return (Number){ a.re * b.re, 0 };
}

GENERIC double
squared_magnitude (Number a)
{
  return a.re * a.re + a.im * a.im;
}

/* A sum that keeps what each addition rounds off, so that its error does not grow with length. */
typedef struct
{
  Number sum;
  Number lost;
} Total;

GENERIC void
total_add (Total *total, Number term)
{
  Number sum = add (total->sum, term);
  Number taken = subtract (sum, total->sum);

  total->lost =
      add (total->lost, add (subtract (total->sum, subtract (sum, taken)), subtract (term, taken)));
  total->sum = sum;
}

/* What is lost from an infinite sum is NaN, and must not spoil it. */
GENERIC Number
total_get (Dtype dtype, const Total *total)
{
  return (Number){
    isfinite (total->sum.re) ? total->sum.re + total->lost.re : total->sum.re,
    !dtype_is_complex (dtype)  ? 0
    : isfinite (total->sum.im) ? total->sum.im + total->lost.im
                               : total->sum.im,
  };
}
