/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-passport-private.h"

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
coheriq_passport_finalize (GObject *object)
{
  CoheriqPassport *self = COHERIQ_PASSPORT (object);

  g_free (self->path);
  g_ptr_array_unref (self->targets);
  g_ptr_array_unref (self->entries);
  g_ptr_array_unref (self->classes);
  g_clear_pointer (&self->answers, g_hash_table_unref);
  g_clear_pointer (&self->places, g_hash_table_unref);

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
  self->entries = g_ptr_array_new_with_free_func ((GDestroyNotify) coheriq_entry_free);
  self->targets = g_ptr_array_new ();
  self->classes = g_ptr_array_new ();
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
  CoheriqMeasurement *row = coheriq_measurement_new (failure);
  gboolean is_elsewhere = failure->class_name != NULL && failure->class_name != model->class_name;

  row->class_name = model->class_name;
  row->size = model->size;
  row->bytes = model->bytes;
  row->status = is_elsewhere ? COHERIQ_STATUS_DISQUALIFIED : failure->status;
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

  for (guint i = 0; i < self->targets->len; i++)
    {
      const CoheriqTarget *reference = self->targets->pdata[0];
      const CoheriqTarget *target = self->targets->pdata[i];
      gboolean has_failed = target->summary->status != COHERIQ_STATUS_OK &&
                            target->summary->status != COHERIQ_STATUS_SKIPPED;

      for (guint j = 0; j < target->rows->len; j++)
        g_list_store_append (list, target->rows->pdata[j]);

      for (guint j = 0; has_failed && j < reference->rows->len; j++)
        {
          g_autoptr (CoheriqMeasurement) row =
              make_failed_row (target->summary, reference->rows->pdata[j]);

          g_list_store_append (list, row);
        }
    }

  return G_LIST_MODEL (list);
}
