/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-exam-private.h"
#include "coheriq-passport-private.h"
#include "coheriq-probe-private.h"
#include "coheriq/core/coheriq-activation.h"
#include "coheriq/core/coheriq-auto-private.h"

#include <glib/gi18n-lib.h>

static gboolean
has_failed (CoheriqSearch *search, const CoheriqContender *contender)
{
  return g_slist_find (search->failed_choices, contender->summary->request) != NULL;
}

/* Returns the name of the engine whose failure to start is the latest news. */
static const char *
find_suspect (CoheriqStore *store)
{
  g_autoptr (CoheriqPassport) passport = coheriq_passport_new (store, FALSE);

  for (guint i = 0; i < passport->contenders->len; i++)
    {
      const CoheriqContender *contender = passport->contenders->pdata[i];

      if (contender->summary->request == store->search->failed_choices->data)
        return contender->summary->engine;
    }

  return NULL;
}

/* Being unable to measure is no error: the reference is always right. */
char *
coheriq_auto_choose (CoheriqSearch *search, GError **error)
{
  CoheriqProbeOptions options = { .flags = COHERIQ_PROBE_FLAGS_IF_NEEDED };
  g_autoptr (CoheriqPassport) passport = NULL;
  g_autoptr (CoheriqStore) store = NULL;
  g_autoptr (GError) cause = NULL;
  char *choice;

  if (!coheriq_check_has_workloads (search->domain, &cause))
    {
      g_message (_ ("“auto” uses the reference. %s"), cause->message);
      return g_strdup (COHERIQ_REFERENCE);
    }

  store = coheriq_store_open (search);
  if (search->failed_choices != NULL)
    options.suspect = find_suspect (store);

  if (!coheriq_probe_update (store, &options, &cause))
    g_message (
        _ ("“auto” cannot measure, and goes by what it knows, or else uses the reference. %s"),
        cause->message);

  /* An engine may work in a helper, and still not in this process. */
  passport = coheriq_passport_new (store, FALSE);
  for (guint i = 0; i < passport->contenders->len; i++)
    if (has_failed (search, passport->contenders->pdata[i]))
      ((CoheriqContender *) passport->contenders->pdata[i])->exclusion = _ ("It failed to start");

  choice = coheriq_passport_choose (passport, NULL, error);
  search->choice = g_intern_string (choice);

  return choice;
}

gboolean
coheriq_auto_reconsider (CoheriqSearch *search, const GError *cause)
{
  if (search->choice == NULL || g_str_equal (search->choice, COHERIQ_REFERENCE))
    return FALSE;

  g_message (_ ("“auto” chooses again, since “%s” does not start. %s"), search->choice,
             cause->message);
  search->failed_choices =
      g_slist_prepend (search->failed_choices, (gpointer) g_steal_pointer (&search->choice));

  return TRUE;
}
