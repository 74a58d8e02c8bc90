/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-exam-private.h"
#include "coheriq-passport-private.h"
#include "coheriq-probe-private.h"
#include "coheriq/core/coheriq-activation.h"
#include "coheriq/core/coheriq-auto-private.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  CoheriqSearch search;
  CoheriqProbeOptions options;
  /* The choice, and the earlier ones that failed, the latest first. All are interned. */
  const char *choice;
  GSList *failed_choices;
} Auto;

static gpointer
begin (const char *domain,
       GCancellable *cancellable,
       CoheriqProgressFunc progress,
       gpointer progress_data)
{
  Auto *self = g_new0 (Auto, 1);

  self->search.domain = coheriq_registry_lookup_domain (domain);
  self->options = (CoheriqProbeOptions){ .flags = COHERIQ_PROBE_FLAGS_IF_NEEDED,
                                         .cancellable = cancellable,
                                         .progress = progress,
                                         .progress_data = progress_data };
  return self;
}

static void
end (gpointer state)
{
  Auto *self = state;

  coheriq_search_clear (&self->search);
  g_slist_free (self->failed_choices);
  g_free (self);
}

/* Returns the name of the engine that most recently failed to activate. */
static const char *
find_suspect (Auto *self, CoheriqStore *store)
{
  g_autoptr (CoheriqPassport) passport = coheriq_passport_new (store, FALSE);

  for (guint i = 0; i < passport->contenders->len; i++)
    {
      const CoheriqContender *contender = passport->contenders->pdata[i];

      if (contender->summary->request == self->failed_choices->data)
        return contender->summary->engine;
    }

  return NULL;
}

/* Being unable to measure is no error: the reference is always right. */
static char *
choose (gpointer state, GError **error)
{
  Auto *self = state;
  g_autoptr (CoheriqPassport) passport = NULL;
  g_autoptr (CoheriqStore) store = NULL;
  g_autoptr (GError) cause = NULL;
  char *choice;

  if (!coheriq_check_has_workloads (self->search.domain, &cause))
    {
      g_message (_ ("“auto” uses the reference. %s"), cause->message);
      return g_strdup (COHERIQ_REFERENCE);
    }

  store = coheriq_store_open (&self->search);
  if (self->failed_choices != NULL)
    self->options.suspect = find_suspect (self, store);

  if (!coheriq_probe_update (store, &self->options, &cause))
    {
      if (g_cancellable_set_error_if_cancelled (self->options.cancellable, error))
        return NULL;

      g_message (
          _ ("“auto” cannot measure, and goes by what it knows, or else uses the reference. %s"),
          cause->message);
    }

  /* An engine may work in a helper, and still not in this process. */
  passport = coheriq_passport_new (store, FALSE);
  for (guint i = 0; i < passport->contenders->len; i++)
    {
      CoheriqContender *contender = passport->contenders->pdata[i];

      if (g_slist_find (self->failed_choices, contender->summary->request) != NULL)
        contender->exclusion = _ ("It failed to start");
    }

  choice = coheriq_passport_choose (passport, NULL, error);
  self->choice = g_intern_string (choice);

  return choice;
}

static gboolean
reconsider (gpointer state, const GError *cause)
{
  Auto *self = state;

  if (self->choice == NULL || g_str_equal (self->choice, COHERIQ_REFERENCE))
    return FALSE;

  g_message (_ ("“auto” chooses again, since “%s” does not start. %s"), self->choice,
             cause->message);
  self->failed_choices =
      g_slist_prepend (self->failed_choices, (gpointer) g_steal_pointer (&self->choice));

  return TRUE;
}

__attribute__ ((constructor)) static void
install (void)
{
  static const CoheriqChooser chooser = { begin, choose, reconsider, end };

  coheriq_set_chooser (&chooser);
}
