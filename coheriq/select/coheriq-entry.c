/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-entry-private.h"

#include <glib/gi18n-lib.h>

static void
target_free (gpointer data)
{
  CoheriqTarget *self = data;

  g_clear_object (&self->circuit);
  g_object_unref (self->summary);
  g_ptr_array_unref (self->rows);
  g_free (self);
}

CoheriqEntry *
coheriq_entry_new (const char *name)
{
  CoheriqEntry *self = g_new0 (CoheriqEntry, 1);

  self->name = g_intern_string (name);
  self->is_automatic = TRUE;
  self->lineage = g_ptr_array_new ();
  self->overrides = g_ptr_array_new ();
  self->files = g_ptr_array_new ();
  self->classes = g_ptr_array_new ();
  self->targets = g_ptr_array_new_with_free_func (target_free);

  return self;
}

void
coheriq_entry_free (CoheriqEntry *self)
{
  g_free (self->key);
  g_ptr_array_unref (self->lineage);
  g_ptr_array_unref (self->overrides);
  g_ptr_array_unref (self->files);
  g_ptr_array_unref (self->classes);
  g_ptr_array_unref (self->targets);
  g_free (self);
}

/* Takes over @circuit, which may be NULL. The entry's flags must be set already. */
CoheriqTarget *
coheriq_entry_add_target (CoheriqEntry *self, CoheriqCircuit *circuit)
{
  CoheriqCircuitKind kind =
      circuit != NULL ? coheriq_circuit_get_kind (circuit) : COHERIQ_CIRCUIT_KIND_DEVICE;
  CoheriqMeasurement *summary = coheriq_measurement_new (NULL);
  CoheriqTarget *target = g_new (CoheriqTarget, 1);

  *target =
      (CoheriqTarget){ self, circuit, summary, g_ptr_array_new_with_free_func (g_object_unref) };
  summary->engine = summary->request = self->name;
  summary->circuit = g_intern_string (circuit != NULL ? coheriq_circuit_get_name (circuit) : NULL);
  summary->is_host = kind == COHERIQ_CIRCUIT_KIND_HOST;

  /* The bare name stands for the first circuit, unless that is a software device. */
  if (circuit != NULL && !self->is_composed &&
      (self->targets->len > 0 || kind == COHERIQ_CIRCUIT_KIND_SOFTWARE))
    {
      g_autofree char *request =
          g_strdup_printf ("%s@%u", self->name, coheriq_circuit_get_index (circuit));

      summary->request = g_intern_string (request);
    }

  if (kind == COHERIQ_CIRCUIT_KIND_SOFTWARE)
    target->exclusion =
        _ ("A software device is probed only when named, and never chosen automatically");
  else if (self->is_composed || !self->is_automatic)
    target->exclusion = _ ("It is probed only when named, and never chosen automatically");

  g_ptr_array_add (self->targets, target);
  return target;
}

gboolean
coheriq_target_may_win (const CoheriqTarget *self)
{
  return self->exclusion == NULL && self->summary->status == COHERIQ_STATUS_OK;
}

/* A set here is a short array of interned strings, in the order in which they were added. */
gboolean
coheriq_set_has (GPtrArray *set, const char *name)
{
  return g_ptr_array_find (set, g_intern_string (name), NULL);
}

void
coheriq_set_add (GPtrArray *set, const char *name)
{
  if (!coheriq_set_has (set, name))
    g_ptr_array_add (set, (gpointer) g_intern_string (name));
}

void
coheriq_set_add_all (GPtrArray *set, const GPtrArray *other)
{
  for (guint i = 0; i < other->len; i++)
    coheriq_set_add (set, other->pdata[i]);
}
