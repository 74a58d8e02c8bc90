/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Products that are too small or too thin for OpenBLAS to pay. */

#include "product.h"

/* An element is @n_parts of @Real. The shortest sums get loops of their own. */
#define DEFINE_PRODUCT(name, Real, n_parts)                                  \
  G_ALWAYS_INLINE static inline void name##_with (BlasProduct p, gsize k)    \
  {                                                                          \
    const Real (*a)[n_parts] = (gconstpointer) p.a;                          \
    const Real (*b)[n_parts] = (gconstpointer) p.b;                          \
    Real (*out)[n_parts] = (gpointer) p.out;                                 \
    BlasSteps left = blas_product_get_a_steps (&p);                          \
    BlasSteps right = blas_product_get_b_steps (&p);                         \
    gsize im = (n_parts) -1;                                                 \
                                                                             \
    for (gsize j = 0; j < p.n; j++)                                          \
      for (gsize i = 0; i < p.m; i++)                                        \
        {                                                                    \
          Real sum[2] = { 0, 0 };                                            \
                                                                             \
          for (gsize l = 0; l < k; l++)                                      \
            {                                                                \
              const Real *x = a[i * left.down + l * left.across];            \
              const Real *y = b[l * right.down + j * right.across];          \
                                                                             \
              sum[0] += im == 0 ? x[0] * y[0] : x[0] * y[0] - x[im] * y[im]; \
              sum[1] += x[0] * y[im] + x[im] * y[0];                         \
            }                                                                \
                                                                             \
          out[i * p.n + j][im] = sum[im];                                    \
          out[i * p.n + j][0] = sum[0];                                      \
        }                                                                    \
  }                                                                          \
                                                                             \
  static void name (const BlasProduct *p)                                    \
  {                                                                          \
    if (p->k == 1)                                                           \
      name##_with (*p, 1);                                                   \
    else if (p->k == 2)                                                      \
      name##_with (*p, 2);                                                   \
    else                                                                     \
      name##_with (*p, p->k);                                                \
  }

DEFINE_PRODUCT (multiply_float32, float, 1)
DEFINE_PRODUCT (multiply_float64, double, 1)
DEFINE_PRODUCT (multiply_complex64, float, 2)
DEFINE_PRODUCT (multiply_complex128, double, 2)

void
blas_product_run_plainly (const BlasProduct *self)
{
  static void (*const functions[]) (const BlasProduct *) = {
    [COHERIQ_KERNELS_DTYPE_FLOAT32] = multiply_float32,
    [COHERIQ_KERNELS_DTYPE_FLOAT64] = multiply_float64,
    [COHERIQ_KERNELS_DTYPE_COMPLEX64] = multiply_complex64,
    [COHERIQ_KERNELS_DTYPE_COMPLEX128] = multiply_complex128,
  };

  functions[self->dtype](self);
}
