/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-watcher-private.h"

/* Names the file in which all processes of a traced command count their calls. */
#define COHERIQ_TRACE_COUNTERS "COHERIQ_TRACE_COUNTERS"

gboolean coheriq_tracer_prepare (CoheriqEngine *head, GError **error);

CoheriqWatcher *coheriq_tracer_start (CoheriqEngine *head);
