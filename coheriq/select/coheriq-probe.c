/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-declarations-private.h"
#include "coheriq-ranking-private.h"
#include "coheriq-update-private.h"

/**
 * coheriq_probe:
 * @domain: the name of a domain that supplies workloads
 * @engines: (nullable) (array zero-terminated=1): the engines to measure, as [func@enable_engine]
 *   takes them; %NULL for all that may be chosen automatically
 * @flags: how to probe
 * @cancellable: (nullable): a cancellable
 * @progress: (nullable) (scope call) (closure progress_data): called as the work goes on
 * @progress_data: data for @progress
 * @error: return location for an error
 *
 * Checks and times engines on each of their circuits, and saves the passport. Beside @engines, it
 * measures whatever the passport lacks. It waits while another of the user's processes probes.
 *
 * Each engine runs in a helper process, so this loads none and settles nothing. An engine that
 * fails is no error: its rows say what happened. Neither is a passport that cannot be saved.
 *
 * Returns: (transfer full): the passport
 *
 * Since: 1.0
 */
CoheriqPassport *
coheriq_probe (const char *domain,
               const char *const *engines,
               CoheriqProbeFlags flags,
               GCancellable *cancellable,
               CoheriqProgressFunc progress,
               gpointer progress_data,
               GError **error)
{
  return coheriq_probe_classes (domain, engines, NULL, flags, cancellable, progress, progress_data,
                                error);
}

static gboolean
check_classes (const char *domain, const char *const *classes, GError **error)
{
  g_auto (GStrv) names = coheriq_list_workload_classes (domain, error);
  g_autoptr (GPtrArray) known = g_ptr_array_new ();

  for (GStrv name = names; name != NULL && *name != NULL; name++)
    coheriq_set_add (known, *name);

  while (names != NULL && *classes != NULL &&
         coheriq_check_class (domain, known, *classes, NULL, error))
    classes++;

  return *classes == NULL;
}

/**
 * coheriq_probe_classes:
 * @domain: the name of a domain that supplies workloads
 * @engines: (nullable) (array zero-terminated=1): the engines to measure, or %NULL
 * @classes: (nullable) (array zero-terminated=1): some of [func@list_workload_classes], or %NULL
 *   for all
 * @flags: how to probe
 * @cancellable: (nullable): a cancellable
 * @progress: (nullable) (scope call) (closure progress_data): called as the work goes on
 * @progress_data: data for @progress
 * @error: return location for an error
 *
 * Does [func@probe] with the workloads of @classes alone. The passport keeps what it holds of the
 * others. An engine that has never run those is ranked only by classes that a caller names, until
 * [const@AUTO] or another probe has measured the rest.
 *
 * Returns: (transfer full): the passport
 *
 * Since: 1.1
 */
CoheriqPassport *
coheriq_probe_classes (const char *domain,
                       const char *const *engines,
                       const char *const *classes,
                       CoheriqProbeFlags flags,
                       GCancellable *cancellable,
                       CoheriqProgressFunc progress,
                       gpointer progress_data,
                       GError **error)
{
  const CoheriqUpdate update = {
    .engines = engines != NULL && engines[0] != NULL ? engines : NULL,
    .classes = classes,
    .flags = flags,
    .cancellable = cancellable,
    .progress = progress,
    .progress_data = progress_data,
  };
  g_autoptr (CoheriqStore) store = NULL;

  g_return_val_if_fail (domain != NULL, NULL);

  store = coheriq_store_open (domain, error);
  if (store == NULL || !coheriq_check_has_workloads (domain, error) ||
      (classes != NULL && classes[0] != NULL && !check_classes (domain, classes, error)) ||
      !coheriq_update_run (&update, store, error))
    return NULL;

  return coheriq_passport_new (store, TRUE);
}
