/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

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
void coheriq_gate_leave (CoheriqGate *gate);
