/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The grid is one run of lanes, so vectors stay full and aligned at any width; one that holds the
 * end of a row masks the neighbours across it. The rows above and below come from the cache, so
 * memory sees one read and one write. A term meets at most five roundings of ε/2. */

#include "common.h"

typedef struct
{
  Vector a;
  Vector b;
  /* Each lane's number, modulo the width. */
  Ints columns;
  const Real *x;
  /* These count lanes. The rows above and below are 0 away where they are missing. */
  size_t parts;
  size_t width;
  size_t above;
  size_t below;
  size_t column;
} Stencil;

#define STENCIL_NARROW ((size_t) 4 * LANES)
#define STENCIL_AHEAD (1024 / sizeof (Real))

INLINE Vector
stencil_combine (const Stencil *s, Vector centre, Vector sideways, Vector upright)
{
  return multiply_add (s->a, multiply_add (splat (-4), centre, sideways + upright), s->b * centre);
}

/* The column of each lane of the next vector. A wide row is first cut down to its two ends, whose
 * columns fit in a lane. */
INLINE Ints
stencil_get_columns (const Stencil *s, size_t width)
{
  size_t rest = least (s->width - s->column, STENCIL_NARROW / 2);
  size_t column = s->width == width || s->column < s->parts ? s->column : width - rest;
  Ints columns = s->columns + (Int) column;

  return columns - ((columns >= (Int) width) & (Int) width);
}

INLINE bool
stencil_is_inside (const Stencil *s)
{
  return s->column >= s->parts && s->column + LANES + s->parts <= s->width;
}

/* For a vector that holds no end of a row. A line has no rows above and below to read. */
INLINE Vector
stencil_inside (const Stencil *s, size_t i, bool is_line)
{
  const Real *x = s->x + i;
  Vector centre = load (x);
  Vector upright = is_line ? centre + centre : load (x - s->above) + load (x + s->below);

  return stencil_combine (s, centre, load (x - s->parts) + load (x + s->parts), upright);
}

INLINE Vector
stencil_next (Stencil *s, size_t i, size_t count)
{
  const Real *x = s->x + i;
  size_t width = least (s->width, STENCIL_NARROW);
  Ints columns = stencil_get_columns (s, width);
  Vector centre = load_first (x, count);
  Vector left = choose (columns < (Int) s->parts, centre, load_first (x - s->parts, count));
  Vector right =
      choose (columns >= (Int) (width - s->parts), centre, load_first (x + s->parts, count));
  Vector upright = load_first (x - s->above, count) + load_first (x + s->below, count);

  s->column += count;
  while (s->column >= s->width)
    s->column -= s->width;

  return stencil_combine (s, centre, left + right, upright);
}

/* Each vector is stored after the next is read. Large arrays start at the same place in their
 * pages, so a left neighbour's address looks like that of the last store, and its load would wait
 * for that. */
INLINE void
stencil_fill_inside (const Stencil *s, Real *out, size_t i, size_t end, bool stream, bool is_line)
{
  Vector pending = stencil_inside (s, i, is_line);

#pragma GCC unroll 2
  for (; i + LANES < end; i += LANES)
    {
      Vector next = stencil_inside (s, i + LANES, is_line);

      if (stream)
        __builtin_prefetch (s->x + s->below + i + STENCIL_AHEAD);
      store_either (out + i, pending, stream);
      pending = next;
    }

  store_either (out + i, pending, stream);
}

/* Fills whole vectors from @i on, and returns where they end. */
INLINE size_t
stencil_fill_vectors (Stencil *s, Real *out, size_t i, size_t end, bool stream, bool is_line)
{
  while (i + LANES <= end)
    if (stencil_is_inside (s))
      {
        size_t length = least (s->width - s->parts - s->column, end - i) / LANES * LANES;

        stencil_fill_inside (s, out, i, i + length, stream, is_line);
        s->column += length;
        i += length;
      }
    else
      {
        store_either (out + i, stencil_next (s, i, LANES), stream);
        i += LANES;
      }

  return i;
}

/* As FILL does, but with a plain loop between the ends of the rows. */
INLINE void
stencil_fill (Stencil *s, Real *out, size_t i, size_t end, bool stream)
{
  size_t head = count_unaligned (out + i);
  bool aligns = end - i >= (size_t) 16 * LANES && head % s->parts == 0;
  bool is_line = s->above == s->below && s->below == 0;

  if (aligns && head > 0)
    {
      store_first (out + i, stencil_next (s, i, head), head);
      i += head;
    }

  if (aligns && stream)
    {
      i = is_line ? stencil_fill_vectors (s, out, i, end, true, true)
                  : stencil_fill_vectors (s, out, i, end, true, false);
      finish_streaming ();
    }
  else
    i = is_line ? stencil_fill_vectors (s, out, i, end, false, true)
                : stencil_fill_vectors (s, out, i, end, false, false);

  if (i < end)
    store_first (out + i, stencil_next (s, i, (end - i) % LANES), (end - i) % LANES);
}

