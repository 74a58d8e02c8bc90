/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "audio.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <sndfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* No recording is this loud, and the power of a louder one could overflow single precision. */
#define MAX_SAMPLE 1e15f

#define BLOCK_LENGTH 4096

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SNDFILE, sf_close)

void
audio_free (Audio *self)
{
  g_free (self->samples);
  g_free (self);
}

static void
append_block (Audio *self, const float *block, gsize length, int n_channels)
{
  float *samples = self->samples + self->n_samples;
  float share = 1 / (float) n_channels;
  gsize n_invalid = 0;

  for (gsize i = 0; i < length; i++)
    {
      float sum = 0;

      for (int channel = 0; channel < n_channels; channel++, block++)
        if (fabsf (*block) <= MAX_SAMPLE)
          sum += *block;
        else
          n_invalid++;

      samples[i] = sum * share;
    }

  self->n_samples += length;
  self->n_invalid += n_invalid;
}

/* A header's length may be wrong or absent, so the samples' memory grows as they arrive. */
static gboolean
read_samples (Audio *self, SNDFILE *file, int n_channels)
{
  g_autofree float *block = g_new (float, (gsize) n_channels *BLOCK_LENGTH);
  gsize capacity = 0;
  sf_count_t length;

  do
    {
      if (self->n_samples + BLOCK_LENGTH > capacity)
        {
          float *grown;

          capacity += capacity / 2 + BLOCK_LENGTH;
          grown = g_try_renew (float, self->samples, capacity);
          if (grown == NULL)
            return FALSE;
          self->samples = grown;
        }

      length = sf_readf_float (file, block, BLOCK_LENGTH);
      append_block (self, block, (gsize) MAX (length, 0), n_channels);
      self->is_incomplete |= sf_error (file) != SF_ERR_NO_ERROR;
    }
  while (length > 0);

  return TRUE;
}

/* Tells whether the header promised more than there was. */
static gboolean
ends_early (const Audio *self, SNDFILE *file, const SF_INFO *info)
{
  int container = info->format & SF_FORMAT_TYPEMASK;
  char log[2048] = "";

  /* Of WAV and Ogg, libsndfile may give the length that is there, and note the lack in its log. */
  sf_command (file, SFC_GET_LOG_INFO, log, sizeof log);
  if (g_regex_match_simple ("^(data : \\d+ \\(should be|Ogg ?: Last page lacks)", log,
                            G_REGEX_MULTILINE | G_REGEX_RAW, 0))
    return TRUE;

  /* The length of an MP3 file may be only an estimate. */
  return (container == SF_FORMAT_FLAC || container == SF_FORMAT_OGG) && info->seekable &&
         (sf_count_t) self->n_samples < info->frames;
}

static Audio *
refuse (const char *path, GIOErrorEnum code, const char *reason, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, (int) code, _ ("Cannot read audio from “%s”: %s"), name, reason);
  return NULL;
}

static Audio *
read_open_file (const char *path, int fd, GError **error)
{
  g_autoptr (Audio) self = g_new0 (Audio, 1);
  g_autoptr (SNDFILE) file = NULL;
  SF_INFO info = { 0 };
  struct stat status;

  if (fstat (fd, &status) != 0)
    return refuse (path, g_io_error_from_errno (errno), g_strerror (errno), error);
  if (S_ISDIR (status.st_mode))
    return refuse (path, G_IO_ERROR_IS_DIRECTORY, _ ("It is a folder"), error);
  if (S_ISREG (status.st_mode) && status.st_size == 0)
    return refuse (path, G_IO_ERROR_INVALID_DATA, _ ("The file is empty"), error);

  /* It gets a descriptor of its own, since it closes that when it fails, even if told not to. */
  file = sf_open_fd (dup (fd), SFM_READ, &info, SF_TRUE);
  if (file == NULL)
    return refuse (path, G_IO_ERROR_INVALID_DATA,
                   sf_error (NULL) == SF_ERR_UNRECOGNISED_FORMAT
                       ? _ ("It is not in a known audio format, such as WAV, FLAC, Ogg or MP3")
                       : sf_strerror (NULL),
                   error);

  if (!read_samples (self, file, info.channels))
    return refuse (path, G_IO_ERROR_NO_SPACE, _ ("The recording does not fit in memory"), error);
  if (self->n_samples == 0)
    return refuse (path, G_IO_ERROR_INVALID_DATA, _ ("The file holds no samples"), error);

  self->rate = info.samplerate;
  self->is_incomplete |= ends_early (self, file, &info);

  return g_steal_pointer (&self);
}

Audio *
audio_read (const char *path, GError **error)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  Audio *self;

  if (fd < 0)
    return refuse (path, g_io_error_from_errno (errno), g_strerror (errno), error);

  self = read_open_file (path, fd, error);
  close (fd);

  return self;
}
