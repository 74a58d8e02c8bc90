/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* MP3 and the other layers of MPEG audio, through libmpg123. */

#include "decoders.h"

#include <mpg123.h>

/* So many frames in a row do not come about by chance, if they start within a frame's length of the
 * file's start, or after a tag. */
#define CONVINCING_FRAMES 6
#define MAX_FRAME_SIZE 4096

G_DEFINE_AUTOPTR_CLEANUP_FUNC (mpg123_handle, mpg123_delete)

typedef struct
{
  Input *input;
  Mixer *mixer;
} Reader;

static ssize_t
on_read (void *data, void *buffer, size_t length)
{
  Reader *reader = data;

  return mixer_goes_on (reader->mixer) ? (ssize_t) input_read (reader->input, buffer, length) : 0;
}

/* Without the file's size, libmpg123 gives a length only if the file states one. */
static off_t
on_seek (void *data, off_t offset, int whence)
{
  return -1;
}

/* It fails where a frame does not follow the one before, rather than searching for the next. */
static mpg123_handle *
open_decoder (Reader *reader)
{
  g_autoptr (mpg123_handle) handle = mpg123_new (NULL, NULL);

  reader->input->position = 0;
  if (handle == NULL)
    return NULL;

  mpg123_param (handle, MPG123_ADD_FLAGS,
                MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_SEEKBUFFER |
                    MPG123_NO_RESYNC | MPG123_SKIP_ID3V2,
                0);
  mpg123_replace_reader_handle (handle, on_read, on_seek, NULL);

  return mpg123_open_handle (handle, reader) == MPG123_OK ? g_steal_pointer (&handle) : NULL;
}

static gboolean
starts_with_frames (Reader *reader)
{
  g_autoptr (mpg123_handle) handle = open_decoder (reader);

  for (int i = 0; i < CONVINCING_FRAMES; i++)
    {
      int status = handle != NULL ? mpg123_framebyframe_next (handle) : MPG123_ERR;

      if (status != MPG123_OK && status != MPG123_NEW_FORMAT)
        return FALSE;
      if (i == 0 && mpg123_framepos (handle) > MAX_FRAME_SIZE &&
          !input_has_at (reader->input, 0, "ID3"))
        return FALSE;
    }

  return TRUE;
}

static void
allow_search (mpg123_handle *handle, gboolean is_allowed)
{
  mpg123_param (handle, is_allowed ? MPG123_REMOVE_FLAGS : MPG123_ADD_FLAGS, MPG123_NO_RESYNC, 0);
  mpg123_param (handle, MPG123_RESYNC_LIMIT, -1, 0);
}

gboolean
decode_mpeg (Input *input, gboolean is_expected, Mixer *mixer)
{
  Reader reader = { input, mixer };
  g_autoptr (mpg123_handle) handle = NULL;
  gboolean is_searching = FALSE;
  gint64 n_promised;
  gint64 n_decoded = 0;
  gint64 end = 0;
  long rate;
  int n_channels;

  if ((!is_expected && !starts_with_frames (&reader)) ||
      (handle = open_decoder (&reader)) == NULL ||
      mpg123_getformat (handle, &rate, &n_channels, NULL) != MPG123_OK)
    return FALSE;

  n_promised = mpg123_length (handle);

  while (mixer_goes_on (mixer))
    {
      struct mpg123_frameinfo info;
      unsigned char *samples = NULL;
      size_t size = 0;
      int status = mpg123_decode_frame (handle, NULL, &samples, &size);
      gsize n_frames = size / sizeof (float) / (gsize) n_channels;

      if (status == MPG123_NEW_FORMAT)
        mpg123_getformat (handle, &rate, &n_channels, NULL);
      else if (status == MPG123_OK)
        {
          /* What is no frame is damage only if a frame follows, since tags may end a file. */
          if (is_searching)
            {
              mixer_note_damage (mixer);
              allow_search (handle, is_searching = FALSE);
            }

          if (mpg123_info (handle, &info) == MPG123_OK)
            end = mpg123_framepos (handle) + info.framesize;
          n_decoded += (gint64) n_frames;
          mixer_append (mixer, (gpointer) samples, n_frames, n_channels, (int) rate);
        }
      else if (status == MPG123_ERR && !is_searching)
        allow_search (handle, is_searching = TRUE);
      else
        break;
    }

  /* The first byte of every frame is all ones, and that of no tag. */
  if (n_decoded < n_promised || input_has_at (input, end, "\xff"))
    mixer_note_cut (mixer);

  return TRUE;
}
