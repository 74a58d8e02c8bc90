/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "input.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* How often a wait for a pipe looks at the thread's current cancellable. */
#define POLL_MILLISECONDS 100

/* Fails for lack of memory. */
gboolean
input_append (Input *self, gconstpointer bytes, gsize length)
{
  gsize size = (gsize) self->size;

  if (self->memory == NULL || length > self->capacity - size)
    {
      gsize capacity = size + size / 2 + length + 1;
      guint8 *grown = g_try_realloc (self->memory, capacity);

      if (grown == NULL)
        return FALSE;
      self->memory = grown;
      self->capacity = capacity;
    }

  memcpy (self->memory + size, bytes, length);
  self->size += (gint64) length;
  return TRUE;
}

/* Reads until the pipe ends, or the input has at least @max_size bytes. */
gboolean
input_append_from_pipe (Input *self, int fd, gint64 max_size, GError **error)
{
  while (self->size < max_size)
    {
      guint8 block[65536];
      gssize length;
      int failure;

      if (g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), error))
        return FALSE;
      if (poll (&(struct pollfd){ fd, POLLIN }, 1, POLL_MILLISECONDS) <= 0)
        continue;

      length = read (fd, block, sizeof block);
      if (length == 0)
        break;

      failure = length < 0 ? errno : input_append (self, block, (gsize) length) ? 0 : ENOMEM;
      if (failure != 0 && failure != EINTR && failure != EAGAIN)
        {
          g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (failure),
                               g_strerror (failure));
          return FALSE;
        }
    }

  return TRUE;
}

/* Returns how many bytes it read, fewer than @length only at the end. */
gsize
input_read (Input *self, gpointer buffer, gsize length)
{
  gsize n_read = 0;

  if (self->position < 0 || self->position >= self->size)
    return 0;

  length = (gsize) MIN ((guint64) (self->size - self->position), length);
  if (!self->is_file)
    {
      memcpy (buffer, self->memory + self->origin + self->position, length);
      n_read = length;
    }

  while (n_read < length && self->failure == 0)
    {
      gssize n = pread (self->fd, (guint8 *) buffer + n_read, length - n_read,
                        self->origin + self->position + (gint64) n_read);

      if (n > 0)
        n_read += (gsize) n;
      else if (n == 0 || errno != EINTR)
        self->failure = n == 0 ? ENODATA : errno;
    }

  self->position += (gint64) n_read;
  return n_read;
}

/* Tells whether a few @bytes stand at @position, without moving there. */
gboolean
input_has_at (Input *self, gint64 position, const char *bytes)
{
  Input copy = *self;
  char found[8] = "";

  copy.position = position;
  input_read (&copy, found, MIN (strlen (bytes), sizeof found - 1));

  return g_str_equal (found, bytes);
}

void
input_clear (Input *self)
{
  g_free (self->memory);
  *self = (Input){ 0 };
}
