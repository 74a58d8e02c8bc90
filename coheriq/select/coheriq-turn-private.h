/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>

/* The right to time things on this machine, which a user's processes take in turns. */
typedef struct _CoheriqTurn CoheriqTurn;

CoheriqTurn *coheriq_turn_take (const char *passport_path,
                                GCancellable *cancellable,
                                GError **error);

void coheriq_turn_end (CoheriqTurn *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CoheriqTurn, coheriq_turn_end)
