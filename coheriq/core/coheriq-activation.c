/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A domain's one-way step from unsettled to having an active engine. */

#include "config.h"

#include "coheriq-activation.h"
#include "coheriq-auto-private.h"
#include "coheriq-description-private.h"
#include "coheriq-domain.h"
#include "coheriq-lineage-private.h"
#include "coheriq-names-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-request-private.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <stdlib.h>

/* One try at getting a lineage. */
typedef struct
{
  CoheriqSearch search;
  const char *request;
  /* The variable that the request came from, if any. */
  const char *variable;
  char *name;
  char *unknown;
  GError *cause;
} Attempt;

static void
attempt_clear (Attempt *self)
{
  coheriq_search_clear (&self->search);
  g_free (self->name);
  g_free (self->unknown);
  g_clear_error (&self->cause);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Attempt, attempt_clear)

static CoheriqEngine *
attempt_instantiate (Attempt *self)
{
  return coheriq_request_instantiate (&self->search, self->request, &self->name, &self->unknown,
                                      &self->cause);
}

/* Nobody asked for the choice of a bare `auto` by name, so the next best may stand in for it. */
static CoheriqEngine *
attempt_activate (Attempt *self)
{
  for (;;)
    {
      g_autoptr (CoheriqEngine) head = attempt_instantiate (self);

      if (head != NULL && coheriq_lineage_activate (head, &self->cause))
        return g_steal_pointer (&head);

      if (!g_str_equal (self->request, COHERIQ_AUTO) ||
          !coheriq_auto_reconsider (&self->search, self->cause))
        return NULL;

      g_clear_pointer (&self->name, g_free);
      g_clear_pointer (&self->unknown, g_free);
      g_clear_error (&self->cause);
    }
}

/* Says what was asked for, why it failed, and what there is instead. */
static void
attempt_explain (Attempt *self, GError **error)
{
  const char *domain = self->search.domain->name;
  g_autofree char *asked =
      coheriq_name_for_display (self->unknown != NULL ? self->unknown : self->request);
  g_autofree char *offer =
      coheriq_catalog_offer (coheriq_search_get_catalog (&self->search), self->unknown);
  g_autofree char *from =
      self->variable != NULL ? g_strdup_printf (_ (" (from %s)"), self->variable) : g_strdup ("");
  g_autofree char *cause = g_strchomp (g_utf8_make_valid (self->cause->message, -1));
  gboolean is_sentence = *cause != '\0' && strchr (".?!", cause[strlen (cause) - 1]) != NULL;
  int code = self->cause->domain == COHERIQ_ERROR ? self->cause->code : COHERIQ_ERROR_UNAVAILABLE;

  if (self->unknown != NULL)
    g_set_error (error, COHERIQ_ERROR, code, _ ("No engine “%s” for domain “%s”%s. %s"), asked,
                 domain, from, offer);
  else
    g_set_error (error, COHERIQ_ERROR, code, _ ("Cannot use “%s” for domain “%s”%s. %s%s %s"),
                 asked, domain, from, cause, is_sentence ? "" : ".", offer);
}

static CoheriqEngine *
get_active (CoheriqDomainRecord *domain)
{
  return __atomic_load_n (&domain->active, __ATOMIC_ACQUIRE);
}

/* Takes over @head. Candidates come first, so that whoever sees the domain settled finds them. */
static void
publish (CoheriqDomainRecord *domain, CoheriqEngine *head)
{
  for (guint i = 0; i < domain->candidates->len; i++)
    {
      const CoheriqCandidate *candidate = domain->candidates->pdata[i];
      const CoheriqImplementation *winner;

      if (candidate->current == NULL)
        continue;

      winner = coheriq_engine_get_implementation (head, candidate->class_offset);
      __atomic_store_n (&candidate->current->engine, winner->engine, __ATOMIC_RELAXED);
      __atomic_store_n (&candidate->current->function, winner->function, __ATOMIC_RELEASE);
    }

  __atomic_store_n (&domain->active, head, __ATOMIC_RELEASE);
}

