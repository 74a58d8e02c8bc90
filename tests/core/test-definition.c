/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Names, materializing, overrides and versions, on domains defined at run time. */

#include "support.h"

static void
test_any_text_is_a_name (void)
{
  static const char *const names[] = { "my.pkg",     "x",     "9",     "fast-engine",
                                       "größe 速い", "../up", "a+b@c", "%s%n" };
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_auto (GStrv) known = NULL;

      define_domain (names[i], NULL, "f");
      assert_works (define_engine (names[i], names[i], "", "f", &error));
      assert_works (coheriq_enable_engine (names[i], names[i], &error));
      g_assert_cmpstr (get_owner (names[i], "f"), ==, names[i]);

      known = coheriq_known_domains ();
      g_assert_true (g_strv_contains ((const char *const *) known, names[i]));
    }
}

static void
test_bad_names (void)
{
  g_autofree char *too_long = g_strnfill (241, 'x');
  const struct
  {
    const char *name;
    const char *message;
  } cases[] = {
    { "", "*empty*" },        { "reference", "*reserved*" },  { "auto", "*reserved*" },
    { "caf\xe9", "*UTF-8*" }, { too_long, "*limit of 240*" },
  };
  g_autoptr (GError) error = NULL;

  define_domain ("names", NULL, "f");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      assert_refused (coheriq_domain_builder_new (cases[i].name, NULL, NULL, &error), DOMAIN,
                      cases[i].message);
      assert_refused (coheriq_engine_builder_new ("names", cases[i].name, &error), ENGINE,
                      cases[i].message);
    }

  assert_refused (coheriq_domain_builder_new ("prefix", "A=B", NULL, &error), DOMAIN,
                  "*A=B*variable*");

  too_long[240] = '\0';
  assert_works (define_engine ("names", too_long, "", "f", &error));
  assert_works (coheriq_enable_engine ("names", too_long, &error));
}

static void
test_names_are_unique (void)
{
  g_autoptr (GError) error = NULL;

  define_domain ("unique", NULL, "f");
  define_domain ("unique-2", NULL, "f");
  assert_refused (coheriq_domain_builder_new ("unique", NULL, NULL, &error), DOMAIN,
                  "*already*“unique”*");

  assert_works (define_engine ("unique", "e", "", "", &error));
  assert_works (define_engine ("unique-2", "e", "", "", &error));
  assert_refused (coheriq_engine_builder_new ("unique", "e", &error), ENGINE, "*already*“e”*");
}

static void
test_dropped_builder_frees_its_name (void)
{
  g_autoptr (GError) error = NULL;

  g_object_unref (coheriq_domain_builder_new ("dropped", NULL, NULL, NULL));
  define_domain ("dropped", NULL, "f");

  g_object_unref (start_engine ("dropped", "e", "", "f"));
  assert_gives (list_available ("dropped"), "reference");
  assert_works (define_engine ("dropped", "e", "", "f", &error));
}

