/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds the shaders' own mathematical functions to their bounds, against the C library's in long
 * double: at every pair of special values, and at seeded arguments of every size. It prints the
 * largest errors. A device may take subnormal numbers for 0, so no argument is one. */

#include "compare.h"

#include <float.h>
#include <math.h>

typedef struct
{
  const char *name;
  long double (*unary) (long double);
  long double (*binary) (long double, long double);
} Function;

static long double
divide (long double a, long double b)
{
  return a / b;
}

static const Function functions[] = {
  { "divide", NULL, divide },
  { "power", NULL, powl },
  { "fmod", NULL, fmodl },
  { "hypot", NULL, hypotl },
  { "arctan2", NULL, atan2l },
  { "sqrt", sqrtl },
  { "exp", expl },
  { "expm1", expm1l },
  { "log", logl },
  { "log2", log2l },
  { "log10", log10l },
  { "log1p", log1pl },
  { "sin", sinl },
  { "cos", cosl },
  { "tan", tanl },
  { "arcsin", asinl },
  { "arccos", acosl },
  { "arctan", atanl },
  { "tanh", tanhl },
  { "erf", erfl },
  { "floor", floorl },
  { "ceil", ceill },
  { "trunc", truncl },
  { "rint", rintl },
};

/* The last has the most digits that cancel in any double's reduction by π/2. */
static const double specials[] = {
  0,       0.5,     1,        1.5,     2,
  2.5,     3,       1e30,     FLT_MIN, FLT_MAX,
  DBL_MIN, DBL_MAX, INFINITY, NAN,     6381956970095103 * 0x1p797
};
#define N_SPECIALS (2 * G_N_ELEMENTS (specials))

static double
draw (GRand *dice, gboolean single)
{
  const double sign = g_rand_boolean (dice) ? 1 : -1, fraction = g_rand_double (dice);
  const int most = single ? 126 : 1022;

  switch (g_rand_int_range (dice, 0, 7))
    {
    case 0:
      return sign * ldexp (1 + fraction, g_rand_int_range (dice, -most, most + 1));
    case 1:
      return sign * ldexp (1 + fraction, g_rand_int_range (dice, -30, 30));
    case 2:
      return 1 + sign * ldexp (fraction, -g_rand_int_range (dice, 0, single ? 24 : 53));
    case 3:
      return sign * G_PI_2 * floor (exp2 (24 * fraction));
    case 4:
      return sign * fraction * most * 0.75;
    case 5:
      return sign * fraction * 7;
    default:
      return sign * fraction;
    }
}

static Array *
new_vector (const double *values, gsize n, gboolean single)
{
  Array *array = new_array (single ? F32 : F64, 0, n);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  g_assert_true (
      coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, NULL));
  for (gsize i = 0; i < n; i++)
    if (single)
      ((float *) mapping.data)[i] = (float) values[i];
    else
      ((double *) mapping.data)[i] = values[i];

  return array;
}

static void
draw_arguments (const Function *function, double *x, double *y, gsize n, gboolean single)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);

  for (gsize i = 0; i < n; i++)
    {
      const gboolean is_special = i < N_SPECIALS * N_SPECIALS;
      const gsize row = i / N_SPECIALS, column = i % N_SPECIALS;

      x[i] = is_special ? specials[row / 2] * (row % 2 == 0 ? 1 : -1) : draw (dice, single);
      y[i] = is_special ? specials[column / 2] * (column % 2 == 0 ? 1 : -1) : draw (dice, single);

      /* A power is hardest where its result is huge or tiny, but still finite. */
      if (function->binary == powl && !is_special && i % 2 == 0)
        y[i] =
            g_rand_double_range (dice, -1, 1) * (single ? 127 : 1023) / log2 (x[i] = fabs (x[i]));

      x[i] = single ? (float) x[i] : x[i];
      y[i] = single ? (float) y[i] : y[i];
    }
}

/* The error in ε times the answer. Near the subnormal numbers, that of flushing them is let pass.
 */
static double
measure (double got, long double exact, gboolean single)
{
  const double rounded = single ? (float) exact : (double) exact;
  const long double error = fabsl (got - exact);

  if (isnan (rounded) || isnan (got))
    return isnan (rounded) && isnan (got) ? 0 : INFINITY;
  if (exact == 0 || isinf (rounded))
    return got == rounded && !signbit (got) == !signbit (rounded) ? 0 : INFINITY;
  if (error <= (single ? FLT_MIN : DBL_MIN))
    return 0;

  return (double) (error / fabsl (exact) / (single ? FLT_EPSILON : DBL_EPSILON));
}

static double
get_bound (const char *name)
{
  g_autoptr (GVariant) table = coheriq_kernels_describe_operations ();
  g_autoptr (GVariant) row = g_variant_lookup_value (table, name, NULL);
  double bound;

  g_assert_true (g_variant_lookup (row, "bound", "d", &bound));

  return bound;
}

static void
check (const Function *function, gboolean single)
{
  const gsize n = g_test_slow () ? 1 << 20 : 1 << 14;
  g_autofree double *x = g_new (double, n), *y = g_new (double, n);
  g_autofree char *text =
      g_strconcat (function->name, function->unary != NULL ? "(x)" : "(x, y)", NULL);
  g_autoptr (CoheriqKernelsFormula) formula = coheriq_kernels_formula_new (
      text, (const char *[]){ "x", "y", NULL }, (const char *[]){ NULL }, NULL);
  g_autoptr (Array) first = NULL, second = NULL;
  g_autoptr (GPtrArray) results = NULL;
  g_auto (CoheriqKernelsMapping) result = { 0 };
  double largest = 0;
  gsize worst = 0;

  draw_arguments (function, x, y, n, single);
  first = new_vector (x, n, single);
  second = new_vector (y, n, single);
  results = coheriq_kernels_formula_evaluate (formula, (Array *[]){ first, second }, 2, NULL, 0,
                                              NULL, 0, NULL);
  g_assert_nonnull (results);
  g_assert_true (coheriq_kernels_get_last_engine () == (gpointer) engine);
  g_assert_true (coheriq_kernels_array_map_all (results->pdata[0], COHERIQ_KERNELS_ACCESS_READ,
                                                &result, NULL));

  for (gsize i = 0; i < n; i++)
    {
      const double error = measure (
          single ? ((float *) result.data)[i] : ((double *) result.data)[i],
          function->unary != NULL ? function->unary (x[i]) : function->binary (x[i], y[i]), single);

      worst = error > largest ? i : worst;
      largest = MAX (largest, error);
    }

  g_test_message ("%s in float%d errs by %.3f ε at x = %a, y = %a", text, single ? 32 : 64, largest,
                  x[worst], y[worst]);
  if (largest > get_bound (function->name))
    g_test_fail ();
}

static void
check_both (gconstpointer function)
{
  check (function, TRUE);
  check (function, FALSE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  find_engines ();

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    {
      g_autofree char *path = g_strconcat ("/", functions[i].name, NULL);

      g_test_add_data_func (path, &functions[i], check_both);
    }

  return g_test_run ();
}
