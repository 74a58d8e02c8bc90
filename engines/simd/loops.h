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
