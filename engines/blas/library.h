/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>

void blas_library_start (void);
guint blas_library_get_max_callers (void);
gboolean blas_library_enter (guint n_callers, GCancellable *cancellable);
void blas_library_leave (void);
