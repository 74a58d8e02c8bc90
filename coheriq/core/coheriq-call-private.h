/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-watcher-private.h"

void coheriq_watch_lineage (CoheriqEngine *head, const GSList *watchers);

gboolean coheriq_engine_can_be_watched (CoheriqEngine *self);

guint coheriq_engine_get_position (CoheriqEngine *self);
