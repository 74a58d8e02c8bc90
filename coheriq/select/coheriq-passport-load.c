/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes a passport from the entries of a store that are current. */

#include "config.h"

#include "coheriq-policy-private.h"
#include "coheriq-ranking-private.h"
#include "coheriq-workload.h"
#include "coheriq/core/coheriq-activation.h"

#include <glib/gi18n-lib.h>

static void
add_engine (CoheriqPassport *self, CoheriqStore *store, const char *engine)
{
  CoheriqEntry *entry = coheriq_store_get_entry (store, engine);

  if (entry == NULL)
    return;

  g_ptr_array_add (self->entries, entry);
  for (guint i = 0; i < entry->targets->len; i++)
    {
      CoheriqTarget *target = entry->targets->pdata[i];

      /* The program may have excluded it, which its helper did not see. */
      if (target->exclusion == NULL && !coheriq_inventory_allows_auto (store->inventory, engine))
        target->exclusion = _ ("It is probed only when named, and never chosen automatically");

      g_ptr_array_add (self->targets, target);
    }
}

CoheriqPassport *
coheriq_passport_new (CoheriqStore *store, gboolean needs_policy)
{
  CoheriqPassport *self = g_object_new (COHERIQ_TYPE_PASSPORT, NULL);
  g_autoptr (GPtrArray) engines = coheriq_store_list_engines (store);
  const CoheriqTarget *reference;

  self->domain = store->inventory->domain;
  self->variable = store->inventory->variable;
  self->path = g_strdup (store->path);

  /* Engines are ranked against the reference, so load none unless it has figures. */
  add_engine (self, store, COHERIQ_REFERENCE);
  reference = self->targets->len > 0 ? self->targets->pdata[0] : NULL;
  for (guint i = 0; reference != NULL && i < engines->len; i++)
    add_engine (self, store, engines->pdata[i]);

  for (guint i = 0; reference != NULL && i < reference->rows->len; i++)
    {
      const char *name = ((const CoheriqMeasurement *) reference->rows->pdata[i])->class_name;

      if (!g_str_equal (name, COHERIQ_TRANSFER))
        coheriq_set_add (self->classes, name);
    }

  /* The policy names single engines, so it is made while the hybrid is excluded as any `a+b` is. */
  if (needs_policy)
    coheriq_policy_build (self);

  self->hybrid = coheriq_ranking_find_hybrid (self);
  for (guint i = 0; i < self->targets->len; i++)
    {
      CoheriqTarget *target = self->targets->pdata[i];

      if (target->entry->name == self->hybrid && target->entry->is_composed)
        target->exclusion = NULL;
    }

  return self;
}

/**
 * coheriq_passport_load:
 * @domain: a domain's name
 * @error: return location for an error, if the domain cannot be loaded
 *
 * Reads what is known already. It measures nothing and loads no engine. A passport that is missing,
 * damaged or out of date gives one with no rows.
 *
 * Returns: (transfer full): the passport
 *
 * Since: 1.0
 */
CoheriqPassport *
coheriq_passport_load (const char *domain, GError **error)
{
  g_autoptr (CoheriqStore) store = NULL;

  g_return_val_if_fail (domain != NULL, NULL);

  store = coheriq_store_open (domain, error);
  return store != NULL ? coheriq_passport_new (store, TRUE) : NULL;
}
