/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The seam between the engine, which splits a call into tasks, and the vector code, which does one
 * task on one thread. The vector code sees nothing but this file. Lengths count elements. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct
{
  double re;
  double im;
} SimdNumber;

/* The operands of a loop that fills @out. With @stream, it writes past the caches if it can. */
typedef struct
{
  const void *x;
  const void *y;
  void *out;
  double a;
  double b;
  bool stream;
  /* After how many elements y starts again. */
  size_t period;
} SimdSpan;

/* All the x coordinates of some points, then all y and all z, @stride elements apart. */
typedef struct
{
  void *axes;
  size_t stride;
  const void *weights;
  /* Whether a squared distance could overflow or underflow. Transposing sets it. */
  bool is_extreme;
} SimdPoints;

/* Every instruction set's tile of points divides this. */
#define SIMD_PAIRS_TILE 1024

typedef void (*SimdMapLoop) (const SimdSpan *span, size_t n);
typedef SimdNumber (*SimdReduceLoop) (const void *x, const void *y, size_t n);

/* The values of one step of an expression, for a tile. Value i is at i & mask, so a mask of 0 says
 * that all are alike, and `data` is then one whole vector of them. */
typedef struct
{
  const void *data;
  size_t mask;
} SimdValues;

#define SIMD_WIDEST 64

/* Fills @out with @n values. It may be the data of an argument of the same precision. */
typedef void (*SimdOperationLoop) (
    void *out, const SimdValues *a, const SimdValues *b, const SimdValues *c, size_t n);

typedef struct
{
  const char *name;
  SimdOperationLoop loop;
} SimdOperation;

/* Real numbers in rows and columns, which lie the given numbers of them apart. */
typedef struct
{
  void *data;
  size_t n_rows;
  size_t n_columns;
  size_t row_step;
  size_t column_step;
} SimdGrid;

/* In the order of CoheriqKernelsReduction. */
typedef enum
{
  SIMD_FOLD_SUM,
  SIMD_FOLD_MAX,
  SIMD_FOLD_MIN,
} SimdFold;

/* What an expression needs in one precision. */
typedef struct
{
  /* It ends with one that has no name. */
  const SimdOperation *operations;
  /* Copies a grid to @out, row after row. It may write a vector more than that. */
  void (*gather) (void *out, const SimdGrid *from);
  /* Writes @n numbers, or if there is @im complex ones. Streaming needs finish () afterwards. */
  void (*store) (void *out, const SimdValues *re, const SimdValues *im, size_t n, bool stream);
  void (*finish) (void);
  /* Fills one vector. */
  void (*splat) (void *out, double value);
  /* Adds @n terms to as many compensated totals, and clears them. All are whole vectors. */
  void (*carry) (void *totals, void *lost, void *terms, size_t n);
  /* Reduces each row, or each column, of a dense @from to one number. Those go @step apart. */
  void (*fold_rows) (SimdFold fold, const SimdGrid *from, void *out, size_t step);
  void (*fold_columns) (SimdFold fold, const SimdGrid *from, void *out, size_t step);
} SimdTileLoops;

/* In the order of CoheriqKernelsEdge. */
typedef enum
{
  SIMD_EDGE_NEAREST,
  SIMD_EDGE_ZERO,
  SIMD_EDGE_WRAP,
} SimdEdge;

/* The loops for one element type. Those that the type has no kernel for are NULL. */
typedef struct
{
  SimdMapLoop axpb;
  SimdMapLoop axpy;
  SimdMapLoop multiply;
  SimdMapLoop multiply_by_real;
  SimdMapLoop abs2;
  SimdMapLoop log;
  SimdReduceLoop sum;
  SimdReduceLoop dot;
  SimdReduceLoop max;
  /* Starts from a + bi. Meanwhile it brings as much of y, unless that is NULL, into the cache. */
  SimdMapLoop cumsum;
  /* Fills the elements from @begin to before @end, in row-major order. */
  void (*laplacian) (
      const SimdSpan *span, size_t n_rows, size_t n_columns, size_t begin, size_t end);
  /* Does again those of them that are at an edge. With no rows, the grid is a line. */
  void (*redo_edges) (const SimdSpan *span,
                      SimdEdge edge,
                      size_t n_rows,
                      size_t n_columns,
                      size_t begin,
                      size_t end);
  /* Copies the columns of @from, whose steps count elements, to rows that lie @out_step apart. */
  void (*transpose) (const SimdGrid *from, void *out, size_t out_step, bool stream);
  const SimdTileLoops *tiles;
  void (*transpose_points) (SimdPoints *points, const void *rows, size_t n);
  /* Pairs each point from @begin to before @end with those before it, from @first to before @last.
   * Both of these are multiples of SIMD_PAIRS_TILE, unless @last is @end. */
  double (*potential) (
      const SimdPoints *points, size_t begin, size_t end, size_t first, size_t last);
  /* It has no element type, and is found under float64, whose lanes it shares. */
  uint64_t (*ball_hits) (uint64_t begin, uint64_t end, unsigned dims, uint64_t seed);
} SimdLoops;

/* Each is one build of vector/loops.c: the real type's loops, then the complex type's. */
extern const SimdLoops simd_loops_baseline_32[2];
extern const SimdLoops simd_loops_baseline_64[2];
extern const SimdLoops simd_loops_avx2_32[2];
extern const SimdLoops simd_loops_avx2_64[2];
extern const SimdLoops simd_loops_avx512_32[2];
extern const SimdLoops simd_loops_avx512_64[2];
