/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vector code around a frame's transform, built once for each instruction set with vectors of
 * WIDTH bytes. All of its data is in the cache.
 *
 * FFTW transforms 2n reals as n complex numbers Z, and then spends as long again on parting the
 * spectra of the even and the odd samples. Here that pass also squares, and stores no spectrum.
 * With E = Z[k] + conj Z[n − k] and O = −i·exp (−iπk/n)·(Z[k] − conj Z[n − k]), bin k has the power
 * |E + O|²/4, and bin n − k has |E − O|²/4. */

#include "frame.h"

#if WIDTH == 32
#include <immintrin.h>
#endif

/* Both may be loaded from anywhere. Shuffles stay within a block, since others are slow. */
typedef Real Vector __attribute__ ((vector_size (WIDTH), aligned (sizeof (Real)), may_alias));
typedef Real Block __attribute__ ((vector_size (16), aligned (sizeof (Real)), may_alias));

#define LANES (8 * WIDTH / PRECISION)
#define BLOCK_LANES (8 * 16 / PRECISION)
#define AT(pointer) (*(Vector *) (pointer))

/* Of the blocks that start at lane @i: the even or odd lanes of two, in order or backwards. */
#if PRECISION == 32
#define RISING(i, a, b, odd) (a)[i + odd], (a)[i + 2 + odd], (b)[i + odd], (b)[i + 2 + odd]
#define FALLING(i, a, b, odd) (b)[i + 2 + odd], (b)[i + odd], (a)[i + 2 + odd], (a)[i + odd]
#define REVERSED(i, v) (v)[i + 3], (v)[i + 2], (v)[i + 1], (v)[i]
#else
#define RISING(i, a, b, odd) (a)[i + odd], (b)[i + odd]
#define FALLING(i, a, b, odd) (b)[i + odd], (a)[i + odd]
#define REVERSED(i, v) (v)[i + 1], (v)[i]
#endif

#if WIDTH == 32
#define SHUFFLE(how, ...) ((Vector){ how (0, __VA_ARGS__), how (BLOCK_LANES, __VA_ARGS__) })
#else
#define SHUFFLE(how, ...) ((Vector){ how (0, __VA_ARGS__) })
#endif

/* A vector's blocks lie @stride numbers apart. */
static inline Vector
load_blocks (const Real *from, gssize stride)
{
#if WIDTH == 32
  return (Vector) _mm256_loadu2_m128 ((const float *) (from + stride), (const float *) from);
#else
  return AT (from);
#endif
}

static inline void
store_blocks (Real *to, gssize stride, Vector v)
{
#if WIDTH == 32
  _mm256_storeu2_m128 ((float *) (to + stride), (float *) to, (__m256) v);
#else
  AT (to) = v;
#endif
}

static inline Block
add_blocks (Vector v)
{
#if WIDTH == 32
  return (Block) _mm256_castps256_ps128 ((__m256) v) +
         (Block) _mm256_extractf128_ps ((__m256) v, 1);
#else
  return v;
#endif
}

/* Sets `low` and `high` from Z[k], Z[n − k] and the root, for numbers or for vectors of them. */
#define PART(Type, a_re, a_im, b_re, b_im, cosine, sine)           \
  G_STMT_START                                                     \
  {                                                                \
    Type e_re = (a_re) + (b_re);                                   \
    Type e_im = (a_im) - (b_im);                                   \
    Type d_re = (a_re) - (b_re);                                   \
    Type d_im = (a_im) + (b_im);                                   \
    Type o_re = (cosine) *d_im - (sine) *d_re;                     \
    Type minus_o_im = (cosine) *d_re + (sine) *d_im;               \
                                                                   \
    low = SQUARED (e_re + o_re, e_im - minus_o_im) * (Real) 0.25;  \
    high = SQUARED (e_re - o_re, e_im + minus_o_im) * (Real) 0.25; \
  }                                                                \
  G_STMT_END

#define SQUARED(re, im) ((re) * (re) + (im) * (im))

static void
apply_window (const Real *x, const Real *window, Real *out, gsize n)
{
  gsize i = 0;

#pragma GCC unroll 4
  for (; i + LANES <= n; i += LANES)
    AT (out + i) = AT (x + i) * AT (window + i);
  for (; i < n; i++)
    out[i] = x[i] * window[i];
}

