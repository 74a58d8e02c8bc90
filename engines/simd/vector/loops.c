/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Built once for each instruction set and precision, and the only file that gets that set's flags.
 * The build defines SIMD_WIDTH, SIMD_PRECISION and SIMD_TABLE. */

#include "elementwise.h"
#include "log.h"
#include "operations.h"
#include "pairs.h"
#include "reduction.h"
#include "scan.h"
#include "stencil.h"
#include "tiles.h"
#include "transpose.h"

#if SIMD_PRECISION == 64
#include "divergent.h"
#endif

static const SimdTileLoops tile_loops = {
  operations, gather, store_tile, finish_tiles, splat_value, carry, fold_rows, fold_columns,
};

const SimdLoops SIMD_TABLE[2] = {
  {
      .axpb = axpb_real,
      .axpy = axpy_real,
      .multiply = multiply_real,
      .multiply_by_real = multiply_real,
      .abs2 = abs2_real,
      .log = log_real,
      .sum = sum_real,
      .dot = dot_real,
      .max = max_real,
      .cumsum = cumsum_real,
      .laplacian = laplacian_real,
      .redo_edges = redo_edges_real,
      .transpose = transpose_real,
      .tiles = &tile_loops,
      .transpose_points = transpose_points,
      .potential = potential,
      .ball_hits = BY_PRECISION (NULL, ball_hits),
  },
  {
      .axpb = axpb_complex,
      .axpy = axpy_complex,
      .multiply = multiply_complex,
      .multiply_by_real = multiply_complex_by_real,
      .abs2 = abs2_complex,
      .sum = sum_complex,
      .dot = dot_complex,
      .cumsum = cumsum_complex,
      .laplacian = laplacian_complex,
      .redo_edges = redo_edges_complex,
      .transpose = transpose_complex,
      .tiles = &tile_loops,
  },
};
