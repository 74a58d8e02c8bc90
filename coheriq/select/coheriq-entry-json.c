/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An engine's entry in format 1 of the passport: see docs/passport.md. */

#include "config.h"

#include "coheriq-entry-json-private.h"

static const char *const kinds[] = { "host", "device", "software" };

/* Fails unless @array is absent or holds strings alone. Paths are percent-encoded. */
static gboolean
read_set (json_t *array, gboolean are_paths, GPtrArray *set)
{
  for (gsize i = 0; i < json_array_size (array); i++)
    {
      const char *text = json_string_value (json_array_get (array, i));
      g_autofree char *item = are_paths ? g_uri_unescape_string (text, NULL) : g_strdup (text);

      if (item == NULL)
        return FALSE;
      coheriq_set_add (set, item);
    }

  return array == NULL || json_is_array (array);
}

static json_t *
write_set (const GPtrArray *set, gboolean are_paths)
{
  json_t *array = json_array ();

  for (guint i = 0; i < set->len; i++)
    {
      g_autofree char *path = are_paths ? g_uri_escape_string (set->pdata[i], "/+", FALSE) : NULL;

      json_array_append_new (array, json_string (are_paths ? path : set->pdata[i]));
    }

  return array;
}

/* A row and a circuit have these members in common, and each may lack any. */
static gboolean
read_measurement (json_t *object, CoheriqMeasurement *m)
{
  const char *status = "ok";
  const char *reason = NULL;
  json_int_t size = 0;
  json_int_t bytes = 0;
  gboolean is_sound =
      json_unpack (object, "{s?s s?s s?s s?s s?I s?I s?F s?F s?F s?F s?b s?s s?b s?b}", "status",
                   &status, "reason", &reason, "class", &m->class_name, "workload", &m->workload,
                   "size", &size, "bytes", &bytes, "ms", &m->ms, "spread", &m->spread, "error",
                   &m->error, "bound", &m->bound, "judged", &m->is_judged, "answered_by",
                   &m->answered_by, "handed_on", &m->handed_on, "killed", &m->was_killed) == 0;

  m->class_name = g_intern_string (m->class_name);
  m->workload = g_intern_string (m->workload);
  m->answered_by = g_intern_string (m->answered_by);
  m->size = (guint64) size;
  m->bytes = (guint64) bytes;
  coheriq_measurement_set_status (m, coheriq_status_from_string (status), reason);

  return is_sound && size >= 0 && bytes >= 0 && m->ms >= 0 && m->spread >= 0 && m->error >= 0 &&
         m->bound >= 0;
}

static json_t *
write_measurement (const CoheriqMeasurement *m)
{
  json_t *object = json_object ();

  if (m->status != COHERIQ_STATUS_OK || m->ms == 0)
    json_object_update_new (object, json_pack ("{ss ss* ss*}", "status",
                                               coheriq_status_to_string (m->status), "reason",
                                               m->reason, "workload", m->workload));
  if (m->class_name != NULL)
    json_object_update_new (
        object, json_pack ("{ss sI}", "class", m->class_name, "size", (json_int_t) m->size));
  if (m->ms > 0)
    json_object_update_new (object,
                            json_pack ("{sI sf sf ss*}", "bytes", (json_int_t) m->bytes, "ms",
                                       m->ms, "spread", m->spread, "answered_by", m->answered_by));
  if (m->error > 0)
    json_object_update_new (object, json_pack ("{sf sf}", "error", m->error, "bound", m->bound));

  json_object_update_new (object,
                          json_pack ("{so* so* so*}", "judged", m->is_judged ? json_true () : NULL,
                                     "handed_on", m->handed_on ? json_true () : NULL, "killed",
                                     m->was_killed ? json_true () : NULL));
  return object;
}

