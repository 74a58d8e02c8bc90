/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Brings a passport up to date: decides what to measure, and saves the entries. */

#include "config.h"

#include "coheriq-launch-private.h"
#include "coheriq-measure-private.h"
#include "coheriq-passport-private.h"
#include "coheriq-probe-lock-private.h"
#include "coheriq-update-private.h"

static gboolean
is_named (const CoheriqUpdate *self, const char *engine)
{
  return self->engines != NULL && g_strv_contains (self->engines, engine);
}

static gboolean
is_due (const CoheriqUpdate *self, CoheriqStore *store, const char *engine, GPtrArray *classes)
{
  gboolean is_asked = (self->flags & COHERIQ_PROBE_FLAGS_IF_NEEDED) == 0 &&
                      (self->engines == NULL || is_named (self, engine));

  return is_asked || g_strcmp0 (engine, self->suspect) == 0 ||
         coheriq_store_is_due (store, engine, classes);
}

/* Returns a set of the engines to measure, the reference first if it is one. Named engines are
 * ranked among the others, so those must be there too. */
static GPtrArray *
list_due (const CoheriqUpdate *self, CoheriqStore *store, GPtrArray *classes)
{
  const CoheriqInventory *inventory = store->inventory;
  GPtrArray *due = g_ptr_array_new ();

  for (guint i = 0; i < inventory->engines->len; i++)
    {
      const char *name = coheriq_engine_info_get_name (inventory->engines->pdata[i]);

      if ((i == 0 || (coheriq_inventory_is_usable (inventory, name) &&
                      coheriq_inventory_allows_auto (inventory, name))) &&
          is_due (self, store, name, classes))
        coheriq_set_add (due, name);
    }

  for (const char *const *name = self->engines; name != NULL && *name != NULL; name++)
    if (is_due (self, store, *name, classes))
      coheriq_set_add (due, *name);

  return due;
}

/* Returns the hybrid of the classes' winners, if there is one and it needs measuring. */
static const char *
find_due_hybrid (const CoheriqUpdate *self, CoheriqStore *store, GPtrArray *classes)
{
  g_autoptr (CoheriqPassport) passport = coheriq_passport_new (store, FALSE);

  return passport->hybrid != NULL && is_due (self, store, passport->hybrid, classes)
             ? passport->hybrid
             : NULL;
}

static CoheriqDepth
choose_depth (const CoheriqUpdate *self, CoheriqStore *store)
{
  g_autoptr (CoheriqEntry) reference = coheriq_store_get_entry (store, COHERIQ_REFERENCE);
  gboolean is_full = self->flags == COHERIQ_PROBE_FLAGS_NONE;

  /* Measure a new engine at the same sizes as those that are already in the passport. */
  if (self->flags == COHERIQ_PROBE_FLAGS_IF_NEEDED)
    is_full = reference != NULL && reference->is_full && reference->classes->len == 0;

  return is_full ? COHERIQ_DEPTH_FULL : COHERIQ_DEPTH_QUICK;
}

static gboolean
measure (
    CoheriqRunner *runner, CoheriqStore *store, const char *engine, gboolean named, GError **error)
{
  g_autoptr (CoheriqEntry) earlier = coheriq_store_get_entry (store, engine);
  g_autoptr (CoheriqEntry) entry = coheriq_measure (runner, engine, named, earlier, error);

  runner->n_done++;
  if (entry != NULL)
    coheriq_store_set_entry (store, entry);

  return entry != NULL;
}

/* A mistyped name is refused before anything is measured. */
static gboolean
check_names (CoheriqRunner *runner, const GPtrArray *names, GError **error)
{
  for (guint i = 0; i < names->len; i++)
    if (coheriq_inventory_find (runner->inventory, names->pdata[i]) == NULL)
      {
        g_autoptr (CoheriqOutcome) found = coheriq_runner_inspect (runner, names->pdata[i], error);

        if (found == NULL)
          return FALSE;
      }

  return TRUE;
}

static gboolean
measure_all (const CoheriqUpdate *self, CoheriqStore *store, GPtrArray *classes, GError **error)
{
  g_autoptr (GPtrArray) due = list_due (self, store, classes);
  g_autoptr (GPtrArray) known = coheriq_store_list_engines (store);
  g_auto (CoheriqRunner) runner = {
    .inventory = store->inventory,
    .depth = choose_depth (self, store),
    .may_tune = self->flags == COHERIQ_PROBE_FLAGS_NONE,
    .classes = classes,
    .cancellable = self->cancellable,
    .progress = self->progress,
    .progress_data = self->progress_data,
    .n_engines = due->len,
  };
  const char *hybrid;

  if (!check_names (&runner, due, error))
    return FALSE;

  for (guint i = 0; i < due->len; i++)
    {
      if (!measure (&runner, store, due->pdata[i], is_named (self, due->pdata[i]), error))
        return FALSE;

      /* Save after each engine, since the next may read the passport, as `routed` does. */
      if (self->engines != NULL && i + 1 < due->len)
        coheriq_store_write (store);
    }

  /* A probe of everything leaves no figures of an earlier one beside its own. */
  if (self->engines == NULL && classes->len == 0 &&
      (self->flags & COHERIQ_PROBE_FLAGS_IF_NEEDED) == 0)
    for (guint i = 0; i < known->len; i++)
      if (!coheriq_set_has (due, known->pdata[i]))
        coheriq_store_remove_entry (store, known->pdata[i]);

  hybrid = find_due_hybrid (self, store, classes);
  if (hybrid != NULL && !coheriq_set_has (due, hybrid))
    {
      runner.n_engines++;
      if (!measure (&runner, store, hybrid, TRUE, error))
        return FALSE;
    }

  if (runner.n_done > 0)
    coheriq_store_write (store);

  return TRUE;
}

gboolean
coheriq_update_run (const CoheriqUpdate *self, CoheriqStore *store, GError **error)
{
  g_autoptr (GPtrArray) classes = g_ptr_array_new ();
  g_autoptr (CoheriqProbeLock) lock = NULL;
  g_autoptr (GPtrArray) due = NULL;

  for (const char *const *name = self->classes; name != NULL && *name != NULL; name++)
    coheriq_set_add (classes, *name);

  due = list_due (self, store, classes);
  if (due->len == 0 && find_due_hybrid (self, store, classes) == NULL)
    return TRUE;

  if (coheriq_check_may_launch (error))
    lock = coheriq_probe_lock_acquire (store->path, self->cancellable, error);
  if (lock == NULL)
    return FALSE;

  /* Whoever held the lock may have done the work. */
  coheriq_store_read (store);
  return measure_all (self, store, classes, error);
}
