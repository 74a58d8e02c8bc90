/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-activation.h>
#include <coheriq/select/coheriq-passport.h>

G_BEGIN_DECLS

/**
 * CoheriqProbeFlags:
 * @COHERIQ_PROBE_FLAGS_NONE: measure everything afresh at all sizes, and let engines tune
 * themselves
 * @COHERIQ_PROBE_FLAGS_QUICK: leave out the sizes of the full panel, and the tuning
 * @COHERIQ_PROBE_FLAGS_IF_NEEDED: measure only what the passport lacks, at the sizes that it has,
 * as [const@AUTO] does
 *
 * How to probe.
 */
typedef enum
{
  COHERIQ_PROBE_FLAGS_NONE = 0,
  COHERIQ_PROBE_FLAGS_QUICK = 1 << 0,
  COHERIQ_PROBE_FLAGS_IF_NEEDED = 1 << 1,
} CoheriqProbeFlags;

COHERIQ_AVAILABLE_IN_1_0
CoheriqPassport *coheriq_probe (const char *domain,
                                const char *const *engines,
                                CoheriqProbeFlags flags,
                                GCancellable *cancellable,
                                CoheriqProgressFunc progress,
                                gpointer progress_data,
                                GError **error);

COHERIQ_AVAILABLE_IN_1_1
CoheriqPassport *coheriq_probe_classes (const char *domain,
                                        const char *const *engines,
                                        const char *const *classes,
                                        CoheriqProbeFlags flags,
                                        GCancellable *cancellable,
                                        CoheriqProgressFunc progress,
                                        gpointer progress_data,
                                        GError **error);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_probe_async (const char *domain,
                          const char *const *engines,
                          CoheriqProbeFlags flags,
                          GCancellable *cancellable,
                          CoheriqProgressFunc progress,
                          gpointer progress_data,
                          GDestroyNotify progress_destroy,
                          GAsyncReadyCallback callback,
                          gpointer user_data);

COHERIQ_AVAILABLE_IN_1_0
CoheriqPassport *coheriq_probe_finish (GAsyncResult *result, GError **error);

COHERIQ_AVAILABLE_IN_1_0
GListModel *coheriq_verify (const char *domain,
                            const char *engine,
                            GCancellable *cancellable,
                            CoheriqProgressFunc progress,
                            gpointer progress_data,
                            GError **error);

COHERIQ_AVAILABLE_IN_1_0
int coheriq_run_helper (const char *const *argv);

G_END_DECLS