/* The caller owns the domain's gate. A NULL @request leaves the choice to the environment. */
static gboolean
activate (CoheriqDomainRecord *domain, const char *request, const char *candidate, GError **error)
{
  g_auto (Attempt) attempt = { .search.domain = domain, .request = request };
  g_autofree char *from_environment = NULL;
  g_autoptr (CoheriqEngine) head = NULL;

  if (request == NULL)
    {
      from_environment =
          domain->variable != NULL ? g_strdup (coheriq_getenv (domain->variable)) : NULL;
      attempt.request = from_environment != NULL ? from_environment : COHERIQ_REFERENCE;
      attempt.variable = from_environment != NULL ? domain->variable : NULL;
    }

  head = attempt_activate (&attempt);
  if (head == NULL)
    {
      attempt_explain (&attempt, error);
      return FALSE;
    }

  g_debug ("Domain “%s” runs on “%s”", domain->name, attempt.name);

  domain->request = g_strdup (attempt.request);
  domain->active_name = g_steal_pointer (&attempt.name);
  domain->settled_by = g_strdup (candidate);
  publish (domain, g_steal_pointer (&head));

  return TRUE;
}

/* Returns the head of the active lineage, activating @request if there is none yet. */
static CoheriqEngine *
settle (CoheriqDomainRecord *domain, const char *request, const char *candidate, GError **error)
{
  CoheriqEngine *head = get_active (domain);

  if (head != NULL)
    return head;

  if (!coheriq_gate_enter (&domain->activation))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_REENTERED,
                   _ ("Domain “%s” was used while its own engine was being set up. An engine must "
                      "not use its domain as it loads or starts"),
                   domain->name);
      return NULL;
    }

  if (get_active (domain) != NULL || activate (domain, request, candidate, error))
    head = get_active (domain);

  coheriq_gate_leave (&domain->activation);

  return head;
}

/**
 * coheriq_enable_engine:
 * @domain: a domain's name
 * @engine: an engine's name, [const@REFERENCE] or [const@AUTO]; `a+b` for a hybrid of installed
 *   engines, `a@circuit` to pick a circuit
 * @error: return location for an error
 *
 * Makes @engine the domain's engine for the rest of the process, loading it if need be. Call it
 * before the domain's first use. It wins over the domain's environment variable.
 *
 * Enabling the active engine again does nothing, and enabling another is an error. After any other
 * failure the domain is still unsettled.
 *
 * Returns: whether @engine is active
 *
 * Since: 1.0
 */
gboolean
coheriq_enable_engine (const char *domain, const char *engine, GError **error)
{
  g_autofree char *asked = NULL;
  CoheriqDomainRecord *record;

  g_return_val_if_fail (domain != NULL, FALSE);
  g_return_val_if_fail (engine != NULL, FALSE);

  record = coheriq_load_domain (domain, error);
  if (record == NULL || settle (record, engine, NULL, error) == NULL)
    return FALSE;

  if (g_str_equal (engine, record->request) || g_str_equal (engine, record->active_name))
    return TRUE;

  asked = coheriq_name_for_display (engine);

  if (record->settled_by != NULL)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_SETTLED,
                 _ ("Cannot enable “%s” for domain “%s”: the first use of “%s” already settled it "
                    "on “%s”. Enable an engine before any candidate is used"),
                 asked, domain, record->settled_by, record->active_name);
  else
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_SETTLED,
                 _ ("Cannot enable “%s” for domain “%s”: “%s” is already active, and stays so for "
                    "the life of the process"),
                 asked, domain, record->active_name);

  return FALSE;
}

/**
 * coheriq_active_engine:
 * @domain: a domain's name
 * @error: return location for an error, if there is no such domain
 *
 * Gets the name of the domain's engine, as it was asked for; under [const@AUTO], that of the
 * choice. It settles nothing and loads nothing.
 *
 * Returns: (nullable): the name, or %NULL while the domain is unsettled
 *
 * Since: 1.0
 */
const char *
coheriq_active_engine (const char *domain, GError **error)
{
  g_autoptr (CoheriqDescription) description = NULL;
  CoheriqDomainRecord *record;

  g_return_val_if_fail (domain != NULL, NULL);

  record = coheriq_registry_lookup_domain (domain);
  if (record != NULL)
    return get_active (record) != NULL ? record->active_name : NULL;

  if (!coheriq_registry_has_domain (domain))
    description = coheriq_description_find (domain, error);

  return NULL;
}

/**
 * coheriq_settle_domain:
 * @domain: a domain's name
 * @error: return location for an error
 *
 * Does now what the domain's first use would: unless an engine is active, activates the one that
 * the environment names, or else the reference.
 *
 * A candidate that has no `GError` stops the process if that fails. A program that would rather
 * handle the failure calls this first.
 *
 * Returns: (transfer none): the head of the active lineage
 *
 * Since: 1.0
 */
