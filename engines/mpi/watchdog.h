/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A limit on the wait for all ranks to join. Until they have, there are no handshakes, and a rank
 * that has exited looks the same as one that is late. */

#pragma once

#include <glib.h>

typedef struct _Watchdog Watchdog;

Watchdog *watchdog_start (GError **error);

void watchdog_stop (Watchdog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Watchdog, watchdog_stop)
