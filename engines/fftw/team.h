/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq-kernels.h>

/* Does rows @begin to before @end. */
typedef void (*TeamFunc) (gconstpointer job, gsize begin, gsize end, gpointer scratch);

gpointer scratch_new (gsize n_blocks, gsize block_size, GError **error);

guint team_count_threads (CoheriqKernelsScheduler *scheduler, gsize n_rows, gsize row_cost);
gboolean team_run (CoheriqKernelsScheduler *scheduler,
                   guint n_threads,
                   gsize n_rows,
                   gsize scratch_size,
                   TeamFunc func,
                   gconstpointer job,
                   GError **error);
