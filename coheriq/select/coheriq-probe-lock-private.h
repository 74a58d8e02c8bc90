/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>

/* The right to time things on this machine, which one of a user's processes has at a time. */
typedef struct _CoheriqProbeLock CoheriqProbeLock;

CoheriqProbeLock *coheriq_probe_lock_acquire (const char *passport_path,
                                              GCancellable *cancellable,
                                              GError **error);

void coheriq_probe_lock_release (CoheriqProbeLock *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CoheriqProbeLock, coheriq_probe_lock_release)