static gboolean
read_target (json_t *object, CoheriqEntry *entry)
{
  g_autoptr (GPtrArray) unchecked = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  CoheriqCircuitKind kind = COHERIQ_CIRCUIT_KIND_DEVICE;
  const char *name = NULL;
  const char *kind_name = NULL;
  const char *driver = NULL;
  const char *location = NULL;
  const char *status;
  json_t *rows = NULL;
  CoheriqTarget *target;
  int index = 0;

  if (json_unpack (object, "{ss s?i s?s s?s s?s s?s s?o}", "status", &status, "index", &index,
                   "name", &name, "kind", &kind_name, "driver", &driver, "location", &location,
                   "rows", &rows) != 0 ||
      index < 0 || !read_set (json_object_get (object, "unchecked"), FALSE, unchecked))
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_strcmp0 (kinds[i], kind_name) == 0)
      kind = i;

  target = coheriq_entry_add_target (
      entry, name != NULL ? coheriq_circuit_new ((guint) index, name, kind, driver) : NULL);
  target->summary->location = g_intern_string (location);
  target->summary->unchecked = unchecked->len > 0 ? g_strdupv ((GStrv) unchecked->pdata) : NULL;

  if (!read_measurement (object, target->summary))
    return FALSE;
  if (target->summary->status != COHERIQ_STATUS_OK)
    return TRUE;

  for (gsize i = 0; i < json_array_size (rows); i++)
    {
      CoheriqMeasurement *row = coheriq_measurement_new (target->summary);

      g_ptr_array_add (target->rows, row);
      if (!read_measurement (json_array_get (rows, i), row) || row->class_name == NULL ||
          row->ms == 0)
        return FALSE;
    }

  return json_is_array (rows);
}

static json_t *
write_target (const CoheriqTarget *target)
{
  CoheriqCircuit *circuit = target->circuit;
  json_t *unchecked = json_array ();
  json_t *rows = json_array ();
  json_auto_t *figures = json_pack ("{ss* so so}", "location", target->summary->location,
                                    "unchecked", unchecked, "rows", rows);
  json_t *object = circuit == NULL ? json_object ()
                                   : json_pack ("{si ss ss ss*}", "index",
                                                (int) coheriq_circuit_get_index (circuit), "name",
                                                coheriq_circuit_get_name (circuit), "kind",
                                                kinds[coheriq_circuit_get_kind (circuit)], "driver",
                                                coheriq_circuit_get_driver (circuit));

  for (GStrv name = target->summary->unchecked; name != NULL && *name != NULL; name++)
    json_array_append_new (unchecked, json_string (*name));
  for (guint i = 0; i < target->rows->len; i++)
    json_array_append_new (rows, write_measurement (target->rows->pdata[i]));

  json_object_update_new (object, write_measurement (target->summary));
  if (target->summary->status == COHERIQ_STATUS_OK)
    json_object_update (object, figures);

  return object;
}

/* Returns NULL unless @object is a whole entry. */
CoheriqEntry *
coheriq_entry_from_json (const char *name, json_t *object)
{
  g_autoptr (CoheriqEntry) self = coheriq_entry_new (name);
  const char *panel = "quick";
  json_int_t measured = 0;
  json_int_t retry_after = 0;
  json_t *circuits;
  const char *key;

  if (json_unpack (object, "{ss so s?I s?I s?s s?b s?b s?b}", "key", &key, "circuits", &circuits,
                   "measured", &measured, "retry_after", &retry_after, "panel", &panel, "automatic",
                   &self->is_automatic, "composed", &self->is_composed, "container",
                   &self->has_container) != 0 ||
      !read_set (json_object_get (object, "lineage"), FALSE, self->lineage) ||
      !read_set (json_object_get (object, "overrides"), FALSE, self->overrides) ||
      !read_set (json_object_get (object, "only_classes"), FALSE, self->classes) ||
      !read_set (json_object_get (object, "files"), TRUE, self->files))
    return NULL;

  self->key = g_strdup (key);
  self->measured = (guint64) MAX (measured, 0);
  self->retry_after = (guint64) MAX (retry_after, 0);
  self->is_full = g_str_equal (panel, "full");

  for (gsize i = 0; i < json_array_size (circuits); i++)
    if (!read_target (json_array_get (circuits, i), self))
      return NULL;

  return self->targets->len > 0 ? g_steal_pointer (&self) : NULL;
}

/* Sets the members that this release knows, and leaves any others that @object has. */
void
coheriq_entry_to_json (const CoheriqEntry *self, json_t *object)
{
  json_t *circuits = json_array ();

  for (guint i = 0; i < self->targets->len; i++)
    json_array_append_new (circuits, write_target (self->targets->pdata[i]));

  json_object_update_new (
      object,
      json_pack ("{ss sI sI ss sb sb sb so so so so so}", "key", self->key, "measured",
                 (json_int_t) self->measured, "retry_after", (json_int_t) self->retry_after,
                 "panel", self->is_full ? "full" : "quick", "automatic", self->is_automatic,
                 "composed", self->is_composed, "container", self->has_container, "lineage",
                 write_set (self->lineage, FALSE), "overrides", write_set (self->overrides, FALSE),
                 "only_classes", write_set (self->classes, FALSE), "files",
                 write_set (self->files, TRUE), "circuits", circuits));
}
