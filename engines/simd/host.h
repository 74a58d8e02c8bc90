/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

#define SIMD_MAX_THREADS 1024

gboolean simd_has_thread_request (void);

guint simd_count_allowed_cpus (void);

gsize simd_get_cache_size (void);
