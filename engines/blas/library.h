/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

void blas_library_start (void);
guint blas_library_get_max_callers (void);
void blas_library_enter (void);
void blas_library_leave (void);
