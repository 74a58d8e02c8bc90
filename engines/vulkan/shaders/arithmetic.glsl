/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Arithmetic on numbers of type T that rounds as IEEE 754 does, where Vulkan promises less: it lets
 * a quotient or a root err by several units in the last place, and lets fma() round twice.
 *
 * This file and the two that follow it are included once for each precision. A T2 is a number with
 * twice the digits, as a sum whose second term is far smaller than its first. */

#ifndef T_INFINITY
#define T_INFINITY T (uintBitsToFloat (0x7f800000u))
#define T_NAN T (uintBitsToFloat (0x7fc00000u))

/* The exponent's bias and its place in the high word. */
#define BIAS (WIDE != 0 ? 1023 : 127)
#define EXPONENT_PLACE (WIDE != 0 ? 20 : 23)

/* Products of numbers between TINY and HUGE keep all their digits. Multiplying or dividing by
 * RESCALE, a power of four, brings any other number among them. */
#define TINY PICK (1e-24, 1e-270LF)
#define SMALLEST_NORMAL PICK (1.17549435e-38, 2.2250738585072014e-308LF)
#define HUGE PICK (1e24, 1e270LF)
#define RESCALE (ROOT_OF_RESCALE * ROOT_OF_RESCALE)
#define ROOT_OF_RESCALE PICK (34359738368.0, 1.267650600228229401496703205376e30LF)
#define LOG_RESCALE (WIDE != 0 ? 200 : 70)

/* A step of Horner's rule, for the polynomial `p` in `z`. */
#define TERM(coefficient) p = fma (p, z, T (coefficient))
#endif

#if WIDE
uvec2
bits_of (const T x)
{
  return unpackDouble2x32 (x);
}

T
with_bits (const T like, const uvec2 bits)
{
  return packDouble2x32 (bits);
}
#else
uvec2
bits_of (const T x)
{
  return uvec2 (0, floatBitsToUint (x));
}

T
with_bits (const T like, const uvec2 bits)
{
  return uintBitsToFloat (bits.y);
}
#endif

/* These read the bits, since Vulkan lets isnan() and isinf() assume finite numbers. */
bool
is_finite (const T x)
{
  return (bits_of (x).y & 0x7fffffffu) < uint (2 * BIAS + 1) << EXPONENT_PLACE;
}

bool
is_nan (const T x)
{
  uvec2 bits = bits_of (x);

  return ((bits.y & 0x7fffffffu) | min (bits.x, 1)) > uint (2 * BIAS + 1) << EXPONENT_PLACE;
}

bool
has_sign (const T x)
{
  return int (bits_of (x).y) < 0;
}

T
with_sign (const T x, const T of)
{
  uvec2 bits = bits_of (x);

  return with_bits (x, uvec2 (bits.x, (bits.y & 0x7fffffffu) | (bits_of (of).y & 0x80000000u)));
}

T
negation (const T x)
{
  return with_bits (x, bits_of (x) ^ uvec2 (0, 0x80000000u));
}

T
greatest (const T a, const T b)
{
  return is_nan (a) || (a > b && !is_nan (b)) ? a : b;
}

T
least (const T a, const T b)
{
  return is_nan (a) || (a < b && !is_nan (b)) ? a : b;
}

/* x·2ᵏ, for k up to twice the largest exponent either way. */
precise T
scaled (const T x, const int k)
{
  T first = with_bits (x, uvec2 (0, ((k >> 1) + BIAS) << EXPONENT_PLACE));
  T second = with_bits (x, uvec2 (0, (k - (k >> 1) + BIAS) << EXPONENT_PLACE));

  return x * first * second;
}

/* Splits a positive finite number into m·2ᵉ, with m from 1 up to 2. */
precise T
mantissa_of (const T x, out int e)
{
  uvec2 bits = bits_of (x < TINY ? x * RESCALE : x);

  e = int (bits.y >> EXPONENT_PLACE) - BIAS - (x < TINY ? LOG_RESCALE : 0);
  bits.y = (bits.y & ((1u << EXPONENT_PLACE) - 1)) | uint (BIAS) << EXPONENT_PLACE;
  return with_bits (x, bits);
}

