/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* A call of each kernel whose result is known, for tests of how any call ends. */

#include "support.h"

typedef struct Call Call;

/* Names such as "gemm" and "fft-prime", ending with NULL. */
const char *const *call_list (void);

/* Its largest arrays have about @n elements, a power of four. They belong to the active engine. */
Call *call_new (const char *name, gsize n);

void call_free (Call *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Call, call_free)

/* Gives the output back its first contents, or with @is_made_by_kernel drops it. */
void call_reset (Call *self, gboolean is_made_by_kernel);

gboolean call_run (Call *self, GError **error);

void call_assert_result (Call *self);

void call_assert_inputs_unchanged (Call *self);

/* Returns the share of the output that has changed since call_reset (), or 0 for a number. */
double call_get_share_written (Call *self);
