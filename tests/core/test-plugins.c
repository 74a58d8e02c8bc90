/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Engines that are found and loaded. The tests of the command cover broken plugin files. */

#include "support.h"
#include "toy.h"

#include <link.h>

static int
count_plugin (struct dl_phdr_info *object, size_t size, void *count)
{
  *(int *) count += g_pattern_match_simple ("*/plugins/toy/lib*.so", object->dlpi_name) &&
                    !g_str_has_suffix (object->dlpi_name, "/libtoy.so");
  return 0;
}

static int
count_mapped_plugins (void)
{
  int count = 0;

  dl_iterate_phdr (count_plugin, &count);
  return count;
}

static void
test_discovery_is_lazy (void)
{
  g_autoptr (GError) error = NULL;

  assert_gives (list_available ("toy"), "reference base diamond fickle left right");
  g_assert_null (coheriq_active_engine ("toy", &error));
  g_assert_cmpint (count_mapped_plugins (), ==, 0);
  g_assert_cmpuint (g_type_from_name ("ToyDomain"), ==, 0);

  assert_works (coheriq_enable_engine ("toy", "left", &error));
  assert_gives (toy_take_notes (), "load:base load:left check:base activate:base activate:left");
  g_assert_cmpint (count_mapped_plugins (), ==, 2);
  assert_gives (list_available ("toy"), "reference base diamond fickle left right");
}

static void
test_diamond_shares_its_base (void)
{
  int ticket;

  g_setenv ("TOY_ENGINE", "diamond", TRUE);

  assert_gives (toy_trail (), "left>right>base>reference");
  assert_gives (
      toy_take_notes (),
      "load:base load:left load:right check:base activate:base activate:right activate:left");

  g_assert_cmpint (toy_add (0, 0), ==, 100);
  toy_bump (&ticket);
  g_assert_cmpint (ticket, ==, 101);
}

static void
test_inspecting_settles_nothing (void)
{
  g_autoptr (GError) error = NULL;

  assert_gives (describe_lineage ("toy", "diamond"), "diamond left right base reference");
  assert_gives (toy_take_notes (), "load:base load:left load:right");
  g_assert_null (coheriq_active_engine ("toy", &error));
  assert_works (coheriq_enable_engine ("toy", "fickle", &error));
}

static void
test_failures_are_retried (void)
{
  g_autoptr (GError) error = NULL;

  g_setenv ("TOY_FAULT", "load", TRUE);
  assert_refused (coheriq_enable_engine ("toy", "fickle", &error), LOAD,
                  "*fickle.plugin*the load fault. Installed:*");
  g_setenv ("TOY_FAULT", "nothing", TRUE);
  assert_refused (coheriq_enable_engine ("toy", "fickle", &error), LOAD, "*registers no engine*");
  g_setenv ("TOY_FAULT", "reenter", TRUE);
  assert_refused (coheriq_enable_engine ("toy", "fickle", &error), LOAD,
                  "*used while its own engine was being set up*");
  assert_refused (coheriq_inspect_engine ("toy", "fickle", &error), LOAD,
                  "*used while its own engine was being set up*");
  g_setenv ("TOY_FAULT", "check", TRUE);
  assert_refused (coheriq_enable_engine ("toy", "fickle", &error), UNAVAILABLE,
                  "*cannot run here: the check fault*");
  g_setenv ("TOY_FAULT", "mute", TRUE);
  assert_refused (coheriq_enable_engine ("toy", "fickle", &error), UNAVAILABLE, "*gave no reason*");
  g_free (toy_take_notes ());

  g_setenv ("TOY_FAULT", "activate", TRUE);
  assert_refused (coheriq_enable_engine ("toy", "fickle+left", &error), UNAVAILABLE,
                  "*failed to start: the activate fault*");
  assert_gives (toy_take_notes (), "load:base load:left check:fickle check:base activate:base "
                                   "activate:left activate:fickle deactivate:left deactivate:base");

  g_unsetenv ("TOY_FAULT");
  assert_works (coheriq_enable_engine ("toy", "fickle", &error));
  assert_gives (toy_trail (), "fickle>reference");
}

static void
test_circuits (void)
{
  static const char *const cases[][2] = {
    { "base", "Acme Rocket 4090" },
    { "base@0", "Emulator" },
    { "base@EMU", "Emulator" },
    { "base@4090", "Acme Rocket 4090" },
    { "diamond@0", "Emulator" },
    { "fickle+left@emu", "Emulator" },
    { "fickle", "cpu" },
  };
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (CoheriqEngine) head = coheriq_inspect_engine ("toy", cases[i][0], NULL);
      g_autoptr (CoheriqCircuit) circuit = coheriq_engine_select_circuit (head, &error);

      assert_works (circuit);
      g_assert_cmpstr (coheriq_circuit_get_name (circuit), ==, cases[i][1]);
    }

  assert_refused (coheriq_enable_engine ("toy", "left@2", &error), UNAVAILABLE,
                  "*no circuit “2”, only 1 (Acme Rocket 4090), 0 (Emulator)*");
  assert_refused (coheriq_enable_engine ("toy", "fickle@gpu", &error), UNAVAILABLE,
                  "*no circuit “gpu”*");
  assert_works (coheriq_enable_engine ("toy", "left@acme", &error));
  g_assert_cmpstr (coheriq_active_engine ("toy", NULL), ==, "left@acme");
}

static guint n_modules_loaded;

static void
source_list_engines (CoheriqSource *self, const char *domain, GListStore *engines)
{
  g_autoptr (CoheriqEngineInfo) info = coheriq_engine_info_new ("offered", "left", "a test", NULL);

  g_list_store_append (engines, info);
}

/* The module's name stands for the engine's base. */
static gboolean
source_load_module (CoheriqSource *self, const char *module, const char *folder, GError **error)
{
  n_modules_loaded++;
  return define_engine ("toy", "offered", module, "", error);
}

static void
source_class_init (gpointer klass, gpointer data)
{
  COHERIQ_SOURCE_CLASS (klass)->list_engines = source_list_engines;
  COHERIQ_SOURCE_CLASS (klass)->load_module = source_load_module;
}

static void
test_further_source (void)
{
  GType type =
      g_type_register_static_simple (COHERIQ_TYPE_SOURCE, "TestSource", sizeof (CoheriqSourceClass),
                                     source_class_init, sizeof (CoheriqSource), NULL, 0);
  g_autoptr (CoheriqSource) source = g_object_new (type, NULL);

  coheriq_add_source (source, NULL);

  assert_gives (list_available ("toy"), "reference base diamond fickle left offered right");
  g_assert_cmpuint (n_modules_loaded, ==, 0);

  assert_gives (describe_lineage ("toy", "offered+right"),
                "offered+right offered left right base reference");
  assert_gives (list_available ("toy"), "reference base diamond fickle left offered right");
  g_assert_cmpuint (n_modules_loaded, ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  add_isolated_test ("/plugins/discovery-is-lazy", test_discovery_is_lazy);
  add_isolated_test ("/plugins/diamond-shares-its-base", test_diamond_shares_its_base);
  add_isolated_test ("/plugins/inspecting-settles-nothing", test_inspecting_settles_nothing);
  add_isolated_test ("/plugins/failures-are-retried", test_failures_are_retried);
  add_isolated_test ("/plugins/circuits", test_circuits);
  add_isolated_test ("/plugins/further-source", test_further_source);

  return g_test_run ();
}
