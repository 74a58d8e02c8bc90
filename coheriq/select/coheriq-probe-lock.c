/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-probe-lock-private.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define POLL_MICROSECONDS 20000
/* A process that was suspended with the lock must not hold up the others for ever. */
#define MAX_WAIT_MICROSECONDS (10 * G_TIME_SPAN_MINUTE)

struct _CoheriqProbeLock
{
  char *path;
  int fd;
};

typedef enum
{
  TAKEN,
  BUSY,
  IMPOSSIBLE,
} Attempt;

/* The holder deletes the lock file when it is done, so check that ours is still the one at the
 * path. */
static Attempt
try_lock (CoheriqProbeLock *self)
{
  int fd = open (self->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
  struct stat opened;
  struct stat named;
  Attempt attempt;

  if (fd < 0)
    return IMPOSSIBLE;

  if (fstat (fd, &opened) != 0 || opened.st_uid != geteuid ())
    attempt = IMPOSSIBLE;
  else if (flock (fd, LOCK_EX | LOCK_NB) != 0)
    attempt = errno == EWOULDBLOCK ? BUSY : IMPOSSIBLE;
  else
    attempt = stat (self->path, &named) == 0 && named.st_ino == opened.st_ino ? TAKEN : BUSY;

  if (attempt == TAKEN)
    self->fd = fd;
  else
    close (fd);

  return attempt;
}

static Attempt
wait_in (CoheriqProbeLock *self, const char *folder, GCancellable *cancellable)
{
  g_autofree char *host = g_compute_checksum_for_string (G_CHECKSUM_SHA1, g_get_host_name (), -1);
  gint64 deadline = g_get_monotonic_time () + MAX_WAIT_MICROSECONDS;
  Attempt attempt;

  g_free (self->path);
  self->path = g_strdup_printf ("%s/.coheriq-%u-%.16s.lock", folder, (guint) geteuid (), host);

  while ((attempt = try_lock (self)) == BUSY && !g_cancellable_is_cancelled (cancellable) &&
         g_get_monotonic_time () < deadline)
    g_usleep (POLL_MICROSECONDS);

  return attempt;
}

/* Waits for the lock. Where nothing can be locked it goes ahead, so it fails only if cancelled. */
CoheriqProbeLock *
coheriq_probe_lock_acquire (const char *passport_path, GCancellable *cancellable, GError **error)
{
  g_autofree char *folder = passport_path != NULL ? g_path_get_dirname (passport_path) : NULL;
  g_autoptr (CoheriqProbeLock) self = g_new0 (CoheriqProbeLock, 1);

  self->fd = -1;
  if (folder == NULL || g_mkdir_with_parents (folder, 0700) != 0 ||
      wait_in (self, folder, cancellable) == IMPOSSIBLE)
    wait_in (self, g_get_tmp_dir (), cancellable);

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

void
coheriq_probe_lock_release (CoheriqProbeLock *self)
{
  if (self->fd >= 0)
    {
      unlink (self->path);
      close (self->fd);
    }

  g_free (self->path);
  g_free (self);
}
