/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A recording's file: a line with the format's version, the stored calls, an index, and a line that
 * says where the index is. MD5 digests show damage; they are no defence against forgery. */

#include "config.h"

#include "coheriq-protocol-private.h"
#include "coheriq-recording-file-private.h"
#include "coheriq-recording-index-private.h"
#include "coheriq/core/coheriq-error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

#define MAGIC "coheriq-recording "
#define FORMAT_VERSION 1
#define FIRST_LINE MAGIC G_STRINGIFY (FORMAT_VERSION) "\n"

/* The index's offset and its digest. */
#define LAST_LINE "\n%020" G_GUINT64_FORMAT " %s\n"
#define LAST_LINE_LENGTH (1 + 20 + 1 + 32 + 1)

/* Returns the descriptor of a new file that has no name, and so goes when it is closed. */
int
coheriq_create_temporary_file (GError **error)
{
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp ("coheriq-XXXXXX", &path, error);

  if (fd >= 0)
    {
      g_unlink (path);
      fcntl (fd, F_SETFD, FD_CLOEXEC);
    }

  return fd;
}

static gboolean
fail_to_write (const CoheriqRecordingWriter *self, int number, GError **error)
{
  g_autofree char *name = g_filename_display_name (self->path ? self->path : g_get_tmp_dir ());

  g_set_error (error, G_FILE_ERROR, (int) g_file_error_from_errno (number),
               _ ("Cannot write the recording to “%s”: %s"), name, g_strerror (number));
  return FALSE;
}

static gboolean
append (CoheriqRecordingWriter *self, gconstpointer data, gsize size, GError **error)
{
  self->length += size;
  return coheriq_write_all (self->recording->fd, data, size) || fail_to_write (self, errno, error);
}

/* With no @path, the file has no name. */
gboolean
coheriq_recording_writer_init (CoheriqRecordingWriter *self, const char *path, GError **error)
{
  g_autofree char *draft = path != NULL ? g_strconcat (path, ".XXXXXX", NULL) : NULL;
  GStatBuf status;

  *self = (CoheriqRecordingWriter){
    .recording = coheriq_recording_new (),
    .path = g_strdup (path),
    .known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };

  /* Renaming would replace a device, and find out about a folder only when all is done. */
  if (path != NULL && g_stat (path, &status) == 0 && !S_ISREG (status.st_mode))
    return fail_to_write (self, S_ISDIR (status.st_mode) ? EISDIR : EINVAL, error);
  if (path != NULL && *path == '\0')
    return fail_to_write (self, ENOENT, error);

  self->recording->fd = path != NULL ? g_mkstemp_full (draft, O_RDWR | O_CLOEXEC, 0600)
                                     : coheriq_create_temporary_file (error);
  if (self->recording->fd < 0)
    return path != NULL && fail_to_write (self, errno, error);

  self->draft = g_steal_pointer (&draft);
  return append (self, FIRST_LINE, strlen (FIRST_LINE), error);
}

void
coheriq_recording_writer_clear (CoheriqRecordingWriter *self)
{
  if (self->draft != NULL)
    g_unlink (self->draft);

  g_clear_object (&self->recording);
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->draft, g_free);
  g_clear_pointer (&self->known, g_hash_table_unref);
}

/* A call that repeats an earlier one only adds to its count. */
gboolean
coheriq_recording_writer_add (CoheriqRecordingWriter *self,
                              const CoheriqRecordedGroup *group,
                              guint64 size,
                              GBytes *stored,
                              GError **error)
{
  CoheriqRecordedCall call = { group, 1, size, self->length, g_bytes_get_size (stored) };
  g_autofree char *md5 = g_compute_checksum_for_bytes (G_CHECKSUM_MD5, stored);
  g_autofree char *key = g_strdup_printf ("%u %s", group->index, md5);
  guint known = GPOINTER_TO_UINT (g_hash_table_lookup (self->known, key));

  if (known != 0)
    {
      coheriq_recording_get_call (self->recording, known - 1)->count++;
      return TRUE;
    }

  g_strlcpy (call.md5, md5, sizeof call.md5);
  g_array_append_val (self->recording->calls, call);
  g_hash_table_insert (self->known, g_steal_pointer (&key),
                       GUINT_TO_POINTER (self->recording->calls->len));

  return append (self, g_bytes_get_data (stored, NULL), call.length, error);
}

static gboolean
map_file (CoheriqRecording *self, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new_from_fd (self->fd, FALSE, error);

  self->contents = file != NULL ? g_mapped_file_get_bytes (file) : NULL;
  return file != NULL;
}

CoheriqRecording *
coheriq_recording_writer_finish (CoheriqRecordingWriter *self, GError **error)
{
  g_autofree char *index = coheriq_recording_write_index (self->recording);
  g_autofree char *md5 = g_compute_checksum_for_string (G_CHECKSUM_MD5, index, -1);
  g_autofree char *rest = g_strdup_printf ("%s" LAST_LINE, index, self->length, md5);

  if (!append (self, rest, strlen (rest), error) || !map_file (self->recording, error))
    return NULL;

  if (self->draft != NULL &&
      (g_fsync (self->recording->fd) != 0 || g_rename (self->draft, self->path) != 0))
    {
      fail_to_write (self, errno, error);
      return NULL;
    }

  g_clear_pointer (&self->draft, g_free);
  return g_steal_pointer (&self->recording);
}

