/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cuts the output into one tile for each thread, and gives each tile to OpenBLAS, which runs it on
 * the thread that asks. No sum is shared between threads.
 *
 * OpenBLAS cannot be interrupted, so a large tile goes to it in blocks of about 0.1 s. */

#include "product.h"

#include "library.h"

#include <cblas.h>
#include <glib/gi18n-lib.h>

/* OpenBLAS takes lengths and strides as ints. Tests set a lower limit. */
#ifndef MAX_EXTENT
#define MAX_EXTENT ((gsize) 1 << 30)
#endif

/* What makes a tile worth a thread: this many multiplications, or this many bytes of factors. */
#define TILE_PRODUCTS 600e3
#define TILE_BYTES 200e3

/* Work is counted in multiplications of single precision. Reading or writing a byte counts too. */
#define BLOCK_WORK 3e9
#define BYTE_WORK 16

/* A product within both is one block on one thread in every type, and goes straight to OpenBLAS. */
#define SHORT_PRODUCTS 262144
#define SHORT_ELEMENTS 16384

/* OpenBLAS works through the inner length a few hundred at a time, so cutting that costs least. */
#define INNER_WEIGHT 8

/* For a small output, OpenBLAS allocates in proportion to the inner length, and does not check. */
#define MAX_INNER_LENGTH 4096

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
  int b_stride;
  int out_stride;
  gboolean adds;
} Block;

typedef struct
{
  const BlasProduct *product;
  gsize n_down;
  gsize n_across;
  GCancellable *cancellable;
  /* Whether a block was left out. Any thread may set it. */
  gboolean is_incomplete;
} Grid;

typedef struct
{
  gsize m;
  gsize k;
  gsize n;
} Extent;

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

#define TRANSPOSE(is_transposed) ((is_transposed) ? CblasTrans : CblasNoTrans)
#define MATRIX_BY_COLUMN(function, alpha, beta)                                               \
  function (CblasRowMajor, TRANSPOSE (turns_a), turns_a ? p->k : p->m, turns_a ? p->m : p->k, \
            alpha, p->a, p->a_stride, p->b, 1, beta, p->out, 1)
#define ROW_BY_MATRIX(function, alpha, beta)                                                   \
  function (CblasRowMajor, TRANSPOSE (!turns_b), turns_b ? p->n : p->k, turns_b ? p->k : p->n, \
            alpha, p->b, p->b_stride, p->a, turns_a ? p->a_stride : 1, beta, p->out, 1)
#define MATRIX_BY_MATRIX(function, alpha, beta)                                               \
  function (CblasRowMajor, TRANSPOSE (turns_a), TRANSPOSE (turns_b), p->m, p->n, p->k, alpha, \
            p->a, p->a_stride, p->b, p->b_stride, beta, p->out, p->out_stride)

static void
multiply_block (const BlasProduct *product, const Block *p)
{
  CoheriqKernelsDtype dtype = product->dtype;
  gboolean turns_a = product->transpose_a;
  gboolean turns_b = product->transpose_b;

  if (p->m > 1 && product->n > 1)
    {
      DISPATCH (MATRIX_BY_MATRIX, dtype, gemm, p->adds);
      return;
    }

  /* With a beta of 0, gemv in some versions keeps the NaNs that the output held. */
  if (!p->adds)
    memset (p->out, 0, (gsize) p->m * p->n * coheriq_kernels_dtype_get_size (dtype));

  if (product->n == 1)
    {
      DISPATCH (MATRIX_BY_COLUMN, dtype, gemv, TRUE);
    }
  else
    {
      DISPATCH (ROW_BY_MATRIX, dtype, gemv, TRUE);
    }
}

/* The part of @p that starts at row @i, term @l and column @j. */
static inline Block
describe_block (const BlasProduct *p, gsize i, gsize l, gsize j, Extent extent)
{
  gsize size = coheriq_kernels_dtype_get_size (p->dtype);
  BlasSteps a = blas_product_get_a_steps (p);
  BlasSteps b = blas_product_get_b_steps (p);

  return (Block){
    .m = (int) extent.m,
    .k = (int) extent.k,
    .n = (int) extent.n,
    .a = p->a + (i * a.down + l * a.across) * size,
    .b = p->b + (l * b.down + j * b.across) * size,
    .out = p->out + (i * p->n + j) * size,
    .a_stride = (int) MIN (MAX (a.down, a.across), MAX_EXTENT),
    .b_stride = (int) MIN (MAX (b.down, b.across), MAX_EXTENT),
    .out_stride = (int) MIN (p->n, MAX_EXTENT),
    .adds = l > 0,
  };
}

/* Where part @i of @n_parts starts. */
static gsize
cut (gsize length, gsize i, gsize n_parts)
{
  gsize unit = length >= n_parts * 4 * TILE_ALIGNMENT ? TILE_ALIGNMENT : 1;

  g_assert (n_parts > 0);
  return i >= n_parts ? length : length / unit * i / n_parts * unit;
}

