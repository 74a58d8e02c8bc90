/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The input is a passport. Its entries are given this machine's keys, so that they are believed. */

#include "coheriq/select/coheriq-entry-json-private.h"
#include "coheriq/select/coheriq-passport-private.h"
#include "fuzz.h"

#include <coheriq/coheriq.h>

static void
define_domain (void)
{
  g_autoptr (CoheriqDomainBuilder) builder = coheriq_domain_builder_new ("fuzz", NULL, NULL, NULL);

  if (builder != NULL)
    {
      g_assert_true (coheriq_domain_builder_materialize (builder, NULL));
      g_assert_true (coheriq_register_engine ("fuzz", "a", NULL, G_TYPE_NONE, NULL));
      g_assert_true (coheriq_register_engine ("fuzz", "b", NULL, G_TYPE_NONE, NULL));
    }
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
  static const char *const engines[] = { "reference", "a", "b", "a+b" };
  json_auto_t *root = json_loadb ((const char *) data, size, 0, NULL);
  g_autoptr (CoheriqStore) store = NULL;
  g_autoptr (CoheriqPassport) passport = NULL;

  if (root == NULL)
    return 0;

  define_domain ();
  store = coheriq_store_open ("fuzz", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (engines); i++)
    {
      g_autoptr (CoheriqEntry) entry = coheriq_entry_from_json (
          engines[i], json_object_get (json_object_get (root, "engines"), engines[i]));
      g_autoptr (CoheriqEntry) reread = NULL;

      if (entry == NULL)
        continue;

      /* Whatever was read survives a rewrite. */
      coheriq_store_set_entry (store, entry);
      reread = coheriq_store_get_entry (store, engines[i]);
      g_assert_nonnull (reread);
      g_assert_cmpuint (reread->targets->len, ==, entry->targets->len);
    }

  passport = coheriq_passport_new (store, TRUE);
  consult (passport);

  return 0;
}
