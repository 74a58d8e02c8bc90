/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exponentials, logarithms and their kin, within 4ε of the result. GLSL has none in double
 * precision, and lets its own err by far more. Each reduces its argument to a short range, and sums
 * a Taylor series there. */

#ifndef LN_2
/* The first term of each pair has so few digits that its product with an exponent is exact. */
#define LN_2                                               \
  T2 (PICK (0.693145751953125, 0.6931471805592082LF),      \
      PICK (1.4286068203094173e-06, 7.371002565167799e-13LF))
#define LOG10_2                                            \
  T2 (PICK (0.301025390625, 0.30102999566361177LF),        \
      PICK (4.605038981195214e-06, 3.694239077158931e-13LF))
#define LOG2_E T (1.4426950408889634074LF)
#define LOG10_E T (0.43429448190325182765LF)

/* Past this, an exponential is 0 or infinite. */
#define EXP_LIMIT PICK (110, 750)
#endif

/* Gives k and the q for which exp (x + extra) = 2ᵏ·(1 + q). */
precise T
split_exponential (const T x, const T extra, out int k)
{
  T whole = roundEven (x * LOG2_E);
  T z = fma (-whole, LN_2.x, x) + fma (-whole, LN_2.y, extra);
#if WIDE
  T p = 1.0LF / 6227020800.0LF;

  TERM (1.0LF / 479001600); TERM (1.0LF / 39916800); TERM (1.0LF / 3628800);
  TERM (1.0LF / 362880); TERM (1.0LF / 40320); TERM (1.0LF / 5040);
#else
  T p = 1.0 / 5040;
#endif

  TERM (1.0LF / 720); TERM (1.0LF / 120); TERM (1.0LF / 24); TERM (1.0LF / 6); TERM (0.5);
  k = int (whole);
  return fma (p * z, z, z);
}

/* exp (x + extra), where `extra` is small. */
precise T
exponential (const T x, const T extra)
{
  int k;
  T q = split_exponential (clamp (x, -EXP_LIMIT, EXP_LIMIT), extra, k);

  return is_nan (x) ? x : scaled (1 + q, k);
}

/* exp x − 1, for x within 40 of 0. */
precise T
moderate_exponential_less_one (const T x)
{
  int k;
  T q = split_exponential (x, T (0), k);
  T power = with_bits (x, uvec2 (0, (k + BIAS) << EXPONENT_PLACE));

  return fma (power, q, power - 1);
}

precise T
exponential_less_one (const T x)
{
  if (x > 40)
    return exponential (x, T (0));
  return x == 0 || is_nan (x) ? x : moderate_exponential_less_one (max (x, T (-40)));
}

precise T
hyperbolic_tangent (const T x)
{
  T t = moderate_exponential_less_one (2 * min (abs (x), T (20)));

  return abs (x) < TINY || is_nan (x) ? x : with_sign (quotient (t, t + 2), x);
}

/* Splits a positive finite number into (1 + f)·2ᵉ, with 1 + f within √2 of 1. */
precise T
split_logarithm (const T x, out T e)
{
  int exponent;
  T m = mantissa_of (x, exponent);
  bool is_high = m > T (1.41421356);

  e = T (exponent + int (is_high));
  return (is_high ? T (0.5) * m : m) - 1;
}

/* With s = f / (2 + f) and z = s², log (1 + f) = 2s + s·z·(2/3 + z·this). */
precise T
logarithm_tail (const T z)
{
#if WIDE
  T p = 2.0LF / 25;

  TERM (2.0LF / 23); TERM (2.0LF / 21); TERM (2.0LF / 19); TERM (2.0LF / 17); TERM (2.0LF / 15);
  TERM (2.0LF / 13);
#else
  T p = 2.0 / 13;
#endif

  TERM (2.0LF / 11); TERM (2.0LF / 9); TERM (2.0LF / 7); TERM (2.0LF / 5);
  return p;
}

/* The logarithm to any base, given those of 2 and of e. Writing 2s as f − s·f keeps the quotient's
 * error out of the leading term. */
precise T
logarithm (const T x, const T2 of_two, const T of_e)
{
  T e;
  T f = split_logarithm (x, e);
  T s = f / (2 + f);
  T z = s * s;
  T natural = fma (-s, fma (-z, fma (z, logarithm_tail (z), T (2.0LF / 3)), f), f);
  T result = fma (e, of_two.x, fma (natural, of_e, e * of_two.y));

  return x == 0 ? -T_INFINITY : x < 0 ? T_NAN : is_finite (x) ? result : x;
}

/* The second term makes up for the rounding of 1 + x. */
precise T
logarithm_of_one_plus (const T x)
{
  T u = 1 + x;
  T result = logarithm (u, LN_2, T (1));

  return u == 1 ? x : u > 0 && u < HUGE ? result + (x - (u - 1)) / u : result;
}

