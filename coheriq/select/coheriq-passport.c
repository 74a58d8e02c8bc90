/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-passport-private.h"
#include "coheriq-workload.h"
#include "coheriq/core/coheriq-activation.h"

#include <glib/gi18n-lib.h>

/**
 * CoheriqPassport:
 *
 * What has been measured of a domain's engines on this machine, and what follows from it.
 *
 * It is a snapshot of the figures that hold for the engines as they are installed now. It never
 * changes, so any thread may use it. [func@probe] makes a new one.
 *
 * Since: 1.0
 */

G_DEFINE_FINAL_TYPE (CoheriqPassport, coheriq_passport, G_TYPE_OBJECT)

static void
contender_free (gpointer data)
{
  CoheriqContender *self = data;

  g_object_unref (self->summary);
  g_ptr_array_unref (self->rows);
  g_free (self);
}

static void
coheriq_passport_finalize (GObject *object)
{
  CoheriqPassport *self = COHERIQ_PASSPORT (object);

  g_free (self->path);
  g_ptr_array_unref (self->contenders);
  g_ptr_array_unref (self->classes);
  g_clear_pointer (&self->policy, coheriq_policy_free);

  G_OBJECT_CLASS (coheriq_passport_parent_class)->finalize (object);
}

static void
coheriq_passport_class_init (CoheriqPassportClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_passport_finalize;
}

static void
coheriq_passport_init (CoheriqPassport *self)
{
  self->contenders = g_ptr_array_new_with_free_func (contender_free);
  self->classes = g_ptr_array_new ();
}

/* Returns why @circuit of @entry is measured only when named and never chosen, or NULL. */
const char *
coheriq_explain_exclusion (JsonObject *entry, JsonObject *circuit)
{
  if (coheriq_json_has_string (circuit, "kind", "software"))
    return _ ("A software device is probed only when named, and never chosen automatically");

  if (coheriq_json_get_flag (entry, "composed") ||
      (json_object_has_member (entry, "automatic") && !coheriq_json_get_flag (entry, "automatic")))
    return _ ("It is probed only when named, and never chosen automatically");

  return NULL;
}

/* Returns the names of the entries that mean something in this process, the reference first. */
GPtrArray *
coheriq_passport_list_engines (CoheriqStore *store)
{
  g_autoptr (GList) members =
      g_list_sort (json_object_get_members (store->entries), (GCompareFunc) strcmp);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (GList *link = members; link != NULL; link = link->next)
    if (coheriq_build_is_installed (store->build, link->data) ||
        coheriq_json_get_flag (coheriq_json_get_object (store->entries, link->data), "composed"))
      g_ptr_array_insert (names, g_str_equal (link->data, COHERIQ_REFERENCE) ? 0 : -1,
                          g_strdup (link->data));

  return names;
}

static CoheriqContender *
contender_new (const char *engine, JsonObject *entry, JsonObject *circuit)
{
  g_autoptr (GPtrArray) rows = coheriq_json_get_objects (circuit, "rows");
  CoheriqContender *self = g_new0 (CoheriqContender, 1);

  self->summary = coheriq_measurement_new (engine, entry, circuit);
  coheriq_measurement_read (self->summary, circuit);
  self->exclusion = coheriq_explain_exclusion (entry, circuit);
  self->may_win = self->exclusion == NULL && coheriq_measurement_is_ok (self->summary);
  self->rows = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < rows->len && coheriq_measurement_is_ok (self->summary); i++)
    {
      CoheriqMeasurement *row = coheriq_measurement_new_like (self->summary);

      coheriq_measurement_read (row, rows->pdata[i]);
      g_ptr_array_add (self->rows, row);
    }

  return self;
}

static void
add_engine (CoheriqPassport *self, CoheriqStore *store, const char *engine)
{
  JsonObject *entry = coheriq_store_get_entry (store, engine);
  g_autoptr (GPtrArray) circuits = coheriq_json_get_objects (entry, "circuits");

  for (guint i = 0; i < circuits->len; i++)
    {
      CoheriqContender *contender = contender_new (engine, entry, circuits->pdata[i]);

      /* The program may have excluded it, which its helper did not see. */
      if (contender->exclusion == NULL && !coheriq_build_allows_auto (store->build, engine))
        {
          contender->exclusion = _ ("It is probed only when named, and never chosen automatically");
          contender->may_win = FALSE;
        }

      g_ptr_array_add (self->contenders, contender);
    }
}

