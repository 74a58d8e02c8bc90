/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>

/* The one mutex of the core. It guards short edits of shared tables, and is never held across I/O,
 * a GType call or anyone else's code. */
void coheriq_lock (void);
void coheriq_unlock (void);

/* Gives one thread at a time the ownership of a long job, such as an activation or a load. Unlike
 * a mutex, it refuses a wait that could never end. All zeros is an open gate. */
typedef struct
{
  struct _CoheriqVisitor *owner;
} CoheriqGate;

gboolean coheriq_gate_enter (CoheriqGate *gate);
gboolean coheriq_gate_enter_cancellable (CoheriqGate *gate, GCancellable *cancellable);
void coheriq_gate_leave (CoheriqGate *gate);

/* Set-up is whatever loads code, registers types or enters a gate. A thread that does so holds
 * locks of GLib, of the dynamic loader or of a plugin, and in a forked child nobody releases them.
 * So a child that was forked while another thread was in set-up refuses to do any.
 *
 * A function that does set-up declares `g_auto (CoheriqSetup) setup = FALSE` and calls
 * coheriq_setup_begin () on it. Such calls may nest. */
typedef gboolean CoheriqSetup;

gboolean coheriq_setup_begin (CoheriqSetup *setup, GError **error);
void coheriq_setup_end (CoheriqSetup setup);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (CoheriqSetup, coheriq_setup_end, FALSE)
