/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The input is a passport. Its entries are given this machine's keys, so that they are believed. */

#include "coheriq/select/coheriq-passport-private.h"
#include "fuzz.h"

#include <coheriq/coheriq.h>

static CoheriqDomainRecord *
get_domain (void)
{
  g_autoptr (CoheriqDomainBuilder) builder = coheriq_domain_builder_new ("fuzz", NULL, NULL, NULL);

  if (builder != NULL)
    {
      g_assert_true (coheriq_domain_builder_materialize (builder, NULL));
      g_assert_true (coheriq_register_engine ("fuzz", "a", NULL, G_TYPE_NONE, NULL));
      g_assert_true (coheriq_register_engine ("fuzz", "b", NULL, G_TYPE_NONE, NULL));
    }

  return coheriq_registry_lookup_domain ("fuzz");
}

static void
consult (CoheriqPassport *passport)
{
  g_autoptr (GListModel) rows = coheriq_passport_list_rows (passport);
  g_autofree char *choice = coheriq_passport_choose (passport, NULL, NULL);

  g_assert_nonnull (choice);

  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (CoheriqMeasurement) row = g_list_model_get_item (rows, i);

      g_assert_true (row->ms >= 0);
      if (row->class_name != NULL)
        g_assert_nonnull (coheriq_passport_select (passport, row->class_name, row->bytes,
                                                   row->location != NULL ? row->location : "host"));
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static const char *const engines[] = { "reference", "a", "b" };
  g_autoptr (JsonObject) root = coheriq_json_parse ((const char *) data, size);
  g_auto (CoheriqSearch) search = { .domain = get_domain () };
  g_autoptr (CoheriqStore) store = NULL;
  g_autoptr (CoheriqPassport) passport = NULL;
  g_autoptr (JsonObject) reread = NULL;
  g_autofree char *rewritten = NULL;

  if (root == NULL)
    return 0;

  store = coheriq_store_open (&search);
  for (gsize i = 0; i < G_N_ELEMENTS (engines); i++)
    {
      JsonObject *entry =
          coheriq_json_get_object (coheriq_json_get_object (root, "engines"), engines[i]);

      if (entry != NULL)
        coheriq_store_set_entry (store, engines[i], entry);
    }

  passport = coheriq_passport_new (store, TRUE);
  consult (passport);

  /* Whatever was read survives a rewrite. */
  rewritten = coheriq_json_to_text (root, TRUE);
  reread = coheriq_json_parse (rewritten, strlen (rewritten));
  g_assert_nonnull (reread);

  return 0;
}
