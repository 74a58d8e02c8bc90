/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support.h"

static void
define_with_two_engines (const char *domain, const char *prefix)
{
  g_autoptr (GError) error = NULL;

  define_domain (domain, prefix, "solve");
  assert_works (define_engine (domain, "fast", "", "solve", &error));
  assert_works (define_engine (domain, "exact", "", "solve", &error));
}

static void
test_one_way (void)
{
  g_autoptr (GError) error = NULL;

  define_with_two_engines ("one-way", NULL);
  define_with_two_engines ("bystander", NULL);

  assert_works (coheriq_enable_engine ("one-way", "fast", &error));
  assert_works (coheriq_enable_engine ("one-way", "fast", &error));
  assert_refused (coheriq_enable_engine ("one-way", "exact", &error), SETTLED,
                  "*“fast” is already active*");
  assert_refused (coheriq_enable_engine ("one-way", "reference", &error), SETTLED,
                  "*“fast” is already active*");
  g_assert_cmpstr (get_owner ("one-way", "solve"), ==, "fast");

  g_assert_null (coheriq_active_engine ("bystander", &error));
  assert_works (coheriq_enable_engine ("bystander", "exact", &error));
}

static void
test_first_use_settles (void)
{
  g_autoptr (GError) error = NULL;

  define_with_two_engines ("first-use", NULL);

  g_assert_cmpstr (get_owner ("first-use", "solve"), ==, "reference");
  g_assert_cmpstr (coheriq_active_engine ("first-use", NULL), ==, "reference");
  assert_refused (coheriq_enable_engine ("first-use", "fast", &error), SETTLED,
                  "*“solve” already settled it on “reference”*");
  assert_works (coheriq_enable_engine ("first-use", "reference", &error));
}

static void
test_variable (void)
{
  static const struct
  {
    const char *prefix;
    const char *value;
    const char *call;
    const char *owner;
  } cases[] = {
    { "CASE", "fast", NULL, "fast" },
    { "CASE", "exact+fast", NULL, "exact" },
    { "CASE", "", NULL, "reference" },
    { "OTHER", "fast", NULL, "reference" },
    { NULL, "fast", NULL, "reference" },
    { "CASE", "fast", "exact", "exact" },
    { "CASE", "fast", "reference", "reference" },
    { "CASE", "missing", "fast", "fast" },
  };
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *domain = g_strdup_printf ("variable-%zu", i);

      define_with_two_engines (domain, cases[i].prefix);
      g_setenv ("CASE_ENGINE", cases[i].value, TRUE);
      if (cases[i].call != NULL)
        assert_works (coheriq_enable_engine (domain, cases[i].call, &error));
      g_assert_cmpstr (get_owner (domain, "solve"), ==, cases[i].owner);
    }
}

static void
test_no_silent_fallback (void)
{
  g_autoptr (GError) error = NULL;

  define_with_two_engines ("strict", "STRICT");

  g_setenv ("STRICT_ENGINE", "fsat", TRUE);
  for (int i = 0; i < 2; i++)
    assert_refused (coheriq_find_owner ("strict", "solve", &error), ENGINE_NOT_FOUND,
                    "No engine “fsat” for domain “strict” (from STRICT_ENGINE). Installed: "
                    "reference, exact, fast. Did you mean “fast”?");

  g_setenv ("STRICT_ENGINE", "\xff", TRUE);
  assert_refused (coheriq_settle_domain ("strict", &error), ENGINE_NOT_FOUND, "*not valid UTF-8*");
  assert_refused (coheriq_enable_engine ("strict", "nothing-like-it", &error), ENGINE_NOT_FOUND,
                  "*Installed: reference, exact, fast.");

  g_assert_null (coheriq_active_engine ("strict", &error));
  assert_works (coheriq_enable_engine ("strict", "fast", &error));
}

static void
test_auto_without_workloads (void)
{
  g_autoptr (GError) error = NULL;

  define_with_two_engines ("unmeasured", NULL);

  assert_works (coheriq_enable_engine ("unmeasured", "auto", &error));
  assert_works (coheriq_enable_engine ("unmeasured", "auto", &error));
  g_assert_cmpstr (coheriq_active_engine ("unmeasured", NULL), ==, "reference");
}

static GString *events;
static const char *failing_event;

static void
note_finalized (gpointer name, GObject *instance)
{
  g_string_append_printf (events, "free:%s ", (const char *) name);
}

static gboolean
note_event (CoheriqEngine *engine, gpointer stage, GError **error)
{
  const char *name = coheriq_engine_get_name (engine);
  g_autofree char *event = g_strconcat (stage, ":", name, NULL);

  g_string_append_printf (events, "%s ", event);
  if (g_str_equal (stage, "check"))
    g_object_weak_ref (G_OBJECT (engine), note_finalized, (gpointer) name);

  if (g_strcmp0 (event, failing_event) != 0)
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "out of luck");
  return FALSE;
}

static char *
take_events (void)
{
  char *taken = g_strchomp (g_strdup (events->str));

  g_string_truncate (events, 0);
  return taken;
}

static void
test_stages (void)
{
  static const char *const engines[][2] = { { "c", "" }, { "b", "c" }, { "a", "b" } };
  g_autoptr (GError) error = NULL;

  events = g_string_new (NULL);
  define_domain ("stages", NULL, "f");

  for (gsize i = 0; i < G_N_ELEMENTS (engines); i++)
    {
      g_autoptr (CoheriqEngineBuilder) builder =
          start_engine ("stages", engines[i][0], engines[i][1], "");

      coheriq_engine_builder_set_hook (builder, COHERIQ_STAGE_CHECK, note_event, "check", NULL);
      coheriq_engine_builder_set_hook (builder, COHERIQ_STAGE_ACTIVATE, note_event, "start", NULL);
      coheriq_engine_builder_set_hook (builder, COHERIQ_STAGE_DEACTIVATE, note_event, "stop", NULL);
      assert_works (coheriq_engine_builder_materialize (builder, &error));
    }

  failing_event = "check:b";
  assert_refused (coheriq_enable_engine ("stages", "a", &error), UNAVAILABLE,
                  "*“b” cannot run here: out of luck. Installed: reference, a, b, c.");
  assert_gives (take_events (), "check:a check:b free:a free:b");

  failing_event = "start:a";
  assert_refused (coheriq_enable_engine ("stages", "a", &error), UNAVAILABLE,
                  "*“a” failed to start: out of luck*");
  assert_gives (
      take_events (),
      "check:a check:b check:c start:c start:b start:a stop:b stop:c free:a free:b free:c");
  g_assert_null (coheriq_active_engine ("stages", &error));

  failing_event = NULL;
  assert_works (coheriq_enable_engine ("stages", "a", &error));
  assert_gives (take_events (), "check:a check:b check:c start:c start:b start:a");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/activation/one-way", test_one_way);
  g_test_add_func ("/activation/first-use-settles", test_first_use_settles);
  g_test_add_func ("/activation/variable", test_variable);
  g_test_add_func ("/activation/no-silent-fallback", test_no_silent_fallback);
  g_test_add_func ("/activation/auto-without-workloads", test_auto_without_workloads);
  g_test_add_func ("/activation/stages", test_stages);

  return g_test_run ();
}