CoheriqEngine *
coheriq_settle_domain (const char *domain, GError **error)
{
  CoheriqDomainRecord *record;

  g_return_val_if_fail (domain != NULL, NULL);

  record = coheriq_load_domain (domain, error);
  return record != NULL ? settle (record, NULL, NULL, error) : NULL;
}

/**
 * coheriq_find_owner:
 * @domain: a domain's name
 * @candidate: the name of one of its candidates
 * @error: return location for an error
 *
 * Uses a candidate: settles the domain if need be, and finds the engine whose implementation of
 * @candidate wins. The answer never changes, so a binding asks once.
 *
 * Returns: (transfer none): that entry of the active lineage
 *
 * Since: 1.0
 */
CoheriqEngine *
coheriq_find_owner (const char *domain, const char *candidate, GError **error)
{
  CoheriqDomainRecord *record;
  CoheriqEngine *head;

  g_return_val_if_fail (domain != NULL, NULL);
  g_return_val_if_fail (candidate != NULL, NULL);

  record = coheriq_load_domain (domain, error);
  if (record == NULL)
    return NULL;

  if (!g_hash_table_contains (record->candidates_by_name, candidate))
    {
      g_autofree char *shown = coheriq_name_for_display (candidate);

      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
                   _ ("Domain “%s” has no candidate “%s”"), domain, shown);
      return NULL;
    }

  head = settle (record, NULL, candidate, error);
  return head != NULL ? coheriq_engine_get_owner (head, candidate) : NULL;
}

/**
 * coheriq_inspect_engine:
 * @domain: a domain's name
 * @engine: anything that [func@enable_engine] takes
 * @error: return location for an error
 *
 * Loads @engine and makes a lineage for it that is never activated, to look at: see
 * [method@Engine.get_lineage], [method@Engine.get_owner] and [method@Engine.check_lineage]. Do not
 * call its candidates. It settles nothing.
 *
 * Returns: (transfer full): the head of the lineage
 *
 * Since: 1.0
 */
CoheriqEngine *
coheriq_inspect_engine (const char *domain, const char *engine, GError **error)
{
  g_auto (Attempt) attempt = { .request = engine };
  CoheriqEngine *head;
  gboolean entered;

  g_return_val_if_fail (domain != NULL, NULL);
  g_return_val_if_fail (engine != NULL, NULL);

  attempt.search.domain = coheriq_load_domain (domain, error);
  if (attempt.search.domain == NULL)
    return NULL;

  /* The gate keeps a plugin that uses its domain as it loads from settling it. An activation that
   * inspects has the gate already. */
  entered = coheriq_gate_enter (&attempt.search.domain->activation);
  head = attempt_instantiate (&attempt);
  if (entered)
    coheriq_gate_leave (&attempt.search.domain->activation);

  if (head == NULL)
    attempt_explain (&attempt, error);

  return head;
}

/* Settles the domain whose type is @type for a use of @candidate, and returns the head of its
 * lineage. It takes a lock, so the caller keeps the result. */
CoheriqEngine *
coheriq_use_domain (GType type, const char *candidate, GError **error)
{
  CoheriqDomainRecord *domain = coheriq_registry_get_typed_domain (type, error);

  return domain != NULL ? settle (domain, NULL, candidate, error) : NULL;
}

/* A program that never set its locale would get “?” from g_printerr () for all but ASCII. */
static void
print_fatal (const char *message)
{
  g_autofree char *local = g_locale_from_utf8 (message, -1, NULL, NULL, NULL);

  (void) fprintf (stderr, "coheriq: %s\n", local != NULL ? local : message);
}

/* Like coheriq_use_domain (), for a candidate that has no way to report a failure. */
CoheriqEngine *
coheriq_use_domain_or_exit (GType type, const char *candidate)
{
  g_autoptr (GError) error = NULL;
  CoheriqEngine *head = coheriq_use_domain (type, candidate, &error);

  if (head == NULL)
    {
      /* Not an abort, since a mistyped variable is no bug; and not exit (), whose handlers might
       * use the domain, or wait for a thread that does. */
      print_fatal (error->message);
      (void) fflush (NULL);
      _Exit (EXIT_FAILURE);
    }

  return head;
}
