/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support.h"

static void
run_isolated (gconstpointer data)
{
  if (g_test_subprocess ())
    {
      ((GTestFunc) data) ();
      return;
    }

  g_test_trap_subprocess (NULL, 120 * G_USEC_PER_SEC, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
}

void
add_isolated_test (const char *path, GTestFunc func)
{
  g_test_add_data_func (path, (gconstpointer) func, run_isolated);
}

void
define_domain (const char *name, const char *prefix, const char *candidates)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CoheriqDomainBuilder) builder =
      coheriq_domain_builder_new (name, prefix, NULL, &error);
  g_auto (GStrv) names = g_strsplit (candidates, " ", -1);

  assert_works (builder);
  for (gsize i = 0; names[i] != NULL; i++)
    assert_works (coheriq_domain_builder_add_candidate (builder, names[i], &error));
  assert_works (coheriq_domain_builder_materialize (builder, &error));
}

CoheriqEngineBuilder *
start_engine (const char *domain, const char *name, const char *bases, const char *overrides)
{
  g_autoptr (GError) error = NULL;
  CoheriqEngineBuilder *builder = coheriq_engine_builder_new (domain, name, &error);
  g_auto (GStrv) base_names = g_strsplit (bases, " ", -1);
  g_auto (GStrv) candidates = g_strsplit (overrides, " ", -1);

  assert_works (builder);
  for (gsize i = 0; base_names[i] != NULL; i++)
    assert_works (coheriq_engine_builder_add_base (builder, base_names[i], &error));
  for (gsize i = 0; candidates[i] != NULL; i++)
    assert_works (coheriq_engine_builder_add_override (builder, candidates[i], &error));

  return builder;
}

gboolean
define_engine (
    const char *domain, const char *name, const char *bases, const char *overrides, GError **error)
{
  g_autoptr (CoheriqEngineBuilder) builder = start_engine (domain, name, bases, overrides);

  return coheriq_engine_builder_materialize (builder, error);
}

char *
describe_lineage (const char *domain, const char *request)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CoheriqEngine) head = coheriq_inspect_engine (domain, request, &error);
  g_autoptr (GList) entries = NULL;
  GString *names = g_string_new (NULL);

  assert_works (head);
  entries = coheriq_engine_get_lineage (head);
  for (GList *link = entries; link != NULL; link = link->next)
    g_string_append_printf (names, "%s%s", link != entries ? " " : "",
                            coheriq_engine_get_name (link->data));

  return g_string_free (names, FALSE);
}

char *
list_available (const char *domain)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) names = coheriq_available_engines (domain, &error);

  assert_works (names);
  return g_strjoinv (" ", names);
}

const char *
get_owner (const char *domain, const char *candidate)
{
  g_autoptr (GError) error = NULL;
  CoheriqEngine *owner = coheriq_find_owner (domain, candidate, &error);

  assert_works (owner);
  return coheriq_engine_get_name (owner);
}
