/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq-kernels.h>

/* out = a·b, for row-major matrices of m×k and k×n. A vector is a matrix of one column. */
typedef struct
{
  CoheriqKernelsDtype dtype;
  gsize m;
  gsize k;
  gsize n;
  const guint8 *a;
  const guint8 *b;
  guint8 *out;
} BlasProduct;

gboolean blas_product_run (const BlasProduct *self,
                           CoheriqKernelsScheduler *scheduler,
                           guint n_threads,
                           GError **error);
void blas_product_run_plainly (const BlasProduct *self);

/* Whether OpenBLAS would take longer to start on the product than plain loops to finish it. */
static inline gboolean
blas_product_is_small (const BlasProduct *self)
{
  const gsize limit = 256;

  return self->k <= limit && self->m * self->n <= limit && self->m * self->n * self->k <= limit;
}
