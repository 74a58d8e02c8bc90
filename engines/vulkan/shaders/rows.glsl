/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reading the rows of a transform of any length. It is included after spectrum.glsl, and reads the
 * constant FORM. */

INPUT (1, real2, x);
INPUT (1, real, samples);
INPUT (2, real, window);

real
load_sample (uint row, uint i)
{
  real value = samples[START (1, 1) + row * hop + i];

  return FORM == FORM_FRAME ? value * window[i] : value;
}

/* Point i of a line of n points. Each point of a packed row is two samples. */
real2
load_point (uint row, uint line, uint i, uint n, bool is_packed)
{
  if (FORM == FORM_COMPLEX)
    return x[START (1, 2) + (row * n + i) * batch + line] * real2 (1, input_sign);

  return is_packed ? real2 (load_sample (row, 2 * i), load_sample (row, 2 * i + 1))
                   : real2 (load_sample (row, i), 0);
}