CoheriqPassport *
coheriq_passport_new (CoheriqStore *store, gboolean needs_policy)
{
  CoheriqPassport *self = g_object_new (COHERIQ_TYPE_PASSPORT, NULL);
  g_autoptr (GPtrArray) engines = coheriq_passport_list_engines (store);
  const CoheriqContender *reference;

  self->domain = store->search->domain;
  self->path = g_strdup (store->path);

  /* Figures mean nothing without the reference's beside them. */
  add_engine (self, store, COHERIQ_REFERENCE);
  reference = self->contenders->len > 0 ? self->contenders->pdata[0] : NULL;
  for (guint i = 1; reference != NULL && i < engines->len; i++)
    add_engine (self, store, engines->pdata[i]);

  for (guint i = 0; reference != NULL && i < reference->rows->len; i++)
    {
      const char *name = ((const CoheriqMeasurement *) reference->rows->pdata[i])->class_name;

      if (!g_str_equal (name, COHERIQ_TRANSFER) && !g_ptr_array_find (self->classes, name, NULL))
        g_ptr_array_add (self->classes, (gpointer) name);
    }

  if (needs_policy)
    self->policy = coheriq_policy_new (self);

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
  g_auto (CoheriqSearch) search = { 0 };
  g_autoptr (CoheriqStore) store = NULL;

  g_return_val_if_fail (domain != NULL, NULL);

  search.domain = coheriq_load_domain (domain, error);
  if (search.domain == NULL)
    return NULL;

  store = coheriq_store_open (&search);
  return coheriq_passport_new (store, TRUE);
}

/**
 * coheriq_passport_get_path:
 * @self: a passport
 *
 * Gets the file that keeps the passport, which need not exist.
 *
 * Returns: (nullable) (type filename): its path, or %NULL if the user has no cache folder
 *
 * Since: 1.0
 */
const char *
coheriq_passport_get_path (CoheriqPassport *self)
{
  g_return_val_if_fail (COHERIQ_IS_PASSPORT (self), NULL);

  return self->path;
}

/* Makes the row that an engine which failed has in place of @model, one of the reference's. */
static CoheriqMeasurement *
make_failed_row (const CoheriqMeasurement *failure, const CoheriqMeasurement *model)
{
  CoheriqMeasurement *row = coheriq_measurement_new_like (failure);
  gboolean is_elsewhere = failure->class_name != NULL && failure->class_name != model->class_name;

  row->class_name = model->class_name;
  row->size = model->size;
  row->bytes = model->bytes;
  row->status = is_elsewhere ? "disqualified" : failure->status;
  row->reason = coheriq_measurement_explain (failure);

  return row;
}

/**
 * coheriq_passport_list_rows:
 * @self: a passport
 *
 * Lists a row for each engine, circuit, class and size, the reference's first. An engine that
 * failed has its rows too, with the reason and no time. One that keeps its data off the host has
 * further rows, of the class [const@TRANSFER].
 *
 * Returns: (transfer full): a list of [class@Measurement]
 *
 * Since: 1.0
 */
GListModel *
coheriq_passport_list_rows (CoheriqPassport *self)
{
  GListStore *list;

  g_return_val_if_fail (COHERIQ_IS_PASSPORT (self), NULL);

  list = g_list_store_new (COHERIQ_TYPE_MEASUREMENT);

  for (guint i = 0; i < self->contenders->len; i++)
    {
      const CoheriqContender *reference = self->contenders->pdata[0];
      const CoheriqContender *contender = self->contenders->pdata[i];
      gboolean has_failed = !coheriq_measurement_is_ok (contender->summary) &&
                            !g_str_equal (contender->summary->status, "skipped");

      for (guint j = 0; j < contender->rows->len; j++)
        g_list_store_append (list, contender->rows->pdata[j]);

      for (guint j = 0; has_failed && j < reference->rows->len; j++)
        {
          g_autoptr (CoheriqMeasurement) row =
              make_failed_row (contender->summary, reference->rows->pdata[j]);

          g_list_store_append (list, row);
        }
    }

  return G_LIST_MODEL (list);
}
