/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A domain's one-way step from unsettled to having an active engine. */

#include "config.h"

#include "coheriq-activation.h"
#include "coheriq-call-private.h"
#include "coheriq-description-private.h"
#include "coheriq-domain.h"
#include "coheriq-engine-private.h"
#include "coheriq-error-private.h"
#include "coheriq-lineage-private.h"
#include "coheriq-names-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-request-private.h"
#include "coheriq-task-private.h"
#include "coheriq-tracer-private.h"

#include <glib/gi18n-lib.h>

/* Who wants a domain settled, and on what. */
typedef struct
{
  /* NULL leaves the choice to the environment. */
  const char *engine;
  /* The candidate whose use it is, if any. */
  const char *candidate;
  /* It stops waiting and measuring. In an asynchronous call it also stops an engine's start. */
  GCancellable *cancellable;
  gboolean is_async;
  CoheriqProgressFunc progress;
  gpointer progress_data;
} Caller;

static const CoheriqCapturer *capturer;

void
coheriq_set_capturer (const CoheriqCapturer *functions)
{
  capturer = functions;
}

static gboolean
is_recorded (const CoheriqDomainRecord *domain)
{
  return capturer != NULL && capturer->is_recorded (domain->name);
}

static CoheriqEngine *
get_active (CoheriqDomainRecord *domain)
{
  return __atomic_load_n (&domain->active, __ATOMIC_ACQUIRE);
}

/* Returns the head of an activated lineage for @request, with its watchers in place. */
static CoheriqEngine *
start_lineage (CoheriqRequest *request, const Caller *caller, GError **cause)
{
  CoheriqDomainRecord *domain = request->search.domain;
  g_autoptr (CoheriqEngine) head = coheriq_request_instantiate (request, cause);
  CoheriqWatcher *tracer;

  if (head == NULL ||
      (caller->is_async && g_cancellable_set_error_if_cancelled (request->cancellable, cause)) ||
      !coheriq_tracer_prepare (head, cause) || !coheriq_lineage_activate (head, cause))
    return NULL;

  tracer = coheriq_tracer_start (head);
  if (tracer != NULL)
    domain->watchers = g_slist_prepend (domain->watchers, tracer);

  if (is_recorded (domain))
    domain->watchers = g_slist_prepend (
        domain->watchers, capturer->start (domain->name, coheriq_engine_can_be_watched (head)));

  if (domain->watchers != NULL)
    coheriq_watch_lineage (head, domain->watchers);

  return g_steal_pointer (&head);
}

/* This thread owns the domain's gate. */
static gboolean
activate (CoheriqDomainRecord *domain, const Caller *caller, GError **error)
{
  g_auto (CoheriqRequest) request = { .search.domain = domain,
                                      .text = caller->engine,
                                      .cancellable = caller->cancellable,
                                      .progress = caller->progress,
                                      .progress_data = caller->progress_data };
  g_autofree char *from_environment = NULL;
  g_autoptr (GError) cause = NULL;
  CoheriqEngine *head;

  if (caller->engine == NULL)
    {
      /* A recording is made on the reference. */
      if (domain->variable != NULL && !is_recorded (domain))
        from_environment = g_strdup (coheriq_getenv (domain->variable));
      request.text = from_environment != NULL ? from_environment : COHERIQ_REFERENCE;
      request.variable = from_environment != NULL ? domain->variable : NULL;
    }

  while ((head = start_lineage (&request, caller, &cause)) == NULL)
    {
      if (!coheriq_request_reconsider (&request, cause))
        {
          coheriq_request_explain (&request, cause, error);
          return FALSE;
        }

      g_clear_error (&cause);
    }

  g_debug ("Domain “%s” runs on “%s”", domain->name, request.name);

  domain->request = g_strdup (request.text);
  domain->active_name = g_steal_pointer (&request.name);
  domain->settled_by = g_strdup (caller->candidate);

  /* Candidates come first, so that whoever sees the domain settled finds them. */
  coheriq_engine_publish (head);
  __atomic_store_n (&domain->active, head, __ATOMIC_RELEASE);

  return TRUE;
}

