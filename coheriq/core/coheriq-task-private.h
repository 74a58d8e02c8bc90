/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-activation.h"

GTask *coheriq_task_new (GCancellable *cancellable,
                         CoheriqProgressFunc progress,
                         gpointer progress_data,
                         GDestroyNotify progress_destroy,
                         GAsyncReadyCallback callback,
                         gpointer user_data);

void coheriq_task_post_progress (double fraction,
                                 const char *engine,
                                 const char *class_name,
                                 gpointer task);
