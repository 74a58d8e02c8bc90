#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* laplacian, on real numbers: a complex array is a real one whose neighbours in a row are two apart.
 * In a plane a thread walks down eight rows of one column, so it loads 1.25 numbers from memory for
 * each that it stores, and finds those to the left and right in cache. On a line it takes eight
 * numbers, a workgroup's width apart. A term meets at most five roundings.
 *
 * The block is whole rows, or a part of one row. The rows around it have bindings of their own. */

#include "common.glsl"

layout (constant_id = 0) const bool IS_PLANE = false;

const uint STEPS = 8;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint n_rows;
  uint width;
  uint parts;
  uint left_margin; /* how many numbers x has before the block's first column, and after its last */
  uint right_margin;
  NUMBERS real a;
  real b;
};

OUTPUT (real, result);
INPUT (1, real, x);
INPUT (2, real, above);
INPUT (3, real, below);

real
at (uint i)
{
  return x[START (1, 1) + left_margin + i];
}

real
beside (uint i, uint column)
{
  return at (column + left_margin >= parts ? i - parts : i) +
         at (column + parts < width + right_margin ? i + parts : i);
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

      values[s] = a * (beside (i, i) - 2 * centre) + b * centre;
    }

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    if (first + s * THREADS < width)
      result[START (0, 1) + first + s * THREADS] = values[s];
}

void
do_plane ()
{
  uint strip = GROUP * THREADS + THREAD;
  uint top = strip / width * STEPS;
  uint column = strip % width;
  real v[STEPS + 2], sides[STEPS];

  if (top >= n_rows)
    return;

  /* Rows past the block repeat its last one, so that no load depends on a branch. */
  [[unroll]] for (uint s = 0; s <= STEPS; s++)
    {
      uint i = min (top + s, n_rows - 1) * width + column;

      v[s + 1] = at (i);
      if (s < STEPS)
        sides[s] = beside (i, column);
    }

  real after = top + STEPS >= n_rows ? below[START (3, 1) + column] : 0;

  v[0] = top > 0 ? at ((top - 1) * width + column) : above[START (2, 1) + column];

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    if (top + s < n_rows)
      {
        real around = sides[s] + (v[s] + (top + s + 1 < n_rows ? v[s + 2] : after));

        result[START (0, 1) + (top + s) * width + column] =
            a * (around - 4 * v[s + 1]) + b * v[s + 1];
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
