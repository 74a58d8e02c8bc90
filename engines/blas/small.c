/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Products that take less time than a call of OpenBLAS does. */

#include "product.h"

#define MAX_PRODUCTS 256

/* An element is @n_parts of @Real. */
#define DEFINE_PRODUCT(name, Real, n_parts)                                  \
  static void name (const BlasProduct *p)                                    \
  {                                                                          \
    const Real (*a)[n_parts] = (gconstpointer) p->a;                         \
    const Real (*b)[n_parts] = (gconstpointer) p->b;                         \
    Real (*out)[n_parts] = (gpointer) p->out;                                \
                                                                             \
    for (gsize i = 0; i < p->m; i++, a += p->k)                              \
      for (gsize j = 0; j < p->n; j++, out++)                                \
        {                                                                    \
          Real sum[2] = { 0, 0 };                                            \
                                                                             \
          for (gsize l = 0; l < p->k; l++)                                   \
            {                                                                \
              const Real *x = a[l];                                          \
              const Real *y = b[l * p->n + j];                               \
              gsize im = (n_parts) -1;                                       \
                                                                             \
              sum[0] += im == 0 ? x[0] * y[0] : x[0] * y[0] - x[im] * y[im]; \
              sum[1] += x[0] * y[im] + x[im] * y[0];                         \
            }                                                                \
                                                                             \
          memcpy (out, sum, sizeof *out);                                    \
        }                                                                    \
  }

DEFINE_PRODUCT (multiply_float32, float, 1)
DEFINE_PRODUCT (multiply_float64, double, 1)
DEFINE_PRODUCT (multiply_complex64, float, 2)
DEFINE_PRODUCT (multiply_complex128, double, 2)

/* Returns whether the product was small, and so is done. */
gboolean
blas_product_try_small (const BlasProduct *self)
{
  static void (*const functions[]) (const BlasProduct *) = {
    [COHERIQ_KERNELS_DTYPE_FLOAT32] = multiply_float32,
    [COHERIQ_KERNELS_DTYPE_FLOAT64] = multiply_float64,
    [COHERIQ_KERNELS_DTYPE_COMPLEX64] = multiply_complex64,
    [COHERIQ_KERNELS_DTYPE_COMPLEX128] = multiply_complex128,
  };

  if (self->k > MAX_PRODUCTS || self->m * self->n > MAX_PRODUCTS ||
      self->m * self->n * self->k > MAX_PRODUCTS)
    return FALSE;

  functions[self->dtype](self);
  return TRUE;
}
