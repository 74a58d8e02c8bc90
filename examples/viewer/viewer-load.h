/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "mel.h"

G_BEGIN_DECLS

void viewer_load_async (gpointer owner,
                        const char *engine,
                        GFile *file,
                        GCancellable *cancellable,
                        CoheriqProgressFunc progress,
                        GAsyncReadyCallback callback);

Mel *viewer_load_finish (GAsyncResult *result, GError **error);

const char *viewer_load_get_enabled (GAsyncResult *result);

const char *viewer_load_get_loss (GAsyncResult *result);

G_END_DECLS
