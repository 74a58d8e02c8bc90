/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The language of formulas, and the rules of a call. The accuracy of each operation is for the
 * domain's checks, which hold every engine to it. */

#include <coheriq/coheriq-kernels.h>
#include <math.h>

#define F32 COHERIQ_KERNELS_DTYPE_FLOAT32
#define F64 COHERIQ_KERNELS_DTYPE_FLOAT64
#define C64 COHERIQ_KERNELS_DTYPE_COMPLEX64
#define C128 COHERIQ_KERNELS_DTYPE_COMPLEX128

typedef CoheriqKernelsArray Array;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Array, g_object_unref)

static const char *const array_names[] = { "x", "y", NULL };

/* Returns an array of doubles that counts up from @first. @shape has a digit for each length. */
static Array *
count_up (const char *shape, double first)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gsize lengths[COHERIQ_KERNELS_MAX_RANK];
  Array *array;

  for (gsize i = 0; shape[i] != '\0'; i++)
    lengths[i] = (gsize) g_ascii_digit_value (shape[i]);

  array = coheriq_kernels_array_new_nd (F64, lengths, strlen (shape), NULL);
  g_assert_true (
      coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, NULL));
  for (gsize i = 0; i < coheriq_kernels_array_get_n_elements (array); i++)
    ((double *) mapping.data)[i] = first + (double) i;

  return array;
}

/* Appends text such as "[23] 0 1 2 3 4 5", with both parts of each complex element. */
static void
append_array (GString *text, Array *array)
{
  CoheriqKernelsDtype dtype = coheriq_kernels_array_get_dtype (array);
  g_autoptr (Array) wide = coheriq_kernels_copy (array, dtype < C64 ? F64 : C128, NULL, NULL);
  g_autoptr (GBytes) bytes = coheriq_kernels_array_get_bytes (wide, NULL);
  const double *values = g_bytes_get_data (bytes, NULL);

  g_string_append (text, text->len > 0 ? " [" : "[");
  for (guint i = 0; i < coheriq_kernels_array_get_rank (array); i++)
    g_string_append_printf (text, "%zu", coheriq_kernels_array_get_length (array, i));
  g_string_append_c (text, ']');

  for (gsize i = 0; i < g_bytes_get_size (bytes) / sizeof (double); i++)
    g_string_append_printf (text, " %g", isnan (values[i]) ? NAN : values[i] + 0.0);
}

/* The number `a` is 0.5. */
static GPtrArray *
evaluate (const char *text, Array *x, Array *y, Array **outs, gsize n_outs, GError **error)
{
  g_autoptr (CoheriqKernelsFormula) formula =
      coheriq_kernels_formula_new (text, array_names, (const char *[]){ "a", NULL }, error);

  return formula == NULL
             ? NULL
             : coheriq_kernels_formula_evaluate (formula, (Array *[]){ x, y }, 2, (double[]){ 0.5 },
                                                 1, outs, n_outs, error);
}

static void
assert_results (GPtrArray *results, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < results->len; i++)
    append_array (text, results->pdata[i]);

  g_assert_cmpstr (text->str, ==, expected);
}

