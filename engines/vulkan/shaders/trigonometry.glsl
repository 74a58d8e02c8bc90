/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The trigonometric functions and their inverses, within 4ε of the result at any argument. GLSL has
 * none in double precision, and lets its own err by 2⁻¹¹. */

#ifndef QUARTER_PI
/* The first term has so few digits that its small multiples are exact. */
#define QUARTER_PI                                          \
  T2 (PICK (0.7853975296020508, 0.7853981633974456LF),      \
      PICK (6.337953975283657e-07, 2.6951514290790595e-15LF))

/* The words of 2/π that a reduction multiplies by: enough for the mantissa, for the most digits
 * that can cancel, and for the result. */
#define N_LIMBS (WIDE != 0 ? 6 : 4)

/* The binary digits of 2/π, after 64 zeros. */
const uint TWO_OVER_PI[40] = {
  0x00000000u, 0x00000000u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u,
  0x3c439041u, 0xfe5163abu, 0xdebbc561u, 0xb7246e3au, 0x424dd2e0u, 0x06492eeau, 0x09d1921cu,
  0xfe1deb1cu, 0xb129a73eu, 0xe88235f5u, 0x2ebb4484u, 0xe99c7026u, 0xb45f7e41u, 0x3991d639u,
  0x835339f4u, 0x9c845f8bu, 0xbdf9283bu, 0x1ff897ffu, 0xde05980fu, 0xef2f118bu, 0x5a0a6d1fu,
  0x6d367ecfu, 0x27cb09b7u, 0x4f463f66u, 0x9e5fea2du, 0x7527bac7u, 0xebe5f17bu, 0x3d0739f7u,
  0x8a5292eau, 0x6bfb5fb1u, 0x1f8d5d08u, 0x56033046u, 0xfc7b6babu,
};

uint
digits_of_two_over_pi (const uint first)
{
  uint shift = first % 32;

  return TWO_OVER_PI[first / 32] << shift | TWO_OVER_PI[first / 32 + 1] >> 1 >> (31 - shift);
}

/* Returns the low word of a·b + c + carry, and leaves the high one in `carry`. */
uint
multiply_add (const uint a, const uint b, const uint c, inout uint carry)
{
  uint high, low, first, second;

  umulExtended (a, b, high, low);
  low = uaddCarry (uaddCarry (low, c, first), carry, second);
  carry = high + first + second;
  return low;
}
#endif

/* Payne and Hanek's reduction: x·2/π modulo 4 in integers, from just those digits of 2/π that
 * matter at x's exponent. */
precise T
reduce_large_angle (const T x, out uint quarter)
{
  uvec2 bits = bits_of (x);
  uint top = (bits.y & ((1u << EXPONENT_PLACE) - 1)) | 1u << EXPONENT_PLACE;
  uvec2 mantissa = WIDE != 0 ? uvec2 (bits.x, top) : uvec2 (top, 0);
  uint first = (bits.y >> EXPONENT_PLACE) + 62 - BIAS - (WIDE != 0 ? 52 : 23);
  uint limbs[N_LIMBS];
  uint low_carry = 0, high_carry = 0, previous = 0;

  [[unroll]] for (uint i = 0; i < N_LIMBS; i++)
    {
      uint digits = digits_of_two_over_pi (first + 32 * (N_LIMBS - 1 - i));

      limbs[i] = multiply_add (digits, mantissa.x, 0, low_carry);
      limbs[i] = multiply_add (previous, mantissa.y, limbs[i], high_carry);
      previous = digits;
    }

  quarter = (limbs[N_LIMBS - 1] + (1u << 29)) >> 30;
  limbs[N_LIMBS - 1] -= quarter << 30;

  uint flip = uint (int (limbs[N_LIMBS - 1]) >> 31);
  T fraction = 0;

  [[unroll]] for (uint i = 0; i < N_LIMBS; i++)
    fraction = fma (fraction, T (1 / 4294967296.0LF), T (limbs[i] ^ flip));

  return (flip != 0 ? -fraction : fraction) * T (1.5707963267948966192LF / 1073741824);
}

/* Returns x − quarter·π/2, which is within π/4 of 0, for a positive finite x. For most arguments
 * it is enough to take π/2 in four parts, of which three have exact multiples. */
