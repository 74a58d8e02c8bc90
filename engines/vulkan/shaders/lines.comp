#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Moves lines between an array and the scratch space in which they are transformed. A thread takes
 * one point, so each byte moves once. Only packing rounds, and adds about 2ε to the error.
 *
 *   LOAD     cuts a line short or pads it with zeros, and makes it complex if the transform is
 *   MIRROR   makes a whole spectrum of a half
 *   PACK     makes of a half spectrum the spectrum whose backward transform has two samples a point
 *   STORE    keeps the start of a line, or its real part */

#include "common.glsl"
#include "roots.glsl"

const uint LOAD = 0, MIRROR = 1, PACK = 2, STORE = 3;
layout (constant_id = 0) const uint STEP = LOAD;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint n_elements;
  uint n_lines;   /* of a row in scratch space */
  uint first;     /* the point at which the array's binding starts */
  uint count;     /* the points of each line that this dispatch takes */
  uint n_present; /* the points from `first` on that the array has */
  uint length;    /* of a line in the array */
  uint batch;
  uint array_parts;
  uint width; /* of a line in scratch space */
  uint scratch_parts;
};

OUTPUT (real, result);
OUTPUT (real2, result_complex);
INPUT (1, real, x);
INPUT (1, real2, x_complex);

void
put (uint i, uint parts, real2 value)
{
  if (parts == 2)
    result_complex[START (0, 2) + i] = value;
  else
    result[START (0, 1) + i] = value.x;
}

real2
load (uint row, uint line, uint point)
{
  uint i = (row * length + point) * batch + line;

  if (point >= n_present)
    return real2 (0);
  return array_parts == 2 ? x_complex[START (1, 2) + i] : real2 (x[START (1, 1) + i], 0);
}

real2
pack (uint row, uint k)
{
  real2 term = load (row, 0, k), mirror = load (row, 0, width - k);

  if (k == 0)
    return real2 (term.x + mirror.x, term.x - mirror.x);

  mirror.y = -mirror.y;

  real2 odd = complex_multiply (term - mirror, root_of_any (k, 2 * width) * real2 (1, -1));

  return term + mirror + real2 (-odd.y, odd.x);
}

void
main ()
{
  uint i = GROUP * THREADS + THREAD;
  uint line = i % n_lines, point = i / n_lines % count, row = i / n_lines / count;
  uint k = first + point;
  uint at = (row * width + k) * n_lines + line;

  if (i >= n_elements)
    return;

  if (STEP == LOAD)
    put (at, scratch_parts, load (row, line, point));
  else if (STEP == PACK)
    put (at, 2, pack (row, k));
  else if (STEP == STORE)
    put ((row * length + point) * batch + line, array_parts, x_complex[at]);
  else if (k == 0 || 2 * k == width)
    put (at, 2, real2 (load (row, line, point).x, 0));
  else
    {
      real2 term = load (row, line, point);

      put (at, 2, term);
      put (at + (width - 2 * k) * n_lines, 2, real2 (term.x, -term.y));
    }
}