/* Python and NumPy give the same for each. x counts up from 0, and y from 1. */
static void
test_values (void)
{
  static const char *const cases[][4] = {
    { "1 + 2 * 3 - 4 / 8", "", "", "[] 6.5" },
    { "-2 ** 2, 2 ** -1, 2 ** 3 ** 2, 2 ** -a * 2", "", "", "[] -4 [] 0.5 [] 512 [] 1.41421" },
    { "10 - 3 - 2, 7 // 2, -7 // 2, -7 % 3, 7 % -3", "", "", "[] 5 [] 3 [] -4 [] 2 [] -2" },
    { "1_000.5e-1, .5, 5., 1E2, pi, e", "", "",
      "[] 100.05 [] 0.5 [] 5 [] 100 [] 3.14159 [] 2.71828" },
    { "0 < x <= 2, not x or x == 3", "4", "", "[4] 0 1 1 0 [4] 1 0 0 1" },
    { "(x > 0) & ~(x > 2) | (x == 0), (x > 0) + (x > 1)", "4", "", "[4] 1 1 1 0 [4] 0 1 1 1" },
    { "5 if x > 1 else 6 if x else 7", "3", "", "[3] 7 6 5" },
    { "\xef\xbb\xbf\r\nθ = x + 1 # so\r\nθ = (θ *\n θ); θ\r\n", "3", "", "[3] 1 4 9" },
    { "a * x + y", "23", "3", "[23] 1 2.5 4 2.5 4 5.5" },
    { "x * y", "31", "12", "[32] 0 0 1 2 2 4" },
    { "x + y", "212", "21", "[222] 1 2 2 3 3 4 4 5" },
    { "x + y", "11111112", "", "[11111112] 1 2" },
    { "x + y", "03", "13", "[03]" },
    { "imag(x), x + 1, y * 2", "2", "3", "[2] 0 0 [2] 1 2 [3] 2 4 6" },
    { "imag(x) * inf, maximum(x, nan), minimum(nan, x)", "1", "", "[1] nan [1] nan [1] nan" },
    { "sum(x), mean(x), max(x), min(x + 1)", "23", "", "[] 15 [] 2.5 [] 5 [] 1" },
    { "sum(x, axis=0), sum(x, -1)", "23", "", "[3] 3 5 7 [2] 3 12" },
    { "max(x * y, axis=1), min(x, 2)", "222", "21", "[22] 4 6 12 14 [22] 0 2 4 6" },
    { "sum(x, axis=1), sum(x, axis=None, keepdims=True)", "21", "", "[2] 0 1 [11] 1" },
    { "x - mean(x, axis=1, keepdims=True)", "23", "", "[23] -1 0 1 -1 0 1" },
    { "sqrt(mean((x - mean(x)) ** 2)), sum(x > 1)", "4", "", "[] 1.11803 [] 2" },
    { "s = sum(x); unused = max(y); s, s, sum(2)", "3", "0", "[] 3 [] 3 [] 2" },
    { "sum(x, 0), mean(x), max(x, 1)", "02", "", "[2] 0 0 [] nan [0]" },
    { "(x + 2j) * (y - 1j), (1 + 2j) / (3 + 4j)", "1", "1", "[1] 2 2 [] 0.44 0.08" },
    { "sqrt(complex128(-4)), 1j ** 2, 1j ** -3", "", "", "[] 0 2 [] -1 0 [] 0 1" },
    { "abs(3 + 4j), conj(x + 1j), sum(y * 1j)", "1", "2", "[] 5 [1] 0 -1 [] 0 3" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Array) x = count_up (cases[i][1], 0);
      g_autoptr (Array) y = count_up (cases[i][2], 1);
      g_autoptr (GError) error = NULL;
      g_autoptr (GPtrArray) results = evaluate (cases[i][0], x, y, NULL, 0, &error);

      g_assert_no_error (error);
      assert_results (results, cases[i][3]);
    }
}

/* x is float32, and y float64. */
static void
test_types (void)
{
  static const struct
  {
    const char *text;
    CoheriqKernelsDtype dtype;
  } cases[] = {
    { "a * x + 1", F32 },      { "x + y", F64 },         { "x * exp(a)", F32 },
    { "x * float64(a)", F64 }, { "x * (y > 0)", F32 },   { "where(y, x, 0)", F32 },
    { "x > 0", F32 },          { "(x > 0) * 2.0", F64 }, { "where(x > 0, 1, 0)", F64 },
    { "sign(x) % 2", F32 },    { "x * 1j", C64 },        { "complex64(y) + y", C128 },
    { "abs(x * 1j)", F32 },    { "float32(y)", F32 },    { "mean(x)", F32 },
    { "sum(x > 0)", F64 },     { "x * sum(y)", F64 },    { "x // a + sinh(x)", F32 },
  };
  g_autoptr (Array) y = count_up ("2", 0);
  g_autoptr (Array) x = coheriq_kernels_copy (y, F32, NULL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GPtrArray) results = evaluate (cases[i].text, x, y, NULL, 0, NULL);

      g_test_message ("%s", cases[i].text);
      g_assert_cmpint (coheriq_kernels_array_get_dtype (results->pdata[0]), ==, cases[i].dtype);
    }
}