static gboolean
enter_activation (CoheriqDomainRecord *domain, GCancellable *cancellable, GError **error)
{
  if (coheriq_gate_enter_cancellable (&domain->activation, cancellable))
    return TRUE;

  if (!g_cancellable_set_error_if_cancelled (cancellable, error))
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_REENTERED,
                 _ ("Domain “%s” was used while its own engine was being set up. An engine must "
                    "not use its domain as it loads or starts"),
                 domain->name);

  return FALSE;
}

/* Returns the head of the active lineage, activating one for @caller if there is none yet. */
static CoheriqEngine *
settle (CoheriqDomainRecord *domain, const Caller *caller, GError **error)
{
  CoheriqEngine *head = get_active (domain);
  g_auto (CoheriqSetup) setup = FALSE;

  if (head != NULL)
    return head;

  if (!coheriq_setup_begin (&setup, error) ||
      !enter_activation (domain, caller->cancellable, error))
    return NULL;

  if (get_active (domain) != NULL || activate (domain, caller, error))
    head = get_active (domain);

  coheriq_gate_leave (&domain->activation);

  return head;
}

static CoheriqEngine *
settle_for_use (CoheriqDomainRecord *domain, const char *candidate, GError **error)
{
  const Caller caller = { .candidate = candidate, .cancellable = g_cancellable_get_current () };

  return settle (domain, &caller, error);
}

static gboolean
enable (const char *domain, const Caller *caller, GError **error)
{
  CoheriqDomainRecord *record = coheriq_load_domain (domain, error);
  g_autofree char *asked = NULL;

  if (record == NULL || settle (record, caller, error) == NULL)
    return FALSE;

  if (g_str_equal (caller->engine, record->request) ||
      g_str_equal (caller->engine, record->active_name))
    return TRUE;

  asked = coheriq_name_for_display (caller->engine);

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
 * [const@AUTO] may have to measure the engines first, which takes seconds. That stops, with
 * `G_IO_ERROR_CANCELLED`, when the thread's current `GCancellable` is cancelled. A program
 * with a main loop uses [func@enable_engine_async].
 *
 * Returns: whether @engine is active
 *
 * Since: 1.0
 */
gboolean
coheriq_enable_engine (const char *domain, const char *engine, GError **error)
{
  const Caller caller = { .engine = engine, .cancellable = g_cancellable_get_current () };

  g_return_val_if_fail (domain != NULL, FALSE);
  g_return_val_if_fail (engine != NULL, FALSE);

  return enable (domain, &caller, error);
}

static void
enable_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const char *const *names = data;
  const Caller caller = { .engine = names[1],
                          .cancellable = cancellable,
                          .is_async = TRUE,
                          .progress = coheriq_task_post_progress,
                          .progress_data = task };
  GError *error = NULL;
  gboolean is_enabled;

  /* For an engine that measures as it loads. */
  if (cancellable != NULL)
    g_cancellable_push_current (cancellable);

  is_enabled = !g_cancellable_set_error_if_cancelled (cancellable, &error) &&
               enable (names[0], &caller, &error);

  if (cancellable != NULL)
    g_cancellable_pop_current (cancellable);

  if (is_enabled)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

/**
 * coheriq_enable_engine_async:
 * @domain: a domain's name
 * @engine: anything that [func@enable_engine] takes
 * @cancellable: (nullable): a cancellable
 * @progress: (nullable) (scope notified) (closure progress_data) (destroy progress_destroy): called
 *   in the thread-default main context while [const@AUTO] measures
 * @progress_data: data for @progress
 * @progress_destroy: (nullable): frees @progress_data, after @callback
 * @callback: (scope async) (closure user_data): called when it is done
 * @user_data: data for @callback
 *
 * Does [func@enable_engine] in another thread. Use the domain only once @callback has run: an
 * earlier use would wait for that thread, or settle the domain before it.
 *
 * Cancelling stops the measuring at once, and leaves the domain unsettled. It cannot interrupt an
 * engine that is loading or starting, and once one has begun to start, the result is that of its
 * start.
 *
 * Since: 1.1
 */
void
coheriq_enable_engine_async (const char *domain,
                             const char *engine,
                             GCancellable *cancellable,
                             CoheriqProgressFunc progress,
                             gpointer progress_data,
                             GDestroyNotify progress_destroy,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  const char *names[] = { domain, engine, NULL };
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (domain != NULL);
  g_return_if_fail (engine != NULL);
  g_return_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable));

  task = coheriq_task_new (cancellable, progress, progress_data, progress_destroy, callback,
                           user_data);
  g_task_set_source_tag (task, coheriq_enable_engine_async);
  g_task_set_task_data (task, g_strdupv ((GStrv) names), (GDestroyNotify) g_strfreev);
  /* Activation cannot be undone, so a late cancellation must not hide it. */
  g_task_set_check_cancellable (task, FALSE);
  g_task_run_in_thread (task, enable_in_thread);
}

