/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/select/coheriq-workload.h>

G_BEGIN_DECLS

/**
 * CoheriqWorkloadsFunc:
 * @workloads: where to append each [class@Workload]
 * @user_data: (closure): the data given with the function
 *
 * Makes a domain's workloads: the same ones, in the same order, in every process.
 */
typedef void (*CoheriqWorkloadsFunc) (GListStore *workloads, gpointer user_data);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_set_workloads (const char *domain,
                            CoheriqWorkloadsFunc func,
                            gpointer user_data,
                            GDestroyNotify destroy);

COHERIQ_AVAILABLE_IN_1_1
GStrv coheriq_list_workload_classes (const char *domain, GError **error);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_set_helper (const char *domain, const char *const *argv);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_exclude_from_auto (const char *domain, const char *engine);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_watch_file (const char *path);

G_END_DECLS
