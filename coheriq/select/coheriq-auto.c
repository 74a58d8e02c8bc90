/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gives the core its `auto`. */

#include "config.h"

#include "coheriq-declarations-private.h"
#include "coheriq-passport-private.h"
#include "coheriq-update-private.h"
#include "coheriq/core/coheriq-auto-private.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const char *domain;
  CoheriqUpdate update;
  /* The latest choice, and a set of the requests that failed to start. */
  CoheriqMeasurement *choice;
  GPtrArray *failed;
} Auto;

static gpointer
begin (const char *domain,
       GCancellable *cancellable,
       CoheriqProgressFunc progress,
       gpointer progress_data)
{
  Auto *self = g_new (Auto, 1);

  *self = (Auto){
    .domain = domain,
    .update = { .flags = COHERIQ_PROBE_FLAGS_IF_NEEDED,
                .cancellable = cancellable,
                .progress = progress,
                .progress_data = progress_data },
    .failed = g_ptr_array_new (),
  };
  return self;
}

static void
end (gpointer state)
{
  Auto *self = state;

  g_clear_object (&self->choice);
  g_ptr_array_unref (self->failed);
  g_free (self);
}

/* Says what the user could not otherwise know: that the choice may not be the fastest, or right. */
static void
explain (CoheriqPassport *passport, const CoheriqMeasurement *choice)
{
  for (guint i = 0; i < passport->targets->len; i++)
    {
      const CoheriqTarget *target = passport->targets->pdata[i];
      const CoheriqMeasurement *summary = target->summary;
      g_autofree char *reason = coheriq_measurement_explain (summary);

      if (target->exclusion == NULL &&
          (summary->was_killed || summary->status == COHERIQ_STATUS_TIMEOUT))
        g_message (_ ("“auto” chooses “%s” without “%s”, whose helper process was killed before it "
                      "was measured. %s. Run “coheriq probe %s” to try again"),
                   choice->request, summary->request, reason, passport->domain);
    }

  if (choice->unchecked != NULL)
    {
      g_autofree char *names = g_strjoinv (", ", choice->unchecked);

      g_message (_ ("“auto” chooses “%s”, which has unchecked overrides that no workload of “%s” "
                    "reaches: %s"),
                 choice->request, passport->domain, names);
    }
}

/* Being unable to measure is no error: the reference is always right. */
static char *
choose (gpointer state, GError **error)
{
  Auto *self = state;
  g_autoptr (CoheriqPassport) passport = NULL;
  g_autoptr (GListModel) ranking = NULL;
  g_autoptr (CoheriqStore) store = NULL;
  g_autoptr (GError) cause = NULL;

  g_clear_object (&self->choice);
  if (!coheriq_check_has_workloads (self->domain, &cause))
    {
      g_message (_ ("“auto” uses the reference. %s"), cause->message);
      return g_strdup (COHERIQ_REFERENCE);
    }

  store = coheriq_store_open (self->domain, error);
  if (store == NULL)
    return NULL;

  if (!coheriq_update_run (&self->update, store, &cause))
    {
      if (g_cancellable_set_error_if_cancelled (self->update.cancellable, error))
        return NULL;

      g_message (
          _ ("“auto” cannot measure, and goes by what it knows, or else uses the reference. %s"),
          cause->message);
    }

  /* An engine may work in a helper, and still not in this process. */
  passport = coheriq_passport_new (store, FALSE);
  for (guint i = 0; i < passport->targets->len; i++)
    {
      CoheriqTarget *target = passport->targets->pdata[i];

      if (coheriq_set_has (self->failed, target->summary->request))
        target->exclusion = _ ("It failed to start");
    }

  ranking = coheriq_passport_rank (passport, NULL, error);
  if (ranking == NULL)
    return NULL;

  self->choice = g_list_model_get_item (ranking, 0);
  if (self->choice == NULL || self->choice->reason != NULL)
    {
      g_clear_object (&self->choice);
      return g_strdup (COHERIQ_REFERENCE);
    }

  explain (passport, self->choice);
  return g_strdup (self->choice->request);
}

static gboolean
reconsider (gpointer state, const GError *cause)
{
  Auto *self = state;

  if (self->choice == NULL || g_str_equal (self->choice->engine, COHERIQ_REFERENCE))
    return FALSE;

  g_message (_ ("“auto” chooses again, since “%s” does not start. %s"), self->choice->request,
             cause->message);
  coheriq_set_add (self->failed, self->choice->request);
  self->update.suspect = self->choice->engine;
  g_clear_object (&self->choice);

  return TRUE;
}

__attribute__ ((constructor)) static void
install (void)
{
  static const CoheriqChooser chooser = { begin, choose, reconsider, end };

  coheriq_set_chooser (&chooser);
}
