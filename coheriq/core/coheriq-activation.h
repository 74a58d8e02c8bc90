/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-engine.h>

G_BEGIN_DECLS

/**
 * COHERIQ_REFERENCE:
 *
 * The name of a domain's own implementation.
 */
#define COHERIQ_REFERENCE "reference"

/**
 * COHERIQ_AUTO:
 *
 * The name that lets measurement choose the engine.
 */
#define COHERIQ_AUTO "auto"

/**
 * CoheriqProgressFunc:
 * @fraction: how much is done, from 0 to 1; it never falls
 * @engine: the engine that is being run
 * @class_name: (nullable): the class that it is at, or %NULL while it starts
 * @user_data: (closure): the data given with the function
 *
 * Shows the progress of probing or verifying.
 */
typedef void (*CoheriqProgressFunc) (double fraction,
                                     const char *engine,
                                     const char *class_name,
                                     gpointer user_data);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_enable_engine (const char *domain, const char *engine, GError **error);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_enable_engine_async (const char *domain,
                                  const char *engine,
                                  GCancellable *cancellable,
                                  CoheriqProgressFunc progress,
                                  gpointer progress_data,
                                  GDestroyNotify progress_destroy,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_enable_engine_finish (GAsyncResult *result, GError **error);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_active_engine (const char *domain, GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_settle_domain (const char *domain, GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_find_owner (const char *domain, const char *candidate, GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_inspect_engine (const char *domain, const char *engine, GError **error);

G_END_DECLS
