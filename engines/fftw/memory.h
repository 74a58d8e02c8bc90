/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq-kernels.h>

gpointer scratch_new (gsize n_blocks, gsize block_size, GError **error);

/* Bytes that FFTW is about to allocate, which other calls of this engine must leave to it. */
typedef gsize Reservation;

gboolean reservation_take (Reservation *self, guint64 size, guint n_threads, GError **error);

void reservation_clear (Reservation *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reservation, reservation_clear)