precise T
reduce_angle (const T x, out uint quarter)
{
  [[dont_flatten]] if (x > PICK (400, 1e6))
    return reduce_large_angle (x, quarter);

  T k = roundEven (x * T (0.63661977236758134308LF));
  T rest = fma (-k, PICK (1.570770263671875, 1.5707963267341256LF), x);

  quarter = uint (k);
  rest = fma (-k, PICK (2.6063062250614166e-05, 6.077100506303966e-11LF), rest);
  rest = fma (-k, PICK (6.077094383272197e-11, 2.0222662487111665e-21LF), rest);
  return fma (-k, PICK (6.123233995736766e-17, 8.4784276603689e-32LF), rest);
}

precise T
small_sine (const T x)
{
  T z = -x * x;
#if WIDE
  T p = 1 / 355687428096000.0LF;

  TERM (1 / 1307674368000.0LF); TERM (1 / 6227020800.0LF); TERM (1 / 39916800.0LF);
  TERM (1 / 362880.0LF);
#else
  T p = 1 / 362880.0;
#endif

  TERM (1 / 5040.0LF); TERM (1 / 120.0LF); TERM (1 / 6.0LF);
  return fma (p * z, x, x);
}

precise T
small_cosine (const T x)
{
  T z = -x * x;
#if WIDE
  T p = 1 / 20922789888000.0LF;

  TERM (1 / 87178291200.0LF); TERM (1 / 479001600.0LF); TERM (1 / 3628800.0LF);
#else
  T p = 1 / 3628800.0;
#endif

  TERM (1 / 40320.0LF); TERM (1 / 720.0LF); TERM (1 / 24.0LF); TERM (0.5); TERM (1);
  return p;
}

T2
sine_and_cosine (const T x)
{
  uint quarter;
  T rest = reduce_angle (is_finite (x) ? abs (x) : T (0), quarter);
  T2 pair = T2 (small_sine (rest), small_cosine (rest));

  pair = (quarter & 1) != 0 ? T2 (pair.y, -pair.x) : pair;
  pair = (quarter & 2) != 0 ? -pair : pair;
  return is_finite (x) ? T2 (has_sign (x) ? negation (pair.x) : pair.x, pair.y) : T2 (T_NAN);
}

T
tangent (const T x)
{
  T2 pair = sine_and_cosine (x);

  return abs (x) < TINY ? x : quotient (pair.x, pair.y);
}

/* For x within 1/2 of 0. */
precise T
small_arctangent (const T x)
{
  T z = -x * x;
#if WIDE
  T p = 1.0LF / 49;

  TERM (1.0LF / 47); TERM (1.0LF / 45); TERM (1.0LF / 43); TERM (1.0LF / 41); TERM (1.0LF / 39);
  TERM (1.0LF / 37); TERM (1.0LF / 35); TERM (1.0LF / 33); TERM (1.0LF / 31); TERM (1.0LF / 29);
  TERM (1.0LF / 27); TERM (1.0LF / 25); TERM (1.0LF / 23); TERM (1.0LF / 21);
#else
  T p = 1.0 / 21;
#endif

  TERM (1.0LF / 19); TERM (1.0LF / 17); TERM (1.0LF / 15); TERM (1.0LF / 13); TERM (1.0LF / 11);
  TERM (1.0LF / 9); TERM (1.0LF / 7); TERM (1.0LF / 5); TERM (1.0LF / 3);
  return fma (p * z, x, x);
}

/* The angle of the point (x, y), as some eighths of a turn and a small rest. */
precise T
angle_of (const T y, const T x)
{
  bool is_steep = abs (y) > abs (x);
  T slope = division (is_steep ? abs (x) : abs (y), is_steep ? abs (y) : abs (x));

  slope = y == 0 ? T (0) : abs (x) == abs (y) ? T (1) : slope;

  T eighths = T (slope > T (0.5));
  T rest = small_arctangent (slope > T (0.5) ? quotient (slope - 1, slope + 1) : slope);

  eighths = is_steep ? 2 - eighths : eighths;
  eighths = has_sign (x) ? 4 - eighths : eighths;
  rest = is_steep != has_sign (x) ? -rest : rest;

  T angle = fma (eighths, QUARTER_PI.x, fma (eighths, QUARTER_PI.y, rest));

  return is_nan (x) || is_nan (y) ? T_NAN : with_sign (angle, y);
}