/* For the grid's first and last elements, which have a side that may not be read. */
static inline void
stencil_corner (const Stencil *s, Real *out, size_t at, size_t size)
{
  bool is_wide = s->width > s->parts;

  for (size_t i = at; i < at + s->parts; i++)
    {
      Real left = s->x[at > 0 && is_wide ? i - s->parts : i];
      Real right = s->x[at == 0 && is_wide ? i + s->parts : i];
      Real above = s->x[i >= s->width ? i - s->width : i];
      Real below = s->x[i + s->width < size ? i + s->width : i];

      out[i] = stencil_combine (s, splat (s->x[i]), splat (left + right), splat (above + below))[0];
    }
}

INLINE void
laplacian (
    const SimdSpan *span, size_t n_rows, size_t width, size_t begin, size_t end, size_t parts)
{
  Stencil s = {
    splat ((Real) span->a), splat ((Real) span->b), LANE_NUMBERS, span->x, parts, width
  };
  Real *out = span->out;
  size_t size = n_rows * width;

  if (width < LANES)
    for (Int multiple = (Int) width * LANES / 2; multiple >= (Int) width; multiple /= 2)
      s.columns -= (s.columns >= multiple) & multiple;

  if (begin == 0)
    {
      stencil_corner (&s, out, 0, size);
      begin = parts;
    }
  if (end == size)
    {
      end -= parts;
      stencil_corner (&s, out, end, size);
    }

  /* The first row, those in the middle, and the last. */
  s.column = begin < width ? begin : begin % width;
  while (begin < end)
    {
      size_t stop;

      s.above = begin < width ? 0 : width;
      s.below = begin < size - width ? width : 0;
      stop = least (end, s.above == 0 ? width : size - s.below);
      stencil_fill (&s, out, begin, stop, span->stream);
      begin = stop;
    }
}

static void
laplacian_real (const SimdSpan *span, size_t n_rows, size_t n_columns, size_t begin, size_t end)
{
  laplacian (span, n_rows, n_columns, begin, end, 1);
}

static void
laplacian_complex (const SimdSpan *span, size_t n_rows, size_t n_columns, size_t begin, size_t end)
{
  laplacian (span, n_rows, 2 * n_columns, 2 * begin, 2 * end, 2);
}

/* The neighbour of lane @i that is @step lanes away, on a line where @i is at @place of @length. */
INLINE Real
stencil_neighbour (
    const Real *x, size_t i, ptrdiff_t step, size_t place, size_t length, SimdEdge edge)
{
  if (place != (step < 0 ? 0 : length - 1))
    return x[i + step];

  return edge == SIMD_EDGE_ZERO ? 0 : x[i - step * (length - 1)];
}

/* The edges are few, so they are done one lane at a time. */
INLINE void
redo_edges (const SimdSpan *span,
            SimdEdge edge,
            size_t n_rows,
            size_t n_columns,
            size_t begin,
            size_t end,
            size_t parts)
{
  ptrdiff_t across = (ptrdiff_t) parts;
  ptrdiff_t down = (ptrdiff_t) (n_columns * parts);
  size_t row = begin / n_columns;
  size_t column = begin % n_columns;
  const Real *x = span->x;

  for (size_t at = begin; at < end; at++, column++)
    {
      if (column == n_columns)
        {
          column = 0;
          row++;
        }
      if (column > 0 && (n_rows == 0 || (row > 0 && row < n_rows - 1)))
        {
          at += n_columns - 1 - column;
          column = n_columns - 1;
        }

      for (size_t i = at * parts; at < end && i < (at + 1) * parts; i++)
        {
          Real sum = stencil_neighbour (x, i, -across, column, n_columns, edge) +
                     stencil_neighbour (x, i, across, column, n_columns, edge) - 2 * x[i];

          if (n_rows > 0)
            sum += stencil_neighbour (x, i, -down, row, n_rows, edge) +
                   stencil_neighbour (x, i, down, row, n_rows, edge) - 2 * x[i];
          ((Real *) span->out)[i] = (Real) span->a * sum + (Real) span->b * x[i];
        }
    }
}

static void
redo_edges_real (
    const SimdSpan *span, SimdEdge edge, size_t n_rows, size_t n_columns, size_t begin, size_t end)
{
  redo_edges (span, edge, n_rows, n_columns, begin, end, 1);
}

static void
redo_edges_complex (
    const SimdSpan *span, SimdEdge edge, size_t n_rows, size_t n_columns, size_t begin, size_t end)
{
  redo_edges (span, edge, n_rows, n_columns, begin, end, 2);
}
