#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The steps of Bluestein's method around its convolution: making the filter, spreading rows times
 * the chirp into padded ones, applying the filter, and gathering the terms from those. A thread takes one point, so each
 * byte moves once. The chirp's phase is reduced in integers, so each step adds about 2ε to the
 * error at any length. */

#include "common.glsl"

const uint MAKE_FILTER = 0, SPREAD = 1, GATHER = 2, APPLY_FILTER = 3;
layout (constant_id = 0) const uint STEP = MAKE_FILTER;
layout (constant_id = 1) const uint FORM = 0;

/* n_across is the points of a line that this step writes. */
#define OWN_WORDS uint n_points; uint n_across; uint n_padded

#include "spectrum.glsl"
#include "rows.glsl"

INPUT (2, real2, filter_terms);

/* exp (−πi·j² / width). The square has up to 54 bits, and 2·width at most 28; so the remainder
 * takes in the low word four bits at a time. */
real2
chirp (uint j)
{
  uint modulus = 2 * width, high, low, phase;

  umulExtended (j, j, high, low);
  phase = (high == 0 ? low : high) % modulus;
  for (int shift = 28; high != 0 && shift >= 0; shift -= 4)
    phase = (phase << 4 | (low >> shift & 15)) % modulus;

  return root_of_any (phase, modulus);
}

void
main ()
{
  uint i = GROUP * THREADS + THREAD;
  uint line = i % batch, row = i / batch / n_across;
  uint j = STEP == MAKE_FILTER ? min (i, n_padded - i) : i / batch % n_across;
  real2 value = real2 (0);

  if (i >= n_points)
    return;

  if (STEP == APPLY_FILTER)
    value = complex_multiply (x[i], filter_terms[j]);
  else if (j < width && STEP == MAKE_FILTER)
    value = chirp (j) * real2 (1, -1);
  else if (j < width && STEP == SPREAD)
    value = complex_multiply (load_point (row, line, j, width, false), chirp (j));
  else if (j < width)
    value = complex_multiply (x[(row * n_padded + j) * batch + line], chirp (j));

  store_bin (i, value);
}