static gboolean
refuse (GError **error, const char *reason)
{
  g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, reason);
  return FALSE;
}

static gboolean
parse (CoheriqRecording *self, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (self->contents, &size);
  g_autofree char *last_line = NULL;
  g_autofree char *expected = NULL;
  g_autofree char *md5 = NULL;
  guint64 offset;

  if (size < strlen (FIRST_LINE) || memcmp (data, MAGIC, strlen (MAGIC)) != 0)
    return refuse (error, _ ("It is not a recording"));
  if (memcmp (data, FIRST_LINE, strlen (FIRST_LINE)) != 0)
    return refuse (error,
                   _ ("Its format has a version that this release of Coheriq does not know"));

  size -= MIN (size, LAST_LINE_LENGTH);
  last_line = g_strndup (data + size, size > 0 ? LAST_LINE_LENGTH : 0);
  offset = g_ascii_strtoull (last_line, NULL, 10);
  if (offset < size)
    {
      md5 = g_compute_checksum_for_string (G_CHECKSUM_MD5, data + offset, (gssize) (size - offset));
      expected = g_strdup_printf (LAST_LINE, offset, md5);
    }

  return (g_strcmp0 (last_line, expected) == 0 &&
          coheriq_recording_read_index (self, data + offset, size - offset, offset)) ||
         refuse (error, _ ("It is damaged or cut short"));
}

/* Takes over @fd. It does not look for damage in the stored calls. */
CoheriqRecording *
coheriq_recording_read (int fd, GError **error)
{
  g_autoptr (CoheriqRecording) self = coheriq_recording_new ();

  self->fd = fd;
  return map_file (self, error) && parse (self, error) ? g_steal_pointer (&self) : NULL;
}

static CoheriqRecording *
read_and_check (const char *path, GError **error)
{
  /* Opening a named pipe would wait for a writer. */
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  g_autoptr (CoheriqRecording) self = NULL;
  struct stat status;

  if (fd < 0)
    refuse (error, g_strerror (errno));
  else if (fstat (fd, &status) == 0 && S_ISREG (status.st_mode))
    self = coheriq_recording_read (fd, error);
  else if (close (fd) <= 0)
    refuse (error, _ ("It is not a regular file"));

  for (guint i = 0; self != NULL && i < self->calls->len; i++)
    {
      const CoheriqRecordedCall *call = coheriq_recording_get_call (self, i);
      g_autoptr (GBytes) stored = coheriq_recording_get_stored (self, call);
      g_autofree char *md5 = g_compute_checksum_for_bytes (G_CHECKSUM_MD5, stored);

      if (!g_str_equal (md5, call->md5) && !refuse (error, _ ("It is damaged or cut short")))
        return NULL;
    }

  return g_steal_pointer (&self);
}

/**
 * coheriq_recording_open:
 * @path: (type filename): a file that a [class@Recorder] wrote
 * @error: return location for an error
 *
 * Opens a recording, and checks that it is whole. This runs nothing that the file names.
 *
 * Returns: (transfer full): the recording
 *
 * Since: 1.1
 */
CoheriqRecording *
coheriq_recording_open (const char *path, GError **error)
{
  g_autofree char *name = NULL;
  CoheriqRecording *self;

  g_return_val_if_fail (path != NULL, NULL);

  name = g_filename_display_name (path);
  self = read_and_check (path, error);
  if (self == NULL)
    g_prefix_error (error, _ ("Cannot read the recording “%s”: "), name);

  return self;
}

/**
 * coheriq_recording_save_call:
 * @self: a recording
 * @call: the number of a stored call, as the report of [method@Recording.compare] gives it
 * @path: (type filename): the file to write
 * @error: return location for an error
 *
 * Writes a recording of that one call.
 *
 * Returns: whether it was written
 *
 * Since: 1.1
 */
gboolean
coheriq_recording_save_call (CoheriqRecording *self, guint call, const char *path, GError **error)
{
  g_auto (CoheriqRecordingWriter) writer = { 0 };
  g_autoptr (CoheriqRecording) saved = NULL;
  g_autoptr (GBytes) stored = NULL;
  const CoheriqRecordedCall *found;
  CoheriqRecordedDomain *domain;
  CoheriqRecordedGroup *group;

  g_return_val_if_fail (COHERIQ_IS_RECORDING (self), FALSE);
  g_return_val_if_fail (call < self->calls->len, FALSE);
  g_return_val_if_fail (path != NULL, FALSE);

  if (!coheriq_recording_writer_init (&writer, path, error))
    return FALSE;

  found = coheriq_recording_get_call (self, call);
  domain = coheriq_recording_add_domain (writer.recording, found->group->domain->name);
  *domain = *found->group->domain;
  domain->n_processes = 1;
  domain->helper = g_strdupv (domain->helper);
  domain->environment = g_strdupv (domain->environment);
  domain->folder = g_strdup (domain->folder);

  group = coheriq_recording_add_group (writer.recording, domain, found->group->candidate);
  group->n_calls = 1;
  group->n_failed = MIN (found->group->n_failed, 1);
  group->seconds = found->group->seconds / (double) MAX (found->group->n_calls, 1);
  writer.recording->seconds = group->seconds;

  stored = coheriq_recording_get_stored (self, found);
  if (coheriq_recording_writer_add (&writer, group, found->size, stored, error))
    saved = coheriq_recording_writer_finish (&writer, error);

  return saved != NULL;
}