static void
part_and_square (const Real *z, const Real *roots, Real *out, gsize n)
{
  const Real *cosines = roots;
  const Real *sines = cosines + n / 2 + 1;
  gsize k = 1;

  out[0] = (z[0] + z[1]) * (z[0] + z[1]);
  out[n] = (z[0] - z[1]) * (z[0] - z[1]);

  for (; k + LANES - 1 <= n / 2; k += LANES)
    {
      const gssize stride = BLOCK_LANES;
      gsize mirror = n - k - (BLOCK_LANES - 1);
      Vector a0 = load_blocks (z + 2 * k, 2 * stride);
      Vector a1 = load_blocks (z + 2 * k + stride, 2 * stride);
      Vector b0 = load_blocks (z + 2 * mirror, -2 * stride);
      Vector b1 = load_blocks (z + 2 * mirror + stride, -2 * stride);
      Vector low;
      Vector high;

      PART (Vector, SHUFFLE (RISING, a0, a1, 0), SHUFFLE (RISING, a0, a1, 1),
            SHUFFLE (FALLING, b0, b1, 0), SHUFFLE (FALLING, b0, b1, 1), AT (cosines + k),
            AT (sines + k));
      AT (out + k) = low;
      store_blocks (out + mirror, -stride, SHUFFLE (REVERSED, high));
    }

  for (; k <= n / 2; k++)
    {
      const Real *b = z + 2 * (n - k);
      Real low;
      Real high;

      PART (Real, z[2 * k], z[2 * k + 1], b[0], b[1], cosines[k], sines[k]);
      out[k] = low;
      out[n - k] = high;
    }
}

/* Adds @n_rows rows of the matrix, each times its power, so that @out is read and written once. */
G_ALWAYS_INLINE static inline void
add_rows (const Real *rows, const Real *powers, gsize n_rows, Real *restrict out, gsize n)
{
  gsize j = 0;

  for (; j + LANES <= n; j += LANES)
    {
      Vector sum = AT (out + j);

#pragma GCC unroll 4
      for (gsize i = 0; i < n_rows; i++)
        sum += powers[i] * AT (rows + i * n + j);
      AT (out + j) = sum;
    }

  for (; j < n; j++)
    for (gsize i = 0; i < n_rows; i++)
      out[j] += powers[i] * rows[i * n + j];
}

static void
apply_matrix (const Bank *bank, const Real *powers, Real *out)
{
  gsize n = bank->n_bands;
  gsize bin = 0;

  memset (out, 0, n * sizeof (Real));

  for (; bin + 4 <= bank->n_bins; bin += 4)
    {
      const Real four[] = { powers[bin], powers[bin + 1], powers[bin + 2], powers[bin + 3] };

      add_rows (bank->matrix + bin * n, four, 4, out, n);
    }
  for (; bin < bank->n_bins; bin++)
    add_rows (bank->matrix + bin * n, powers + bin, 1, out, n);
}

static inline Vector
add_pairs (Vector a, Vector b)
{
  return SHUFFLE (RISING, a, b, 0) + SHUFFLE (RISING, a, b, 1);
}

static inline void
store_totals (const Vector sums[BANK_GROUP], Real *out)
{
  Vector low = add_pairs (sums[0], sums[1]);
  Vector high = add_pairs (sums[2], sums[3]);

#if PRECISION == 32
  *(Block *) out = add_blocks (add_pairs (low, high));
#else
  *(Block *) out = add_blocks (low);
  *(Block *) (out + BLOCK_LANES) = add_blocks (high);
#endif
}

static void
apply_groups (const Bank *bank, const Real *powers, Real *out)
{
  const Real *weights = bank->weights;
  const BandGroup *group = bank->groups;
  gsize n_spare = bank->n_bands % BANK_GROUP;
  Real spare[BANK_GROUP] = { 0 };

  for (gsize j = 0; j < bank->n_bands; j += BANK_GROUP, group++)
    {
      Vector sums[BANK_GROUP] = { 0 };

      for (gsize i = 0; i < group->length; i += LANES)
#pragma GCC unroll 4
        for (gsize k = 0; k < BANK_GROUP; k++)
          sums[k] += AT (powers + group->begin[k] + i) * AT (weights + k * group->length + i);
      weights += BANK_GROUP * group->length;

      store_totals (sums, j + BANK_GROUP <= bank->n_bands ? out + j : spare);
    }

  memcpy (out + bank->n_bands - n_spare, spare, n_spare * sizeof (Real));
}

static void
apply_bank (const Bank *bank, const Real *powers, Real *out)
{
  (bank->groups != NULL ? apply_groups : apply_matrix) (bank, powers, out);
}

const FrameLoops TABLE = { apply_window, part_and_square, apply_bank };
