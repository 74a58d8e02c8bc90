/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "audio.h"

#include "decoders.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe may have no end, so its format must show within this many bytes. */
#define PIPE_TRIAL_SIZE ((gint64) 32 << 20)

static gboolean
refuse (GIOErrorEnum code, const char *reason, GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, (int) code, reason);
  return FALSE;
}

static gboolean
refuse_for_errno (int number, GError **error)
{
  return refuse (g_io_error_from_errno (number), g_strerror (number), error);
}

static gboolean
refuse_format (GError **error)
{
  return refuse (G_IO_ERROR_INVALID_DATA,
                 _ ("It is not in a known audio format, such as WAV, FLAC, Ogg or MP3"), error);
}

/* Returns whether a decoder knew the format. One that looks like MP3 is kept from libsndfile, which
 * would print complaints about it. */
static gboolean
decode (Input *input, Mixer *mixer)
{
  gboolean looks_like_mpeg = input_has_at (input, 0, "ID3") || input_has_at (input, 0, "\xff");

  return decode_ogg (input, mixer) || decode_flac (input, FALSE, mixer) ||
         (looks_like_mpeg && decode_mpeg (input, FALSE, mixer)) ||
         decode_with_sndfile (input, mixer) ||
         (mixer->refusal == NULL && decode_mpeg (input, FALSE, mixer));
}

/* Decoders go back and forth in a file, so a pipe's contents are kept in memory. */
static gboolean
read_pipe (Input *input, int fd, GError **error)
{
  g_autoptr (Audio) audio = g_new0 (Audio, 1);
  g_auto (Mixer) trial = { audio, .is_trial = TRUE };

  if (!input_append_from_pipe (input, fd, PIPE_TRIAL_SIZE, error))
    return FALSE;
  if (input->size < PIPE_TRIAL_SIZE)
    return TRUE;
  if (!decode (input, &trial) && trial.refusal == NULL)
    return refuse_format (error);

  return input_append_from_pipe (input, fd, G_MAXINT64, error);
}

static gboolean
read_open_file (Audio *self, int fd, GError **error)
{
  g_auto (Mixer) mixer = { self, .cancellable = g_cancellable_get_current () };
  g_auto (Input) input = { 0 };
  struct stat status;
  gboolean is_known;

  if (fstat (fd, &status) != 0)
    return refuse_for_errno (errno, error);
  if (S_ISDIR (status.st_mode))
    return refuse (G_IO_ERROR_IS_DIRECTORY, _ ("It is a folder"), error);

  if (S_ISREG (status.st_mode))
    input = (Input){ .is_file = TRUE, .fd = fd, .size = status.st_size };
  else if (!read_pipe (&input, fd, error))
    return FALSE;

  if (input.size == 0)
    return refuse (G_IO_ERROR_INVALID_DATA, _ ("The file is empty"), error);

  is_known = decode (&input, &mixer);
  mixer_end_stream (&mixer);

  if (g_cancellable_set_error_if_cancelled (mixer.cancellable, error))
    return FALSE;
  if (input.failure != 0)
    return refuse_for_errno (input.failure, error);
  if (mixer.is_out_of_memory)
    return refuse (G_IO_ERROR_NO_SPACE, _ ("The recording does not fit in memory"), error);
  if (self->n_samples > 0)
    return TRUE;

  if (mixer.refusal != NULL || self->loss != NULL)
    return refuse (G_IO_ERROR_INVALID_DATA, self->loss != NULL ? self->loss : mixer.refusal, error);

  return is_known ? refuse (G_IO_ERROR_INVALID_DATA, _ ("The file holds no samples"), error)
                  : refuse_format (error);
}

/* Fails with G_IO_ERROR_CANCELLED soon after the thread's current cancellable is cancelled. */
Audio *
audio_read (const char *path, GError **error)
{
  /* Opening a named pipe would otherwise wait for a writer, and could not be cancelled. */
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  gboolean is_read = fd >= 0 || refuse_for_errno (errno, error);
  g_autoptr (Audio) self = g_new0 (Audio, 1);
  g_autofree char *name = g_filename_display_name (path);

  if (is_read)
    {
      is_read = read_open_file (self, fd, error);
      close (fd);
    }

  if (is_read)
    return g_steal_pointer (&self);

  g_prefix_error (error, _ ("Cannot read audio from “%s”: "), name);
  return NULL;
}
