/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reading a recording stops when the thread's current GCancellable is cancelled. */

#include "audio.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void
assert_cancelled (const char *path, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Audio) audio = NULL;

  g_cancellable_push_current (cancellable);
  audio = audio_read (path, &error);
  g_cancellable_pop_current (cancellable);

  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_null (audio);
}

static gpointer
cancel_soon (gpointer cancellable)
{
  g_usleep (G_USEC_PER_SEC / 50);
  g_cancellable_cancel (cancellable);
  return NULL;
}

/* Nobody ever writes to it. */
static void
test_pipe (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "pipe", NULL);
  GThread *canceller = g_thread_new ("canceller", cancel_soon, cancellable);

  g_assert_no_errno (mkfifo (path, 0600));
  assert_cancelled (path, cancellable);

  g_thread_join (canceller);
  g_unlink (path);
  g_rmdir (folder);
}

static guint64
count_bytes_read (void)
{
  g_autofree char *text = NULL;

  if (!g_file_get_contents ("/proc/self/io", &text, NULL, NULL))
    return 0;

  return g_ascii_strtoull (text + strcspn (text, " "), NULL, 10);
}

/* An AU file of unknown length, whose hole holds an hour of silence. */
static void
test_long_file (void)
{
  static const char header[] = ".snd\0\0\0\x18\xff\xff\xff\xff\0\0\0\x02\0\0\x1f\x40\0\0\0\x01";
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp (NULL, &path, NULL);
  guint64 before = count_bytes_read ();

  g_assert_cmpint (write (fd, header, sizeof header), ==, sizeof header);
  g_assert_no_errno (ftruncate (fd, (off_t) 8000 * 3600));
  close (fd);

  g_cancellable_cancel (cancellable);
  assert_cancelled (path, cancellable);
  g_assert_cmpuint (count_bytes_read () - before, <, 1000000);

  g_unlink (path);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/audio/cancel/pipe", test_pipe);
  g_test_add_func ("/audio/cancel/long-file", test_long_file);

  return g_test_run ();
}
