/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Squares of one vector's width are transposed in registers, so memory sees one read and one write.
 */

#include "common.h"

#define LINE_LANES (64 / sizeof (Real))

INLINE void
transpose_part (const Real *x,
                size_t x_step,
                size_t n_rows,
                size_t n_columns,
                Real *out,
                size_t out_step,
                size_t parts,
                bool stream)
{
  const size_t side = LANES / parts;
  Vector rows[LANES];

#pragma GCC unroll 16
  for (size_t k = 0; k < side; k++)
    rows[k] = k < n_rows ? load_first (x + k * x_step, n_columns * parts) : splat (0);

  transpose_square (rows, parts);

#pragma GCC unroll 16
  for (size_t k = 0; k < side; k++)
    if (k < n_columns && stream)
      store_streaming (out + k * out_step, rows[k]);
    else if (k < n_columns)
      store_some (out + k * out_step, rows[k], n_rows * parts);
}

INLINE void
transpose (const SimdGrid *from, Real *out, size_t out_step, size_t parts, bool stream)
{
  size_t side = LANES / parts;
  size_t x_step = from->row_step * parts;
  size_t n_rows = from->n_rows;
  size_t n_columns = from->n_columns;

  /* Only a vector that is a whole line can go past the caches. */
  stream &= LANES == LINE_LANES && count_unaligned (out) == 0 && out_step % side == 0;
  out_step *= parts;

  for (size_t row = 0; row < n_rows; row += side)
    for (size_t column = 0; column < n_columns; column += side)
      {
        const Real *x = (const Real *) from->data + row * x_step + column * parts;
        Real *to = out + column * out_step + row * parts;

        if (row + side <= n_rows && column + side <= n_columns)
          transpose_part (x, x_step, side, side, to, out_step, parts, stream);
        else
          transpose_part (x, x_step, least (n_rows - row, side), least (n_columns - column, side),
                          to, out_step, parts, false);
      }

  if (stream)
    finish_streaming ();
}

static void
transpose_real (const SimdGrid *from, void *out, size_t out_step, bool stream)
{
  transpose (from, out, out_step, 1, stream);
}

static void
transpose_complex (const SimdGrid *from, void *out, size_t out_step, bool stream)
{
  transpose (from, out, out_step, 2, stream);
}
