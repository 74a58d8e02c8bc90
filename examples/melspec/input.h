/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The bytes of an audio file, which decoders may read in any order. */

#pragma once

#include <gio/gio.h>

/* All zeros is an empty input in memory. */
typedef struct
{
  /* The bytes are in the regular file `fd`, which stays the caller's, or else in `memory`. */
  gboolean is_file;
  int fd;
  guint8 *memory;
  gsize capacity;

  /* Where the input begins in the file or the memory. The size and the position count from there.
   */
  gint64 origin;
  gint64 size;
  gint64 position;

  /* The errno of a read that failed, after which the input seems to end. */
  int failure;
} Input;

gboolean input_append (Input *self, gconstpointer bytes, gsize length);

gboolean input_append_from_pipe (Input *self, int fd, gint64 max_size, GError **error);

gsize input_read (Input *self, gpointer buffer, gsize length);

gboolean input_has_at (Input *self, gint64 position, const char *bytes);

void input_clear (Input *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Input, input_clear)
