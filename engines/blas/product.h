/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq-kernels.h>

/* out = a·b, for row-major matrices of m×k and k×n. A vector is a matrix of one column. A
 * transposed factor is stored as k×m or n×k. */
typedef struct
{
  CoheriqKernelsDtype dtype;
  gsize m;
  gsize k;
  gsize n;
  const guint8 *a;
  const guint8 *b;
  guint8 *out;
  gboolean transpose_a;
  gboolean transpose_b;
} BlasProduct;

/* The distances between a factor's elements, down its columns and along its rows. */
typedef struct
{
  gsize down;
  gsize across;
} BlasSteps;

static inline BlasSteps
blas_product_get_a_steps (const BlasProduct *self)
{
  return self->transpose_a ? (BlasSteps){ 1, self->m } : (BlasSteps){ self->k, 1 };
}

static inline BlasSteps
blas_product_get_b_steps (const BlasProduct *self)
{
  return self->transpose_b ? (BlasSteps){ 1, self->k } : (BlasSteps){ self->n, 1 };
}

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
