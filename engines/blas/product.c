/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cuts the output into one tile for each thread, and gives each tile to OpenBLAS, which runs it on
 * the thread that asks. No sum is shared between threads. */

#include "product.h"

#include "library.h"

#include <cblas.h>

/* OpenBLAS takes lengths and strides as ints. Tests set a lower limit. */
#ifndef MAX_EXTENT
#define MAX_EXTENT ((gsize) 1 << 30)
#endif

/* What makes a tile worth a thread: this many multiplications, or this many bytes of factors. */
#define TILE_PRODUCTS 600e3
#define TILE_BYTES 200e3

/* Tiles start on multiples of this, so that OpenBLAS's widest kernels cover them. */
#define TILE_ALIGNMENT 16

/* Part of a product, within OpenBLAS's limits. */
typedef struct
{
  int m;
  int k;
  int n;
  const void *a;
  const void *b;
  void *out;
  int a_stride;
  /* The output's too. */
  int b_stride;
  gboolean adds;
} Block;

typedef struct
{
  const BlasProduct *product;
  gsize n_down;
  gsize n_across;
} Grid;

static const float single_factors[2][2] = { { 0, 0 }, { 1, 0 } };
static const double double_factors[2][2] = { { 0, 0 }, { 1, 0 } };

/* Calls the routine for an element type through @form, which takes it and its alpha and beta. */
#define DISPATCH(form, dtype, routine, adds)                            \
  switch (dtype)                                                        \
    {                                                                   \
    case COHERIQ_KERNELS_DTYPE_FLOAT32:                                 \
      form (cblas_s##routine, 1, single_factors[adds][0]);              \
      break;                                                            \
    case COHERIQ_KERNELS_DTYPE_FLOAT64:                                 \
      form (cblas_d##routine, 1, double_factors[adds][0]);              \
      break;                                                            \
    case COHERIQ_KERNELS_DTYPE_COMPLEX64:                               \
      form (cblas_c##routine, single_factors[1], single_factors[adds]); \
      break;                                                            \
    case COHERIQ_KERNELS_DTYPE_COMPLEX128:                              \
      form (cblas_z##routine, double_factors[1], double_factors[adds]); \
      break;                                                            \
    }

#define MATRIX_BY_COLUMN(function, alpha, beta)                                                   \
  function (CblasRowMajor, CblasNoTrans, p->m, p->k, alpha, p->a, p->a_stride, p->b, p->b_stride, \
            beta, p->out, p->b_stride)
#define ROW_BY_MATRIX(function, alpha, beta)                                                \
  function (CblasRowMajor, CblasTrans, p->k, p->n, alpha, p->b, p->b_stride, p->a, 1, beta, \
            p->out, 1)
#define MATRIX_BY_MATRIX(function, alpha, beta)                                                    \
  function (CblasRowMajor, CblasNoTrans, CblasNoTrans, p->m, p->n, p->k, alpha, p->a, p->a_stride, \
            p->b, p->b_stride, beta, p->out, p->b_stride)

static void
multiply_block (CoheriqKernelsDtype dtype, const Block *p)
{
  if (p->m > 1 && p->b_stride > 1)
    {
      DISPATCH (MATRIX_BY_MATRIX, dtype, gemm, p->adds);
      return;
    }

  /* With a beta of 0, gemv in some versions keeps the NaNs that the output held. */
  if (!p->adds)
    memset (p->out, 0, (gsize) p->m * p->n * coheriq_kernels_dtype_get_size (dtype));

  if (p->b_stride == 1)
    {
      DISPATCH (MATRIX_BY_COLUMN, dtype, gemv, TRUE);
    }
  else
    {
      DISPATCH (ROW_BY_MATRIX, dtype, gemv, TRUE);
    }
}

/* Where part @i of @n_parts starts. */
static gsize
cut (gsize length, gsize i, gsize n_parts)
{
  gsize unit = length >= n_parts * 4 * TILE_ALIGNMENT ? TILE_ALIGNMENT : 1;

  return i == n_parts ? length : length / unit * i / n_parts * unit;
}

/* A matrix whose rows are too long for a stride is taken one row at a time, which needs none. */
static void
multiply_tile (gsize task, guint thread, gpointer user_data)
{
  const Grid *grid = user_data;
  const BlasProduct *p = grid->product;
  gsize size = coheriq_kernels_dtype_get_size (p->dtype);
  gsize top = cut (p->m, task / grid->n_across, grid->n_down);
  gsize bottom = cut (p->m, task / grid->n_across + 1, grid->n_down);
  gsize left = cut (p->n, task % grid->n_across, grid->n_across);
  gsize right = cut (p->n, task % grid->n_across + 1, grid->n_across);
  gsize m_step = MAX (p->k, p->n) > MAX_EXTENT ? 1 : MAX_EXTENT;
  gsize k_step = p->n > MAX_EXTENT ? 1 : MAX_EXTENT;

  for (gsize i = top; i < bottom; i += m_step)
    for (gsize j = left; j < right; j += MAX_EXTENT)
      for (gsize l = 0; l < p->k; l += k_step)
        {
          Block block = {
            .m = (int) MIN (bottom - i, m_step),
            .k = (int) MIN (p->k - l, k_step),
            .n = (int) MIN (right - j, MAX_EXTENT),
            .a = p->a + (i * p->k + l) * size,
            .b = p->b + (l * p->n + j) * size,
            .out = p->out + (i * p->n + j) * size,
            .a_stride = (int) MIN (p->k, MAX_EXTENT),
            .b_stride = (int) MIN (p->n, MAX_EXTENT),
            .adds = l > 0,
          };

          multiply_block (p->dtype, &block);
        }
}

static gsize
count_tiles (const BlasProduct *p, guint n_threads)
{
  double size = (double) coheriq_kernels_dtype_get_size (p->dtype);
  double products = (double) p->m * (double) p->k * (double) p->n * size / sizeof (float);
  double bytes = (double) (p->m * p->k + p->k * p->n) * size;
  double worth = MAX (products / TILE_PRODUCTS, bytes / TILE_BYTES);

  return MIN ((gsize) CLAMP (worth, 1, n_threads), MAX (p->m, p->n));
}

/* Each tile reads whole rows of a and whole columns of b, so the squarest tiles read least. */
static Grid
choose_grid (const BlasProduct *p, gsize n_tiles)
{
  Grid best = { p, n_tiles, 1 };

  for (gsize across = 2; across <= n_tiles; across++)
    if (n_tiles % across == 0 &&
        across * p->m + n_tiles / across * p->n < best.n_across * p->m + best.n_down * p->n)
      best = (Grid){ p, n_tiles / across, across };

  return best;
}

void
blas_product_run (const BlasProduct *self, CoheriqKernelsScheduler *scheduler, guint n_threads)
{
  gsize n_tiles = count_tiles (self, n_threads);
  Grid grid = n_tiles > 1 ? choose_grid (self, n_tiles) : (Grid){ self, 1, 1 };

  blas_library_enter ();
  if (n_tiles > 1)
    coheriq_kernels_scheduler_run (scheduler, n_tiles, multiply_tile, &grid);
  else
    multiply_tile (0, 0, &grid);
  blas_library_leave ();
}