static void
assert_refused (const char *text, int code, const char *cause)
{
  g_autoptr (Array) x = count_up ("23", 0);
  g_autoptr (Array) y = count_up ("0", 0);
  g_autoptr (GError) error = NULL;

  g_assert_null (evaluate (text, x, y, NULL, 0, &error));
  g_test_message ("%s", error->message);
  g_assert_error (error, COHERIQ_KERNELS_ERROR, code);
  g_assert_nonnull (strstr (error->message, cause));
}

static void
test_mistakes (void)
{
  static const char *const cases[][2] = {
    { "", "ends where a value" },
    { "x +", "character 4" },
    { "(x", "“)” should come" },
    { "x y", "“y” stands" },
    { "θ = 1; z", "character 8 of the formula: “z” has no value" },
    { "x[0]", "“[” stands" },
    { "x @ y", "“@” stands" },
    { "gamma(x)", "no function “gamma”" },
    { "cast(x)", "no function “cast”" },
    { "exp(x, y)", "takes 1 argument, not 2" },
    { "max(x, y)", "an axis" },
    { "sum(x, axis=(0, 1))", "an axis" },
    { "sum(x, dtype=1)", "only “axis” and “keepdims”" },
    { "x if y", "“else”" },
    { "z = x", "ends where a value" },
    { "x,x,x,x,x,x,x,x,x", "limit of 8 results" },
    { "x + \xff", "UTF-8" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refused (cases[i][0], COHERIQ_KERNELS_ERROR_VALUE, cases[i][1]);

  assert_refused ("x ^ 2", COHERIQ_KERNELS_ERROR_TYPE, "A power is written **");
  assert_refused ("floor(x * 1j)", COHERIQ_KERNELS_ERROR_TYPE, "“floor” takes no complex");
  assert_refused ("float32(x * 1j)", COHERIQ_KERNELS_ERROR_TYPE, "imaginary part");
  assert_refused ("max(x * 1j)", COHERIQ_KERNELS_ERROR_TYPE, "no “max”");
  assert_refused ("x + y", COHERIQ_KERNELS_ERROR_SHAPE, "2×3 float64, 0 float64");
  assert_refused ("sum(x, axis=-3)", COHERIQ_KERNELS_ERROR_SHAPE, "no axis -3");
  assert_refused ("max(y)", COHERIQ_KERNELS_ERROR_SHAPE, "of no elements");
}

static void
test_limits (void)
{
  static const struct
  {
    const char *piece;
    int count;
    const char *cause;
  } cases[] = {
    { "(", 1000, "deeper than the limit" },     { "-", 1000, "deeper than the limit" },
    { "exp(", 1000, "deeper than the limit" },  { "x**", 1000, "deeper than the limit" },
    { "x if x else ", 1000, "deeper than" },    { "x+", 5000, "limit of 2048 terms" },
    { " ", 70000, "limit of 65536 bytes" },     { "x=sum(x);", 17, "limit of 16 reductions" },
    { "x=tan(x+1j);", 500, "real operations" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      for (int j = 0; j < cases[i].count; j++)
        g_string_append (text, cases[i].piece);
      assert_refused (g_string_append (text, "x")->str, COHERIQ_KERNELS_ERROR_VALUE,
                      cases[i].cause);
    }
}

/* Every result is computed from the inputs as they were before the call. */
static void
test_outputs_may_be_inputs (void)
{
  static const char *const cases[][4] = {
    { "y, x", "2", "2", "[2] 1 2 [2] 0 1" },
    { "x * y, y + 1", "22", "2", "[22] 0 2 2 6 [2] 2 3" },
    { "x * y, sum(x, axis=0)", "22", "2", "[22] 0 2 2 6 [2] 2 4" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Array) x = count_up (cases[i][1], 0);
      g_autoptr (Array) y = count_up (cases[i][2], 1);
      g_autoptr (GPtrArray) results = evaluate (cases[i][0], x, y, (Array *[]){ x, y }, 2, NULL);

      g_assert_true (results->pdata[0] == x && results->pdata[1] == y);
      assert_results (results, cases[i][3]);
    }
}

static void
test_a_bad_output_leaves_the_others (void)
{
  g_autoptr (Array) x = count_up ("222", 0);
  g_autoptr (Array) flat = count_up ("24", 0);
  g_autoptr (GPtrArray) same = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_null (evaluate ("x + 1, x", x, x, (Array *[]){ x, flat }, 2, &error));
  g_assert_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE);
  g_clear_error (&error);

  g_assert_null (evaluate ("x + 1, x", x, x, (Array *[]){ x, x }, 2, &error));
  g_assert_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_OVERLAP);

  same = evaluate ("x", x, x, NULL, 0, NULL);
  assert_results (same, "[222] 0 1 2 3 4 5 6 7");
}

/* A kernel of release 1.0 takes a higher rank only where rows and columns mean the same. */
static void
test_ranks_in_other_kernels (void)
{
  g_autoptr (Array) x = count_up ("122", 0);
  g_autoptr (Array) flat = count_up ("14", 0);
  g_autoptr (Array) four = count_up ("4", 0);
  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func (g_object_unref);
  double unused;

  g_ptr_array_add (results, coheriq_kernels_axpb (2, x, 1, NULL, NULL));
  g_ptr_array_add (results, coheriq_kernels_rfft (x, NULL, NULL));
  g_ptr_array_add (results, coheriq_kernels_transpose (x, NULL, NULL));
  assert_results (results, "[122] 1 3 5 7 [122] 1 0 -1 0 5 0 -1 0 [221] 0 2 1 3");

  g_assert_null (coheriq_kernels_axpb (2, x, 1, flat, NULL));
  g_assert_null (coheriq_kernels_multiply (x, four, NULL, NULL));
  g_assert_null (coheriq_kernels_gemv (x, four, NULL, NULL));
  g_assert_null (coheriq_kernels_laplacian (x, 1, 0, NULL, NULL));
  g_assert_false (coheriq_kernels_axpy (1, x, flat, NULL));
  g_assert_false (coheriq_kernels_dot (x, flat, &unused, NULL, NULL));

  g_assert_false (coheriq_kernels_array_set_lengths (flat, (gsize[]){ 2, 2 }, 2, NULL));
  g_assert_true (coheriq_kernels_array_set_lengths (flat, (gsize[]){ 1, 2, 2 }, 3, NULL));
  g_assert_true (coheriq_kernels_axpy (1, x, flat, NULL));
  g_assert_null (coheriq_kernels_array_new_nd (F32, (gsize[9]){ 0 }, 9, NULL));
}

/* No formula in the table of operations has a mistake that only its use would show. */
static void
test_every_operation_compiles (void)
{
  g_autoptr (GVariant) table = coheriq_kernels_describe_operations ();
  g_autoptr (Array) x = count_up ("2", 1);
  g_autoptr (Array) y = coheriq_kernels_copy (x, C64, NULL, NULL);
  GVariantIter iter;
  const char *name;
  GVariant *facts;

  g_variant_iter_init (&iter, table);
  while (g_variant_iter_loop (&iter, "{&s@a{sv}}", &name, &facts))
    {
      gboolean takes_complex;
      guint arity;

      g_assert_true (g_variant_lookup (facts, "arity", "u", &arity));
      g_assert_true (g_variant_lookup (facts, "complex", "b", &takes_complex));

      for (int is_complex = 0; is_complex < 2; is_complex++)
        {
          g_autofree char *text = g_strdup_printf ("z = %s; %s(%.*s)", is_complex ? "y" : "x > 1",
                                                   name, (int) arity * 2, "z,z,z,");
          g_autoptr (GPtrArray) results = evaluate (text, x, y, NULL, 0, NULL);

          g_test_message ("%s", text);
          g_assert_cmpint (results != NULL, ==, takes_complex || !is_complex);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/formula/values", test_values);
  g_test_add_func ("/formula/types", test_types);
  g_test_add_func ("/formula/mistakes", test_mistakes);
  g_test_add_func ("/formula/limits", test_limits);
  g_test_add_func ("/formula/outputs-may-be-inputs", test_outputs_may_be_inputs);
  g_test_add_func ("/formula/a-bad-output-leaves-the-others", test_a_bad_output_leaves_the_others);
  g_test_add_func ("/formula/ranks-in-other-kernels", test_ranks_in_other_kernels);
  g_test_add_func ("/formula/every-operation-compiles", test_every_operation_compiles);

  return g_test_run ();
}
