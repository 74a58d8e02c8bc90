/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-version.h>
#include <glib-object.h>

G_BEGIN_DECLS

#define COHERIQ_TYPE_TRACE (coheriq_trace_get_type ())

COHERIQ_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (CoheriqTrace, coheriq_trace, COHERIQ, TRACE, GObject)

COHERIQ_AVAILABLE_IN_1_1
CoheriqTrace *coheriq_trace_new (GError **error);

COHERIQ_AVAILABLE_IN_1_1
GStrv coheriq_trace_add_to_environ (CoheriqTrace *self, GStrv envp);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_trace_report (CoheriqTrace *self, int pid);

G_END_DECLS
