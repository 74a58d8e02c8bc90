/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq-kernels.h>

/* The process has one pool, since a domain has one engine and a fork handler takes no argument. */

void simd_pool_configure (guint n_threads, gboolean may_oversubscribe);

guint simd_pool_get_n_threads (void);

guint simd_pool_count_allowed_threads (void);

void simd_pool_run (gsize n_tasks,
                    gsize max_threads,
                    CoheriqKernelsTaskFunc func,
                    gpointer data,
                    GCancellable *cancellable);