/* a − x·y with no error to speak of, where a is near x·y. The factors are cut in halves, whose
 * products are exact whether or not the device fuses. */
precise T
residual (const T a, const T x, const T y)
{
  const uvec2 HIGH_HALF = WIDE != 0 ? uvec2 (0xf8000000u, ~0u) : uvec2 (0, 0xfffff000u);
  T x_high = with_bits (x, bits_of (x) & HIGH_HALF), x_low = x - x_high;
  T y_high = with_bits (y, bits_of (y) & HIGH_HALF), y_low = y - y_high;

  return fma (-x_low, y_low, fma (-x_low, y_high, fma (-x_high, y_low, fma (-x_high, y_high, a))));
}

precise T2
wide_sum (const T2 a, const T2 b)
{
  T sum = a.x + b.x;
  T part = sum - a.x;

  return T2 (sum, ((a.x - (sum - part)) + (b.x - part)) + (a.y + b.y));
}

precise T2
wide_product (const T2 a, const T2 b)
{
  T product = a.x * b.x;

  return T2 (product, (a.x * b.y + a.y * b.x) - residual (product, a.x, b.x));
}

/* a / b, where neither is near an end of the range. One step corrects the device's quotient. */
precise T
quotient (const T a, const T b)
{
  T q = a / b;

  return q + residual (a, q, b) / b;
}

precise T
division (const T a, const T b)
{
  T scale = abs (a) < TINY ? RESCALE : abs (a) > HUGE || abs (b) > HUGE ? 1 / RESCALE : T (1);
  T fine = quotient (a * scale, b * scale);

  return is_finite (fine) && abs (fine) >= SMALLEST_NORMAL ? fine : a / b;
}

precise T
square_root (const T a)
{
  T x = a < TINY ? a * RESCALE : a > HUGE ? a * (1 / RESCALE) : a;
  T rough = sqrt (x);
  T fine = rough + residual (x, rough, rough) / (2 * rough);

  fine *= a < TINY ? 1 / ROOT_OF_RESCALE : a > HUGE ? ROOT_OF_RESCALE : T (1);
  return a < 0 ? T_NAN : a == 0 || !is_finite (a) ? a : fine;
}

precise T
hypotenuse (const T a, const T b)
{
  T larger = greatest (abs (a), abs (b));
  int e;

  mantissa_of (larger, e);

  T x = scaled (a, -e), y = scaled (b, -e);
  T result = scaled (square_root (fma (x, x, y * y)), e);

  if (abs (a) == T_INFINITY || abs (b) == T_INFINITY)
    return T_INFINITY;
  return larger == 0 || is_nan (larger) ? larger : result;
}

/* These two stand in for trunc() and roundEven(), which lavapipe on a processor without AVX-512
 * does not apply to doubles above 2²⁴. */
precise T
toward_zero (const T x)
{
  return with_sign (floor (abs (x)), x);
}

precise T
nearest_whole (const T x)
{
  T below = floor (abs (x));
  T fraction = abs (x) - below;
  bool is_odd = 2 * floor (T (0.5) * below) != below;

  return with_sign (fraction > 0.5 || (fraction == 0.5 && is_odd) ? below + 1 : below, x);
}

/* Long division of the mantissas, ten bits at a time. Every step is exact. */
precise T
truncated_remainder (const T a, const T b)
{
  int a_exponent, b_exponent;
  T rest = mantissa_of (abs (a), a_exponent);
  T divisor = mantissa_of (abs (b), b_exponent);

  if (!is_finite (a) || is_nan (b) || b == 0)
    return T_NAN;
  if (abs (a) < abs (b))
    return a;

  [[dont_unroll]] for (int left = a_exponent - b_exponent; left >= 0; left -= 10)
    {
      rest *= T (1 << min (left, 10));
      rest = residual (rest, roundEven (rest / divisor), divisor);
    }

  return with_sign (scaled (rest < 0 ? rest + divisor : rest, b_exponent), a);
}
