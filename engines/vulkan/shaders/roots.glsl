/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Roots of unity. GLSL's sin and cos may err by 2⁻¹¹, and lookups in a table would be scattered, so
 * they come from an exact reduction to an eighth of a turn and a Taylor series. They err by about
 * ε. */

const real RADIANS_PER_QUARTER = real (-1.570796326794896619LF);
const real RADIANS_PER_UNIT = real (-6.283185307179586477LF / 4294967296.0LF);
const int TAYLOR_TERMS = DOUBLE != 0 ? 9 : 5;
const real INVERSE_FACTORIALS[18] = {
  real (1), real (1), real (1.0LF / 2), real (1.0LF / 6), real (1.0LF / 24), real (1.0LF / 120),
  real (1.0LF / 720), real (1.0LF / 5040), real (1.0LF / 40320), real (1.0LF / 362880),
  real (1.0LF / 3628800), real (1.0LF / 39916800), real (1.0LF / 479001600),
  real (1.0LF / 6227020800.0LF), real (1.0LF / 87178291200.0LF), real (1.0LF / 1307674368000.0LF),
  real (1.0LF / 20922789888000.0LF), real (1.0LF / 355687428096000.0LF),
};

/* The point of the unit circle at −quarter·π/2 + angle, for an angle within π/4 of 0. */
real2
turn_by (uint quarter, real angle)
{
  real square = -angle * angle;
  real2 w = real2 (INVERSE_FACTORIALS[2 * TAYLOR_TERMS - 2],
                   INVERSE_FACTORIALS[2 * TAYLOR_TERMS - 1]);

  [[unroll]] for (int i = TAYLOR_TERMS - 2; i >= 0; i--)
    w = fma (w, real2 (square), real2 (INVERSE_FACTORIALS[2 * i], INVERSE_FACTORIALS[2 * i + 1]));

  w.y *= angle;
  w = (quarter & 1) != 0 ? real2 (w.y, -w.x) : w;

  return (quarter & 2) != 0 ? -w : w;
}

/* exp (−2πi·k / 2^log_n), for log_n from 1 on. */
real2
root_of_unity (uint k, uint log_n)
{
  uint turn = k << (32 - log_n);
  uint quarter = (turn + (1u << 29)) >> 30;

  return turn_by (quarter, real (int (turn - (quarter << 30))) * RADIANS_PER_UNIT);
}

/* exp (−2πi·k / n), for k < n ≤ 2²⁹. Newton's step makes up for Vulkan's loose division. */
real2
root_of_any (uint k, uint n)
{
  uint quarter = (4 * k + n / 2) / n;
  real inverse = 1 / real (n);

  inverse = fma (fma (-real (n), inverse, 1), inverse, inverse);

  return turn_by (quarter, real (int (4 * k - quarter * n)) * (inverse * RADIANS_PER_QUARTER));
}