static void
test_domain_materializes_once (void)
{
  g_autoptr (CoheriqDomainBuilder) builder = coheriq_domain_builder_new ("once", NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;

  assert_works (coheriq_domain_builder_add_candidate (builder, "f", &error));
  assert_refused (coheriq_domain_builder_add_candidate (builder, "f", &error), DOMAIN,
                  "*already has a candidate*“f”*");

  assert_refused (coheriq_find_owner ("once", "f", &error), DOMAIN, "*not materialized*");
  assert_refused (coheriq_enable_engine ("once", "reference", &error), DOMAIN,
                  "*not materialized*");
  assert_refused (coheriq_engine_builder_new ("once", "e", &error), ENGINE, "*not materialized*");

  assert_works (coheriq_domain_builder_materialize (builder, &error));

  assert_refused (coheriq_domain_builder_add_candidate (builder, "g", &error), DOMAIN,
                  "*already materialized*");
  assert_refused (coheriq_domain_builder_materialize (builder, &error), DOMAIN,
                  "*already materialized*");
  assert_refused (coheriq_find_owner ("once", "g", &error), DOMAIN, "*no candidate “g”*");
  g_assert_cmpstr (get_owner ("once", "f"), ==, "reference");
}

static void
test_engine_materializes_once (void)
{
  g_autoptr (CoheriqEngineBuilder) builder = NULL;
  g_autoptr (GError) error = NULL;

  define_domain ("engine-once", NULL, "solve other");
  builder = start_engine ("engine-once", "e", "", "solve");

  assert_refused (coheriq_engine_builder_add_override (builder, "solve", &error), ENGINE,
                  "*already overrides*");
  assert_refused (coheriq_engine_builder_add_override (builder, "slove", &error), ENGINE,
                  "*“slove”*Did you mean “solve”?");
  assert_refused (coheriq_enable_engine ("engine-once", "e", &error), ENGINE, "*not materialized*");
  assert_refused (define_engine ("engine-once", "child", "e", "", &error), INHERITANCE,
                  "*“e” is not materialized*");

  assert_works (coheriq_engine_builder_materialize (builder, &error));

  assert_refused (coheriq_engine_builder_add_override (builder, "other", &error), ENGINE,
                  "*already materialized*");
  assert_refused (coheriq_engine_builder_add_base (builder, "x", &error), ENGINE,
                  "*already materialized*");
  assert_refused (coheriq_engine_builder_materialize (builder, &error), ENGINE,
                  "*already materialized*");

  assert_works (coheriq_enable_engine ("engine-once", "e", &error));
  g_assert_cmpstr (get_owner ("engine-once", "solve"), ==, "e");
  g_assert_cmpstr (get_owner ("engine-once", "other"), ==, "reference");
}

static void
test_unknown_domain (void)
{
  g_autoptr (GError) error = NULL;

  define_domain ("algebra", NULL, "f");

  assert_refused (coheriq_enable_engine ("algerba", "e", &error), DOMAIN_NOT_FOUND,
                  "No domain “algerba”*Did you mean “algebra”?");
  assert_refused (coheriq_available_engines ("", &error), DOMAIN_NOT_FOUND, "No domain “”*");
  assert_refused (coheriq_active_engine ("..", &error), DOMAIN_NOT_FOUND, "No domain “..”*");
  assert_refused (coheriq_engine_builder_new ("algerba", "e", &error), ENGINE,
                  "*No domain “algerba”*");
}

static void
test_versions (void)
{
  static const char *const good[] = { "1.10",     "1.10.0",   " 1.2 ; 1.10;",
                                      "1.9-1.11", "0.1,1.10", "1-2" };
  static const char *const other[] = { "1.1", "1", "1.9", "1.11", "2.10", "1.2-1.9;1.11-3.0" };
  static const char *const malformed[] = {
    "", "one", "1.", "1.10x", "1.11-1.9", ">=1.10", "1.99999999999999999999"
  };
  g_autoptr (CoheriqDomainBuilder) domain =
      coheriq_domain_builder_new ("versioned", NULL, "1.10.3rc1", NULL);
  g_autoptr (CoheriqEngineBuilder) engine = NULL;
  g_autoptr (CoheriqEngineBuilder) unversioned = NULL;
  g_autoptr (GError) error = NULL;

  assert_works (coheriq_domain_builder_materialize (domain, &error));
  engine = start_engine ("versioned", "e", "", "");

  for (gsize i = 0; i < G_N_ELEMENTS (good); i++)
    assert_works (coheriq_engine_builder_require_version (engine, good[i], &error));
  for (gsize i = 0; i < G_N_ELEMENTS (other); i++)
    assert_refused (coheriq_engine_builder_require_version (engine, other[i], &error), VERSION,
                    "*is at version 1.10.3rc1");
  for (gsize i = 0; i < G_N_ELEMENTS (malformed); i++)
    assert_refused (coheriq_engine_builder_require_version (engine, malformed[i], &error), VERSION,
                    "*is not a list of versions*");

  define_domain ("unversioned", NULL, "f");
  unversioned = start_engine ("unversioned", "e", "", "");
  assert_refused (coheriq_engine_builder_require_version (unversioned, "1.0", &error), VERSION,
                  "*states no version");
  assert_refused (coheriq_domain_builder_new ("bad-version", NULL, "new", &error), DOMAIN,
                  "“new” is not a version*");
}

static void
test_oldest_version (void)
{
  static const char *const good[] = { "1.8", "1.9", "1.10", "1.0-1.8", "1.10-2.0", "0.1;1.9" };
  static const char *const other[] = { "1.7", "1.11", "1", "1.0-1.7;1.11-2.0" };
  g_autoptr (CoheriqDomainBuilder) domain = coheriq_domain_builder_new ("aged", NULL, "1.10", NULL);
  g_autoptr (CoheriqDomainBuilder) ageless =
      coheriq_domain_builder_new ("ageless", NULL, NULL, NULL);
  g_autoptr (CoheriqEngineBuilder) engine = NULL;
  g_autoptr (GError) error = NULL;

  assert_refused (coheriq_domain_builder_set_oldest_version (ageless, "1.0", &error), DOMAIN,
                  "*needs a version too");
  assert_refused (coheriq_domain_builder_set_oldest_version (domain, "old", &error), DOMAIN,
                  "“old” is not a version*");
  assert_refused (coheriq_domain_builder_set_oldest_version (domain, "1.11", &error), DOMAIN,
                  "*1.11, is later than*1.10");
  assert_works (coheriq_domain_builder_set_oldest_version (domain, "1.8.2", &error));
  assert_works (coheriq_domain_builder_materialize (domain, &error));
  assert_refused (coheriq_domain_builder_set_oldest_version (domain, "1.0", &error), DOMAIN,
                  "*already materialized");

  engine = start_engine ("aged", "e", "", "");
  for (gsize i = 0; i < G_N_ELEMENTS (good); i++)
    assert_works (coheriq_engine_builder_require_version (engine, good[i], &error));
  for (gsize i = 0; i < G_N_ELEMENTS (other); i++)
    assert_refused (coheriq_engine_builder_require_version (engine, other[i], &error), VERSION,
                    "*is at version 1.10 and accepts engines from version 1.8.2 on");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/definition/any-text-is-a-name", test_any_text_is_a_name);
  g_test_add_func ("/definition/bad-names", test_bad_names);
  g_test_add_func ("/definition/names-are-unique", test_names_are_unique);
  g_test_add_func ("/definition/dropped-builder-frees-its-name",
                   test_dropped_builder_frees_its_name);
  g_test_add_func ("/definition/domain-materializes-once", test_domain_materializes_once);
  g_test_add_func ("/definition/engine-materializes-once", test_engine_materializes_once);
  g_test_add_func ("/definition/unknown-domain", test_unknown_domain);
  g_test_add_func ("/definition/versions", test_versions);
  g_test_add_func ("/definition/oldest-version", test_oldest_version);

  return g_test_run ();
}