/* The natural logarithm of a positive finite number, with about twelve more bits than T has. */
precise T2
wide_logarithm (const T x)
{
  const T2 TWO_THIRDS = T2 (PICK (0.6666666269302368, 0.6666666666666666LF),
                            PICK (3.9736429850260414e-08, 3.700743415417188e-17LF));
  T e;
  T f = split_logarithm (x, e);
  T2 divisor = wide_sum (T2 (2, 0), T2 (f, 0));
  T rough = f / divisor.x;
  T2 s = T2 (rough, (residual (f, rough, divisor.x) - rough * divisor.y) / divisor.x);
  T2 z = wide_product (s, s);
  T2 series = wide_sum (TWO_THIRDS, T2 ((z.x + z.y) * logarithm_tail (z.x), 0));
  T2 sum = wide_sum (2 * s, wide_product (wide_product (s, z), series));

  sum = wide_sum (T2 (e * LN_2.x, e * LN_2.y), sum);
  return wide_sum (T2 (sum.x, 0), T2 (sum.y, 0));
}

/* The error of y·log x is the result's relative error, so that product needs the extra bits. */
precise T
exponentiation (const T x, const T y)
{
  T2 t = wide_product (wide_logarithm (abs (x)), T2 (y, 0));
  bool is_whole = !is_finite (y) || floor (y) == y;
  bool is_odd = is_whole && is_finite (y) && 2 * floor (T (0.5) * y) != y;
  T result = exponential (t.x, abs (t.x) < EXP_LIMIT ? t.y : T (0));

  if (x == 0 || !is_finite (x) || !is_finite (y))
    result = (abs (x) > 1) == (y > 0) ? T_INFINITY : T (0);
  if (abs (x) == 1)
    result = 1;
  if (is_nan (x) || is_nan (y) || (x < 0 && is_finite (x) && !is_whole))
    result = T_NAN;

  return y == 0 || x == 1 ? T (1) : is_odd ? with_sign (result, x) : result;
}

/* erf x / x, as a series in z = −x², for |x| up to 1. */
precise T
error_series (const T z)
{
#if WIDE
  T p = 1 / (35 * 355687428096000.0LF);

  TERM (1 / (33 * 20922789888000.0LF)); TERM (1 / (31 * 1307674368000.0LF));
  TERM (1 / (29 * 87178291200.0LF)); TERM (1 / (27 * 6227020800.0LF));
  TERM (1 / (25 * 479001600.0LF)); TERM (1 / (23 * 39916800.0LF)); TERM (1 / (21 * 3628800.0LF));
  TERM (1 / (19 * 362880.0LF));
#else
  T p = 1 / (19 * 362880.0);
#endif

  TERM (1 / (17 * 40320.0LF)); TERM (1 / (15 * 5040.0LF)); TERM (1 / (13 * 720.0LF));
  TERM (1 / (11 * 120.0LF)); TERM (1 / (9 * 24.0LF)); TERM (1 / (7 * 6.0LF)); TERM (1 / (5 * 2.0LF));
  TERM (1 / 3.0LF); TERM (1);
  return p * T (1.1283791670955125739LF);
}

/* erfc x · exp x², as a polynomial in z = (x − 2.5) / (x + 2.5). It interpolates at the Chebyshev
 * points, for x from 1 to 4 in single precision and to 6 in double; erf rounds to 1 past those. */
precise T
scaled_complement (const T z)
{
#if WIDE
  T p = 8.134380709229634e-08LF;

  TERM (-1.5625258507743158e-06LF); TERM (-2.2842173094341345e-06LF); TERM (7.48480117852628e-06LF);
  TERM (1.8609712314617464e-05LF); TERM (-3.4172229273553035e-05LF);
  TERM (-0.00012887649615317198LF); TERM (0.00022837955896605415LF); TERM (0.0008759154019168855LF);
  TERM (-0.002642365927759658LF); TERM (-0.0039937011641469865LF); TERM (0.0399225390747838LF);
  TERM (-0.12503305237885554LF); TERM (0.251713193217456LF); TERM (-0.3717367339489732LF);
  TERM (0.21080636406114356LF);
#else
  T p = -0.00311584981;

  TERM (-0.00398635031); TERM (0.0399643866); TERM (-0.125030181); TERM (0.251712217);
  TERM (-0.371736785); TERM (0.210806368);
#endif

  return p;
}

precise T
error_function (const T x)
{
  T far = min (abs (x), PICK (4, 6));
  T z = (far - T (2.5)) / (far + T (2.5));
  T complement = exponential (-far * far, T (0)) * scaled_complement (z);

  return is_nan (x) ? x : abs (x) < 1 ? x * error_series (-x * x) : with_sign (1 - complement, x);
}
