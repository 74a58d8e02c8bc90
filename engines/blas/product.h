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

void blas_product_run (const BlasProduct *self,
                       CoheriqKernelsScheduler *scheduler,
                       guint n_threads);
gboolean blas_product_try_small (const BlasProduct *self);
