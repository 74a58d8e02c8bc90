/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* WAV, AIFF and the other formats of libsndfile, and single streams of Vorbis and Opus. */

#include "decoders.h"

#include <glib/gi18n-lib.h>
#include <sndfile.h>

#define BLOCK_FRAMES 4096

/* The most that libsndfile keeps of its log. */
#define LOG_SIZE 2048

/* More than this after the audio is no padding. */
#define MAX_PADDING 4096

/* More than any recording has. */
#define AMPLE_SIZE ((sf_count_t) 1 << 40)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SNDFILE, sf_close)

static sf_count_t
on_get_size (void *input)
{
  return ((Input *) input)->size;
}

static sf_count_t
on_get_ample_size (void *input)
{
  return AMPLE_SIZE;
}

static sf_count_t
on_seek (sf_count_t offset, int whence, void *data)
{
  Input *input = data;
  gint64 origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? input->position : input->size;

  if (offset < -origin || offset > G_MAXINT64 - origin)
    return -1;

  return input->position = origin + offset;
}

static sf_count_t
on_read (void *buffer, sf_count_t length, void *input)
{
  return (sf_count_t) input_read (input, buffer, (gsize) MAX (length, 0));
}

static sf_count_t
on_tell (void *input)
{
  return ((Input *) input)->position;
}

static SNDFILE *
open_input (Input *input, sf_vio_get_filelen get_size, SF_INFO *info)
{
  SF_VIRTUAL_IO callbacks = { get_size, on_seek, on_read, NULL, on_tell };

  input->position = 0;
  return sf_open_virtual (&callbacks, SFM_READ, info, input);
}

static void
read_frames (SNDFILE *file, const SF_INFO *info, Mixer *mixer)
{
  g_autofree float *block = g_new (float, (gsize) BLOCK_FRAMES *(gsize) info->channels);
  sf_count_t n_frames;

  do
    {
      n_frames = sf_readf_float (file, block, BLOCK_FRAMES);
      if (sf_error (file) != SF_ERR_NO_ERROR)
        mixer_note_damage (mixer);
    }
  while (n_frames > 0 &&
         mixer_append (mixer, block, (gsize) n_frames, info->channels, info->samplerate));
}

/* A program that writes to a pipe cannot go back to fill in a size, and puts one that is at or just
 * below the limit of a signed or an unsigned number. */
static gboolean
is_placeholder (gint64 size)
{
  return size < 0 || (size >= 0x7E000000 && size <= 0x80001000) ||
         (size >= 0xFFFF0000 && size <= 0x100001000) || size >= G_MAXINT64 / 2;
}

/* libsndfile gives the length that is there, and only its log has the one that was promised. The
 * size of the audio is the better witness, but tags may fill the log before that, and in some
 * formats only the size of the whole file is checked. */
static gboolean
is_cut_short (const char *log)
{
  g_autofree char *pattern =
      g_strdup_printf ("^ *(?:data|SSND|BODY|Data Size|Data length|riff|Riff size%s)[ :]+(-?\\d+) "
                       "\\(?should be (\\d+)",
                       strlen (log) >= LOG_SIZE - 2 ? "|RIFF|RIFX|FORM" : "");
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (regex, log, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *promised = g_match_info_fetch (match, 1);
      g_autofree char *found = g_match_info_fetch (match, 2);
      gint64 size = g_ascii_strtoll (promised, NULL, 10);

      /* A byte of padding may be missing. */
      if (!is_placeholder (size) && size - 1 > g_ascii_strtoll (found, NULL, 10))
        return TRUE;
    }

  return g_regex_match_simple ("[Ss]eems to be (a )?truncated", log, G_REGEX_RAW, 0);
}

/* Whether much follows the audio that is no chunk of tags either. AU has no chunks. */
static gboolean
has_unread_data (const Input *input, const SF_INFO *info, const char *log)
{
  return input->size - input->position > MAX_PADDING &&
         ((info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_AU ||
          g_regex_match_simple ("Unknown chunk marker|Have 0 marker|Chunk size \\d+ > file", log,
                                G_REGEX_RAW, 0));
}

/* libsndfile finds where a file begins behind an ID3 tag, but then seeks in our input as if there
 * were no tag. So the input is made to begin there. */
static gboolean
skip_tag (Input *input, SNDFILE *file)
{
  SF_EMBED_FILE_INFO place = { 0 };

  sf_command (file, SFC_GET_EMBED_FILE_INFO, &place, sizeof place);
  if (place.offset <= 0 || place.offset >= input->size)
    return FALSE;

  input->origin += place.offset;
  input->size -= place.offset;
  return TRUE;
}

/* A recorder that was stopped, or wrote to a pipe, may leave a length of 0. The samples are then
 * all that follows the header. */
static gboolean
read_without_length (Input *input, SNDFILE *file, SF_INFO info, Mixer *mixer)
{
  gboolean is_swapped = sf_command (file, SFC_RAW_DATA_NEEDS_ENDSWAP, NULL, 0);
  gboolean is_big = is_swapped == (G_BYTE_ORDER == G_LITTLE_ENDIAN);
  sf_count_t start = input->position;
  g_autoptr (SNDFILE) raw = NULL;

  info.format = SF_FORMAT_RAW | (info.format & SF_FORMAT_SUBMASK) |
                (is_big ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE);
  raw = open_input (input, on_get_size, &info);
  if (raw == NULL || sf_command (raw, SFC_SET_RAW_START_OFFSET, &start, sizeof start) != 0 ||
      sf_seek (raw, 0, SEEK_SET) != 0)
    return FALSE;

  read_frames (raw, &info, mixer);
  return TRUE;
}

/* libsndfile refuses a CAF file whose audio is longer than the file, unless it is told that the
 * file is long enough. */
static gboolean
read_cut_caf (Input *input, Mixer *mixer)
{
  SF_INFO info = { 0 };
  g_autoptr (SNDFILE) file = open_input (input, on_get_ample_size, &info);

  if (file == NULL)
    return FALSE;

  read_frames (file, &info, mixer);
  mixer_note_cut (mixer);
  return TRUE;
}

gboolean
decode_with_sndfile (Input *input, Mixer *mixer)
{
  SF_INFO info = { 0 };
  g_autoptr (SNDFILE) file = open_input (input, on_get_size, &info);
  char log[LOG_SIZE] = "";
  int encoding;

  if (file != NULL && skip_tag (input, file))
    {
      sf_close (file);
      info = (SF_INFO){ 0 };
      file = open_input (input, on_get_size, &info);
    }

  if (file == NULL)
    {
      if (sf_error (NULL) != SF_ERR_UNRECOGNISED_FORMAT && mixer->refusal == NULL)
        mixer->refusal = g_strdup (sf_strerror (NULL));
      return input_has_at (input, 0, "caff") && read_cut_caf (input, mixer);
    }

  encoding = info.format & SF_FORMAT_SUBMASK;
  if (encoding >= SF_FORMAT_MPEG_LAYER_I && encoding <= SF_FORMAT_MPEG_LAYER_III)
    return decode_mpeg (input, TRUE, mixer);

  sf_command (file, SFC_GET_LOG_INFO, log, sizeof log);
  if (info.frames == 0 && has_unread_data (input, &info, log) &&
      read_without_length (input, file, info, mixer))
    return TRUE;

  read_frames (file, &info, mixer);

  if (is_cut_short (log))
    mixer_note_cut (mixer);
  else if (has_unread_data (input, &info, log))
    mixer_note_loss (mixer, _ ("It goes on past the length that its header gives."));

  return TRUE;
}
