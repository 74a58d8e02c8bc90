/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>

G_BEGIN_DECLS

COHERIQ_AVAILABLE_IN_1_1
guint coheriq_kernels_count_threads (GError **error);

COHERIQ_AVAILABLE_IN_1_1
guint coheriq_kernels_get_thread_limit (void);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_kernels_set_thread_limit (guint limit);

G_END_DECLS
