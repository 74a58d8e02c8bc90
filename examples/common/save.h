/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writing an example's results to files, each whole or not at all. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

gboolean save_file (const char *path, const GOutputVector *parts, gsize n_parts, GError **error);

gboolean save_npy (
    const char *path, const float *values, gsize n_rows, gsize n_columns, GError **error);

G_END_DECLS
