/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The rules by which two results agree. */

#include <coheriq/coheriq.h>

/* These are what coheriq_result_new_array () and its like make. */
#define ARRAY(type, shape, data) "{'" type "', (@at " shape ", @ay " data ")}"
#define FLOATS_1_2 "[0, 0, 128, 63, 0, 0, 0, 64]"
#define OPAQUE "{'opaque', 'Why'}"

typedef struct
{
  const char *name;
  const char *expected;
  const char *actual;
  /* A part of the message; NULL if they agree. */
  const char *miss;
} Case;

static const Case cases[] = {
  { "widths", "(byte 7, int16 -2, [1, 2])", "(uint64 7, int64 -2, [uint16 1, 2])" },
  { "large-integer", "[int64 1152921504606846977]", "[int64 1152921504606846978]",
    "1152921504606846978 in place of 1152921504606846977 at result[0]" },
  { "sign", "int64 -1", "uint64 18446744073709551615", "in place of -1" },
  { "lone-integer", "0", "0.0" },
  { "integers-are-exact", "1000000000", "1000000000.001", "where 0 is allowed" },
  { "floats-for-integers", "[1, 2]", "[1.0, 2.0]" },
  { "inexact-floats", "[1000000000, 2]", "[1000000000.0, 2.000001]", "where 0 is allowed" },
  { "rounded-floats", "[int64 1152921504606846977]", "[1152921504606846976.0]", "at result[0]" },
  { "integers-for-floats", "[1.0, 2.0000000001]", "[1, 2]" },
  { "truncated-floats", "[1.0, 2.5]", "[1, 2]", "2 in place of 2.5 at result[1]" },
  { "boolean", "true", "1.0", "1 (float64) in place of true (bool)" },
  { "tolerance", "[1000.0, 0.0]", "[1000.0, 9e-7]" },
  { "past-tolerance", "[1000.0, 0.0]", "[1000.0, 2e-6]", "2e-06 where 1e-06 is allowed" },
  { "own-scale", "(1e12, [0.25])", "(1e12, [0.5])", "at result[1][0]" },
  { "digits", "1.0", "1.000000002", "1.000000002 in place of 1 at" },
  { "non-finite", "[nan, inf, 1.0]", "[nan, inf, 1.0000000001]" },
  { "infinity-is-no-scale", "[inf, 1.0]", "[inf, 2.0]", "at result[1]" },
  { "other-infinity", "[inf]", "[-inf]", "-inf in place of inf" },
  { "sequence-for-array", "[1000.0, 0.0]", "(1000.0, <9e-7>)" },
  { "ragged", "[[1, 2], [3]]", "[[1], [2, 3]]", "At result[0] there is an array of 1 int32" },
  { "length", "(1, 2)", "(1, 2, 3)", "a sequence of length 3" },
  { "empty", "@ad []", "()" },
  { "precision", ARRAY ("float32", "[2, 1]", FLOATS_1_2), "[[1.0], [2.0]]" },
  { "shape", ARRAY ("float32", "[2, 1]", FLOATS_1_2), ARRAY ("float32", "[1, 2]", FLOATS_1_2),
    "1×2 float32 in place of an array of 2×1" },
  { "index", ARRAY ("int8", "[2, 2]", "[1, 2, 255, 4]"),
    ARRAY ("uint8", "[2, 2]", "[1, 2, 255, 4]"), "255 in place of -1 at result[1][0]" },
  { "complex", ARRAY ("complex64", "[]", FLOATS_1_2), "[1.0, 2.0]", "in place of 1+2i" },
  { "text", "'naïve'", "'naîve'", "From byte 2, result has “îve” in place of “ïve”" },
  { "bytes", "@ay [1, 2]", "@ay [1, 2, 0]", "“\\x00” in place of “”" },
  { "bytes-for-text", "'a'", "@ay [97]", "bytes in place of text" },
  { "nothing", "@mv nothing", "@mi nothing" },
  { "nothing-for-empty", "@mv nothing", "()", "in place of nothing" },
  { "key-order", "{'a': <1>, 'b': <'x'>}", "{'b': <'x'>, 'a': <1>}" },
  { "value", "{1: {'a': 2}}", "{1: {'a': 3}}", "at result[1]['a']" },
  { "missing-key", "{'a': 1, 'b': 1}", "{'a': 1}", "'b' is missing" },
  { "extra-key", "{'a': 1}", "{'a': 1, 'b': 1}", "extra key 'b'" },
  { "exception", "{'exception', ('A', 'x')}", "{'exception', ('A', 'y')}" },
  { "other-exception", "{'exception', ('A', 'x')}", "{'exception', ('B', 'x')}", "exception B" },
  { "opaque", "(1, " OPAQUE ")", "(1, " OPAQUE ")", "Cannot compare result[1]. Why" },
  { "wrong-after-opaque", "(" OPAQUE ", 1)", "(" OPAQUE ", 2)", "2 in place of 1" },
  { "opaque-for-number", "1", OPAQUE, "cannot be compared (Why) in place of 1" },
  { "short-data", ARRAY ("float32", "[3]", FLOATS_1_2), "[1.0]", "Cannot compare" },
  { "huge-shape", ARRAY ("int8", "[4294967296, 4294967296]", "[]"), "()", "Cannot compare" },
};

static void
assert_verdict (GVariant *expected, GVariant *actual, const char *miss)
{
  static GType type;
  g_autoptr (CoheriqWorkload) workload = NULL;
  g_autoptr (GError) error = NULL;

  if (type == G_TYPE_INVALID)
    type = g_type_register_static_simple (COHERIQ_TYPE_WORKLOAD, "Plain",
                                          sizeof (CoheriqWorkloadClass), NULL,
                                          sizeof (CoheriqWorkload), NULL, 0);

  workload = g_object_new (type, NULL);
  g_assert_cmpint (coheriq_workload_compare (workload, expected, actual, &error), ==, miss == NULL);
  if (miss == NULL)
    return;

  g_assert_error (error, COHERIQ_RESULT_ERROR,
                  (g_str_has_prefix (miss, "Cannot compare") ? COHERIQ_RESULT_ERROR_UNCHECKED
                                                             : COHERIQ_RESULT_ERROR_WRONG));
  if (strstr (error->message, miss) == NULL)
    g_assert_cmpstr (error->message, ==, miss);
}

static void
test_case (gconstpointer data)
{
  const Case *self = data;
  g_autoptr (GVariant) expected = g_variant_parse (NULL, self->expected, NULL, NULL, NULL);
  g_autoptr (GVariant) actual = g_variant_parse (NULL, self->actual, NULL, NULL, NULL);

  assert_verdict (expected, actual, self->miss);
}

static void
test_depth (void)
{
  GVariant *tree = g_variant_new_int32 (1);
  g_autoptr (GVariant) owned = NULL;

  for (int i = 0; i < 50; i++)
    tree = g_variant_new ("(v)", tree);

  owned = g_variant_ref_sink (tree);
  assert_verdict (owned, owned, "Cannot compare");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/compare/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/compare/depth", test_depth);

  return g_test_run ();
}
