#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* laplacian, on real numbers: a complex array is a real one whose row neighbours are two apart.
 * In a plane a thread walks down eight rows of one column, so it loads 1.25 numbers from memory for
 * each that it stores, and finds those to the left and right in cache. On a line it takes eight
 * numbers, a workgroup's width apart. A term meets at most five roundings.
 *
 * The block is whole rows, or a part of one row. The rows around it have bindings of their own, and
 * so has the element at the far end of a row that is in parts. */

#include "common.glsl"

layout (constant_id = 0) const bool IS_PLANE = false;

const uint NEAREST = 0, ZERO = 1, WRAP = 2;
layout (constant_id = 1) const uint EDGE = NEAREST;

const uint STEPS = 8;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint n_rows;
  uint width;
  uint parts;
  uint left_margin; /* how many numbers x has before the block's first column, and after its last */
  uint right_margin;
  uint has_first_row;
  uint has_last_row;
  NUMBERS real a;
  real b;
  real line_weight; /* of the centre */
};

OUTPUT (real, result);
INPUT (1, real, x);
INPUT (2, real, above);
INPUT (3, real, below);
INPUT (4, real, far_end);

real
at (uint i)
{
  return x[START (1, 1) + left_margin + i];
}

/* The neighbour of number i that is `step` away, unless that is outside the row. */
real
neighbour (uint i, uint column, uint step, bool is_inside)
{
  uint wrapped = int (step) < 0 ? i + step + width : i + step - width;

  if (EDGE == WRAP && left_margin + right_margin > 0 && !is_inside)
    return far_end[START (4, 1) + column % parts];

  real value = at (is_inside ? i + step : EDGE == WRAP ? wrapped : i);

  return EDGE == ZERO && !is_inside ? real (0) : value;
}

real
beside (uint i, uint column)
{
  return neighbour (i, column, -parts, column + left_margin >= parts) +
         neighbour (i, column, parts, column + parts < width + right_margin);
}

void
do_line ()
{
  uint first = GROUP * THREADS * STEPS + THREAD;
  real values[STEPS];

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    {
      uint i = min (first + s * THREADS, width - 1);
      real centre = at (i);

      values[s] = a * (beside (i, i) - line_weight * centre) + b * centre;
    }

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    if (first + s * THREADS < width)
      result[START (0, 1) + first + s * THREADS] = values[s];
}

real
combine (real up, real centre, real down, real sides)
{
  return a * (sides + (up + down) - 4 * centre) + b * centre;
}

/* It has no branch. A compiler would move a row's loads behind one, to be waited for in turn. */
void
do_inner_strip (uint first, uint column)
{
  real v[STEPS + 2], sides[STEPS];

  [[unroll]] for (uint s = 0; s < STEPS + 2; s++)
    v[s] = at (first - width + s * width);

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    sides[s] = beside (first + s * width, column);

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    result[START (0, 1) + first + s * width] = combine (v[s], v[s + 1], v[s + 2], sides[s]);
}

void
do_plane ()
{
  uint strip = GROUP * THREADS + THREAD;
  uint top = strip / width * STEPS;
  uint column = strip % width;

  if (top > 0 && top + STEPS < n_rows)
    do_inner_strip (top * width + column, column);
  else
    [[dont_unroll]] for (uint row = top; row < min (top + STEPS, n_rows); row++)
      {
        uint i = row * width + column;
        real up = row > 0 ? at (i - width) : above[START (2, 1) + column];
        real down = row + 1 < n_rows ? at (i + width) : below[START (3, 1) + column];

        if (EDGE == ZERO && row == 0 && has_first_row != 0)
          up = 0;
        if (EDGE == ZERO && row + 1 == n_rows && has_last_row != 0)
          down = 0;
        result[START (0, 1) + i] = combine (up, at (i), down, beside (i, column));
      }
}

void
main ()
{
  if (IS_PLANE)
    do_plane ();
  else
    do_line ();
}