/**
 * coheriq_enable_engine_finish:
 * @result: the result that the callback got
 * @error: return location for an error
 *
 * Gets the outcome of [func@enable_engine_async].
 *
 * Returns: whether the engine is active
 *
 * Since: 1.1
 */
gboolean
coheriq_enable_engine_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_async_result_is_tagged (result, coheriq_enable_engine_async), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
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
  return record != NULL ? settle_for_use (record, NULL, error) : NULL;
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

  head = settle_for_use (record, candidate, error);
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
  g_auto (CoheriqSetup) setup = FALSE;
  g_auto (CoheriqRequest) request = { .text = engine, .cancellable = g_cancellable_get_current () };
  g_autoptr (GError) cause = NULL;
  CoheriqEngine *head;
  gboolean entered;

  g_return_val_if_fail (domain != NULL, NULL);
  g_return_val_if_fail (engine != NULL, NULL);

  if (!coheriq_setup_begin (&setup, error))
    return NULL;

  request.search.domain = coheriq_load_domain (domain, error);
  if (request.search.domain == NULL)
    return NULL;

  /* The gate keeps a plugin that uses its domain as it loads from settling it. An activation that
   * inspects has the gate already. */
  entered = coheriq_gate_enter (&request.search.domain->activation);
  head = coheriq_request_instantiate (&request, &cause);
  if (entered)
    coheriq_gate_leave (&request.search.domain->activation);

  if (head == NULL)
    coheriq_request_explain (&request, cause, error);

  return head;
}

gboolean
coheriq_watch_domain (const char *domain, CoheriqWatcher *watcher, GError **error)
{
  CoheriqDomainRecord *record = coheriq_load_domain (domain, error);
  g_auto (CoheriqSetup) setup = FALSE;
  gboolean is_settled;

  if (record == NULL || !coheriq_setup_begin (&setup, error) ||
      !enter_activation (record, NULL, error))
    return FALSE;

  is_settled = get_active (record) != NULL;
  if (!is_settled)
    record->watchers = g_slist_prepend (record->watchers, watcher);
  coheriq_gate_leave (&record->activation);

  if (is_settled)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_SETTLED,
                 _ ("Domain “%s” cannot be watched, since it is already settled on “%s”"), domain,
                 record->active_name);

  return !is_settled;
}

static CoheriqDomainRecord *
find_typed_domain (GType type, GError **error)
{
  g_auto (CoheriqSetup) setup = FALSE;

  /* That is what coheriq_ensure_domain_type () gives where set-up is refused. */
  if (type == G_TYPE_INVALID && !coheriq_setup_begin (&setup, error))
    return NULL;

  return coheriq_registry_get_typed_domain (type, error);
}

/* Settles the domain whose type is @type for a use of @candidate, and returns the head of its
 * lineage. It takes a lock, so the caller keeps the result. */
CoheriqEngine *
coheriq_use_domain (GType type, const char *candidate, GError **error)
{
  CoheriqDomainRecord *domain = find_typed_domain (type, error);

  return domain != NULL ? settle_for_use (domain, candidate, error) : NULL;
}

/* Like coheriq_use_domain (), for a candidate that has no way to report a failure. It ignores the
 * thread's cancellable, since cancelling must not end the process. */
CoheriqEngine *
coheriq_use_domain_or_exit (GType type, const char *candidate)
{
  g_autoptr (GError) error = NULL;
  CoheriqDomainRecord *domain = find_typed_domain (type, &error);
  CoheriqEngine *head =
      domain != NULL ? settle (domain, &(Caller){ .candidate = candidate }, &error) : NULL;

  if (head == NULL)
    coheriq_exit_with_error (error);

  return head;
}
