/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the entries of a lineage through the stages of activation. */

#include "config.h"

#include "coheriq-engine-private.h"
#include "coheriq-error.h"
#include "coheriq-lineage-private.h"

#include <glib/gi18n-lib.h>

/* Runs what @entry itself has for @stage, if anything. */
static gboolean
run_stage (CoheriqEngine *entry, CoheriqStage stage, GError **error)
{
  static const gsize slots[COHERIQ_N_STAGES] = {
    [COHERIQ_STAGE_CHECK] = G_STRUCT_OFFSET (CoheriqEngineClass, check),
    [COHERIQ_STAGE_ACTIVATE] = G_STRUCT_OFFSET (CoheriqEngineClass, activate),
    [COHERIQ_STAGE_DEACTIVATE] = G_STRUCT_OFFSET (CoheriqEngineClass, deactivate),
  };
  const CoheriqEngineRecord *record = coheriq_engine_get_record (entry);
  const CoheriqHook *hook = &record->hooks[stage];
  CoheriqEngineClass *klass = COHERIQ_ENGINE_GET_CLASS (entry);

  if (hook->func != NULL)
    return hook->func (entry, hook->data, error);

  if (coheriq_engine_record_get_own_slot (record, slots[stage]) == NULL)
    return TRUE;

  if (stage == COHERIQ_STAGE_CHECK)
    return klass->check (entry, error);
  if (stage == COHERIQ_STAGE_ACTIVATE)
    return klass->activate (entry, error);

  klass->deactivate (entry);
  return TRUE;
}

/* A binding may fail without an error. */
static const char *
get_reason (const GError *cause)
{
  return cause != NULL ? cause->message : _ ("It gave no reason");
}

static gboolean
check_circuit (CoheriqEngine *entry, GError **error)
{
  g_autoptr (CoheriqCircuit) circuit = NULL;

  if (!coheriq_engine_has_chosen_circuit (entry))
    return TRUE;

  circuit = coheriq_engine_select_circuit (entry, error);
  return circuit != NULL;
}

/**
 * coheriq_engine_check_lineage:
 * @self: an engine from [func@inspect_engine]
 * @error: return location for the reason
 *
 * Asks each entry from @self on whether it can run here, as activation would.
 *
 * Returns: whether all of them can
 *
 * Since: 1.0
 */
gboolean
coheriq_engine_check_lineage (CoheriqEngine *self, GError **error)
{
  g_autoptr (GList) entries = coheriq_engine_get_lineage (self);

  for (GList *link = entries; link != NULL; link = link->next)
    {
      g_autoptr (GError) cause = NULL;

      if (!run_stage (link->data, COHERIQ_STAGE_CHECK, &cause) ||
          !check_circuit (link->data, &cause))
        {
          g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                       _ ("Engine “%s” cannot run here: %s"), coheriq_engine_get_name (link->data),
                       get_reason (cause));
          return FALSE;
        }
    }

  return TRUE;
}

/* Checks the lineage and activates it, or else undoes what it started. */
gboolean
coheriq_lineage_activate (CoheriqEngine *head, GError **error)
{
  g_autoptr (GList) entries = coheriq_engine_get_lineage (head);

  for (GList *link = entries; link != NULL; link = link->next)
    coheriq_engine_set_activating (link->data, TRUE);

  if (!coheriq_engine_check_lineage (head, error))
    return FALSE;

  for (GList *link = g_list_last (entries); link != NULL; link = link->prev)
    {
      g_autoptr (GError) cause = NULL;

      if (run_stage (link->data, COHERIQ_STAGE_ACTIVATE, &cause))
        continue;

      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
                   _ ("Engine “%s” failed to start: %s"), coheriq_engine_get_name (link->data),
                   get_reason (cause));

      for (GList *started = link->next; started != NULL; started = started->next)
        {
          g_autoptr (GError) ignored = NULL;

          run_stage (started->data, COHERIQ_STAGE_DEACTIVATE, &ignored);
        }

      return FALSE;
    }

  for (GList *link = entries; link != NULL; link = link->next)
    coheriq_engine_set_activating (link->data, FALSE);

  return TRUE;
}
