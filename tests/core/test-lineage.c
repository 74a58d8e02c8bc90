/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support.h"

static void
define_diamond (const char *domain)
{
  g_autoptr (GError) error = NULL;

  define_domain (domain, NULL, "f g h i");
  assert_works (define_engine (domain, "base", "", "f g h", &error));
  assert_works (define_engine (domain, "left", "base", "f", &error));
  assert_works (define_engine (domain, "right", "base", "f g", &error));
}

static void
test_diamond (void)
{
  g_autoptr (GError) error = NULL;

  define_diamond ("diamond");
  assert_works (define_engine ("diamond", "top", "left right", "", &error));
  assert_gives (describe_lineage ("diamond", "top"), "top left right base reference");

  /* `left` only inherits g, so it does not hide the override in `right`. */
  assert_works (coheriq_enable_engine ("diamond", "top", &error));
  g_assert_cmpstr (get_owner ("diamond", "f"), ==, "left");
  g_assert_cmpstr (get_owner ("diamond", "g"), ==, "right");
  g_assert_cmpstr (get_owner ("diamond", "h"), ==, "base");
  g_assert_cmpstr (get_owner ("diamond", "i"), ==, "reference");
}

static void
test_refusals (void)
{
  g_autoptr (GError) error = NULL;

  define_diamond ("refusals");

  assert_refused (define_engine ("refusals", "e", "base left", "", &error), INHERITANCE,
                  "*no consistent order*base, left*");
  assert_refused (define_engine ("refusals", "e", "reference left", "", &error), INHERITANCE,
                  "*no consistent order*");
  assert_refused (define_engine ("refusals", "e", "left left", "", &error), INHERITANCE,
                  "*“left” twice");
  assert_refused (define_engine ("refusals", "e", "e", "", &error), INHERITANCE, "*cycle");
  assert_refused (define_engine ("refusals", "e", "lefty", "", &error), INHERITANCE,
                  "*“lefty”*not installed*Did you mean “left”?");

  assert_works (define_engine ("refusals", "e", "left reference", "", &error));
  assert_gives (describe_lineage ("refusals", "e"), "e left base reference");
}

static void
test_bases_by_object (void)
{
  g_autoptr (CoheriqEngineBuilder) ours = NULL;
  g_autoptr (CoheriqEngineBuilder) theirs = NULL;
  g_autoptr (CoheriqEngineBuilder) child = NULL;
  g_autoptr (GError) error = NULL;

  define_domain ("ours", NULL, "f");
  define_domain ("theirs", NULL, "f");
  ours = start_engine ("ours", "base", "", "f");
  theirs = start_engine ("theirs", "base", "", "f");
  child = start_engine ("ours", "child", "", "");

  assert_refused (coheriq_engine_builder_add_base_type (
                      child, coheriq_engine_builder_get_engine_type (ours), &error),
                  INHERITANCE, "*not a materialized engine");

  assert_works (coheriq_engine_builder_materialize (ours, &error));
  assert_works (coheriq_engine_builder_materialize (theirs, &error));
  assert_refused (coheriq_engine_builder_add_base_type (
                      child, coheriq_engine_builder_get_engine_type (theirs), &error),
                  INHERITANCE, "*of domain “theirs”");
  assert_works (coheriq_engine_builder_add_base_type (
      child, coheriq_engine_builder_get_engine_type (ours), &error));
  assert_works (coheriq_engine_builder_materialize (child, &error));

  assert_gives (describe_lineage ("ours", "child"), "child base reference");
  g_assert_cmpuint (g_type_parent (coheriq_engine_builder_get_engine_type (child)), ==,
                    coheriq_engine_builder_get_engine_type (ours));
}

static void
test_composed_on_the_spot (void)
{
  g_autoptr (GError) error = NULL;

  define_diamond ("spot");

  assert_refused (coheriq_enable_engine ("spot", "base+left", &error), INHERITANCE,
                  "*“base+left”*no consistent order*");
  assert_refused (coheriq_enable_engine ("spot", "left+left", &error), INHERITANCE, "*twice*");
  assert_refused (coheriq_enable_engine ("spot", "left+rihgt", &error), ENGINE_NOT_FOUND,
                  "No engine “rihgt”*Did you mean “right”?");
  assert_refused (coheriq_enable_engine ("spot", "left+", &error), ENGINE_NOT_FOUND,
                  "No engine “”*");
  assert_refused (coheriq_enable_engine ("spot", "left@", &error), ENGINE, "*circuit*missing*");

  assert_gives (describe_lineage ("spot", "right+left"), "right+left right left base reference");
  assert_works (coheriq_enable_engine ("spot", "right+left", &error));
  g_assert_cmpstr (coheriq_active_engine ("spot", NULL), ==, "right+left");
  g_assert_cmpstr (get_owner ("spot", "f"), ==, "right");
  assert_gives (list_available ("spot"), "reference base left right");
}

static void
test_the_very_name_comes_first (void)
{
  g_autoptr (GError) error = NULL;

  define_diamond ("very");
  assert_works (define_engine ("very", "left+right", "", "", &error));
  assert_works (define_engine ("very", "left@0", "", "", &error));
  assert_works (define_engine ("very", "c++", "", "", &error));

  assert_gives (describe_lineage ("very", "left+right"), "left+right reference");
  assert_gives (describe_lineage ("very", "left@0"), "left@0 reference");
  assert_gives (describe_lineage ("very", "c+++base"), "c+++base c++ base reference");
}

static void
test_limits (void)
{
  g_autoptr (CoheriqEngineBuilder) wide = NULL;
  g_autofree char *long_request = g_strnfill (1 << 20, '+');
  g_autoptr (GError) error = NULL;

  define_domain ("limits", NULL, "f");

  for (int i = 0; i < 127; i++)
    {
      g_autofree char *name = g_strdup_printf ("e%d", i);
      g_autofree char *base = i > 0 ? g_strdup_printf ("e%d", i - 1) : g_strdup ("");

      assert_works (define_engine ("limits", name, base, i == 0 ? "f" : "", &error));
    }
  assert_refused (define_engine ("limits", "deep", "e126", "", &error), INHERITANCE,
                  "*limit of 128");

  wide = start_engine ("limits", "wide", "", "");
  for (int i = 0; i < 64; i++)
    assert_works (coheriq_engine_builder_add_base (wide, "e0", &error));
  assert_refused (coheriq_engine_builder_add_base (wide, "e0", &error), INHERITANCE,
                  "*limit of 64");

  assert_refused (coheriq_enable_engine ("limits", long_request, &error), ENGINE_NOT_FOUND,
                  "*limit of 4096 bytes*");
  assert_works (coheriq_enable_engine ("limits", "e126", &error));
  g_assert_cmpstr (get_owner ("limits", "f"), ==, "e0");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/lineage/diamond", test_diamond);
  g_test_add_func ("/lineage/refusals", test_refusals);
  g_test_add_func ("/lineage/bases-by-object", test_bases_by_object);
  g_test_add_func ("/lineage/composed-on-the-spot", test_composed_on_the_spot);
  g_test_add_func ("/lineage/the-very-name-comes-first", test_the_very_name_comes_first);
  g_test_add_func ("/lineage/limits", test_limits);

  return g_test_run ();
}