static double
count_work (CoheriqKernelsDtype dtype, Extent e)
{
  double size = (double) coheriq_kernels_dtype_get_size (dtype);
  double n_parts = dtype == coheriq_kernels_dtype_get_real (dtype) ? 1 : 2;

  return (double) e.m * (double) e.k * (double) e.n * n_parts * size / sizeof (float) +
         (double) (e.m * e.k + e.k * e.n + e.m * e.n) * size * BYTE_WORK;
}

/* Halves the tile until it is little enough work. A matrix whose rows are too long for a stride is
 * taken one row at a time, which needs none. */
static Extent
choose_block (const BlasProduct *p, Extent tile)
{
  gboolean is_long_m = p->m > MAX_EXTENT;
  gboolean is_long_k = p->k > MAX_EXTENT;
  gboolean is_long_n = p->n > MAX_EXTENT;
  Extent block = {
    MIN (tile.m, is_long_n || (is_long_k && !p->transpose_a) ? 1 : MAX_EXTENT),
    MIN (tile.k, (is_long_n && !p->transpose_b) || (is_long_m && p->transpose_a) ? 1 : MAX_EXTENT),
    MIN (tile.n, is_long_k && p->transpose_b ? 1 : MAX_EXTENT),
  };

  if (block.m > 1 && p->n > 1)
    block.k = MIN (block.k, MAX_INNER_LENGTH);

  while (count_work (p->dtype, block) > BLOCK_WORK)
    {
      gsize *longest = block.m > block.n ? &block.m : &block.n;

      if (INNER_WEIGHT * block.k > *longest)
        longest = &block.k;
      *longest = ((*longest - 1) / 2 + TILE_ALIGNMENT) / TILE_ALIGNMENT * TILE_ALIGNMENT;
    }

  return block;
}

/* OpenBLAS takes longer to start on a complex row of one or two elements than to finish it. */
static inline gboolean
is_thin (const BlasProduct *p)
{
  return p->k <= 2 && p->n == 1 && !p->transpose_a &&
         p->dtype != coheriq_kernels_dtype_get_real (p->dtype);
}

static inline gboolean
run_block (const Grid *grid, const Block *block)
{
  const BlasProduct *p = grid->product;

  if (is_thin (p))
    {
      blas_product_run_plainly (
          &(BlasProduct){ p->dtype, (gsize) block->m, p->k, 1, block->a, block->b, block->out });
      return TRUE;
    }

  if (!blas_library_enter ((guint) (grid->n_down * grid->n_across), grid->cancellable))
    return FALSE;

  multiply_block (p, block);
  blas_library_leave ();
  return TRUE;
}

static void
multiply_tile (gsize task, guint thread, gpointer user_data)
{
  Grid *grid = user_data;
  const BlasProduct *p = grid->product;
  gsize top = cut (p->m, task / grid->n_across, grid->n_down);
  gsize bottom = cut (p->m, task / grid->n_across + 1, grid->n_down);
  gsize left = cut (p->n, task % grid->n_across, grid->n_across);
  gsize right = cut (p->n, task % grid->n_across + 1, grid->n_across);
  Extent step = choose_block (p, (Extent){ bottom - top, p->k, right - left });

  for (gsize i = top; i < bottom; i += step.m)
    for (gsize j = left; j < right; j += step.n)
      for (gsize l = 0; l < p->k; l += step.k)
        {
          Block block = describe_block (p, i, l, j,
                                        (Extent){ MIN (bottom - i, step.m), MIN (p->k - l, step.k),
                                                  MIN (right - j, step.n) });

          if (g_cancellable_is_cancelled (grid->cancellable) || !run_block (grid, &block))
            {
              g_atomic_int_set (&grid->is_incomplete, TRUE);
              return;
            }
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

G_NO_INLINE static gboolean
run_tiles (Grid *grid, CoheriqKernelsScheduler *scheduler, guint n_threads)
{
  guint limit = coheriq_kernels_get_thread_limit ();
  gsize n_tiles = count_tiles (grid->product, MIN (n_threads, limit));

  *grid = choose_grid (grid->product, n_tiles);
  grid->cancellable = g_cancellable_get_current ();

  if (n_tiles > 1)
    coheriq_kernels_scheduler_run (scheduler, n_tiles, multiply_tile, grid);
  else
    multiply_tile (0, 0, grid);

  return !grid->is_incomplete;
}

static gboolean
is_short (const BlasProduct *p)
{
  return MAX (MAX (p->m, p->n), p->k) <= MIN (MAX_INNER_LENGTH, MAX_EXTENT) &&
         p->m * p->k * p->n <= SHORT_PRODUCTS && (p->m + p->n) * p->k <= SHORT_ELEMENTS;
}

gboolean
blas_product_run (const BlasProduct *self,
                  CoheriqKernelsScheduler *scheduler,
                  guint n_threads,
                  GError **error)
{
  Grid grid = { self, 1, 1 };
  Block whole = describe_block (self, 0, 0, 0, (Extent){ self->m, self->k, self->n });

  if (is_short (self) ? run_block (&grid, &whole) : run_tiles (&grid, scheduler, n_threads))
    return TRUE;

  if (!g_cancellable_set_error_if_cancelled (grid.cancellable, error))
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_FAILED,
                 _ ("There is not enough memory for OpenBLAS’s buffer of 128 MiB"));
  return FALSE;
}
