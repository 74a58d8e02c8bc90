/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* FLAC, through libFLAC. */

#include "decoders.h"

#include <FLAC/stream_decoder.h>
#include <math.h>

/* Mixed at a time. */
#define BLOCK_FRAMES 512

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FLAC__StreamDecoder, FLAC__stream_decoder_delete)

typedef struct
{
  Input *input;
  Mixer *mixer;
  gboolean has_header;
  /* The header's length, which is 0 if it is unknown. */
  guint64 n_promised;
  guint64 n_decoded;
  /* Since the latest frame. It is damage only if a frame follows, since tags may end a file. */
  gboolean has_error;
  gboolean has_new_frame;
} Stream;

static FLAC__StreamDecoderReadStatus
on_read (const FLAC__StreamDecoder *decoder, FLAC__byte *buffer, size_t *length, void *data)
{
  Stream *self = data;

  /* libFLAC would search the whole of another format's file for a header. */
  if ((self->has_error && !self->has_header) || !mixer_goes_on (self->mixer))
    return FLAC__STREAM_DECODER_READ_STATUS_ABORT;

  *length = input_read (self->input, buffer, *length);
  return *length > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                     : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderTellStatus
on_tell (const FLAC__StreamDecoder *decoder, FLAC__uint64 *position, void *data)
{
  *position = (FLAC__uint64) ((Stream *) data)->input->position;

  return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static void
on_metadata (const FLAC__StreamDecoder *decoder, const FLAC__StreamMetadata *metadata, void *data)
{
  Stream *self = data;

  /* After an error, it is only a header that lies somewhere inside another format. */
  if (metadata->type == FLAC__METADATA_TYPE_STREAMINFO && !self->has_error)
    {
      self->has_header = TRUE;
      self->n_promised = metadata->data.stream_info.total_samples;
    }
}

static void
on_error (const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status, void *data)
{
  ((Stream *) data)->has_error = TRUE;
}

static FLAC__StreamDecoderWriteStatus
on_frame (const FLAC__StreamDecoder *decoder,
          const FLAC__Frame *frame,
          const FLAC__int32 *const channels[],
          void *data)
{
  const FLAC__FrameHeader *header = &frame->header;
  float scale = ldexpf (1, 1 - (int) header->bits_per_sample);
  float block[BLOCK_FRAMES * FLAC__MAX_CHANNELS];
  Stream *self = data;

  if (self->has_error)
    mixer_note_damage (self->mixer);
  self->has_error = FALSE;
  self->has_new_frame = TRUE;
  self->n_decoded += header->blocksize;

  for (guint begin = 0; begin < header->blocksize; begin += BLOCK_FRAMES)
    {
      guint n_frames = MIN (header->blocksize - begin, BLOCK_FRAMES);

      for (guint i = 0; i < n_frames; i++)
        for (guint channel = 0; channel < header->channels; channel++)
          block[i * header->channels + channel] = scale * (float) channels[channel][begin + i];

      if (!mixer_append (self->mixer, block, n_frames, (int) header->channels,
                         (int) header->sample_rate))
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }

  return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

/* Decodes the stream that starts at @position, and moves that to the end of its last frame. */
static gboolean
decode_stream (Input *input, gboolean is_in_ogg, gint64 *position, Mixer *mixer)
{
  g_autoptr (FLAC__StreamDecoder) decoder = FLAC__stream_decoder_new ();
  Stream self = { input, mixer };
  FLAC__uint64 end;

  input->position = *position;
  if (decoder == NULL ||
      (is_in_ogg ? FLAC__stream_decoder_init_ogg_stream : FLAC__stream_decoder_init_stream) (
          decoder, on_read, NULL, on_tell, NULL, NULL, on_frame, on_metadata, on_error, &self) !=
          FLAC__STREAM_DECODER_INIT_STATUS_OK)
    return FALSE;

  FLAC__stream_decoder_process_until_end_of_metadata (decoder);
  if (!self.has_header)
    return FALSE;

  while (FLAC__stream_decoder_get_state (decoder) < FLAC__STREAM_DECODER_END_OF_STREAM &&
         FLAC__stream_decoder_process_single (decoder))
    {
      if (self.has_new_frame && FLAC__stream_decoder_get_decode_position (decoder, &end))
        *position = (gint64) end;
      self.has_new_frame = FALSE;

      if (self.n_decoded > 0 && self.n_decoded == self.n_promised &&
          (input_has_at (input, *position, "fLaC") || input_has_at (input, *position, "ID3")))
        return TRUE;
    }

  /* The first byte of every frame is all ones, and that of no tag. */
  if (self.n_decoded < self.n_promised || (!is_in_ogg && input_has_at (input, *position, "\xff")))
    mixer_note_cut (mixer);

  return TRUE;
}

gboolean
decode_flac (Input *input, gboolean is_in_ogg, Mixer *mixer)
{
  gint64 position = 0;
  gint64 start = 0;

  if (!decode_stream (input, is_in_ogg, &position, mixer))
    return FALSE;

  /* Files that were joined end to end. */
  while (position > start && mixer_goes_on (mixer))
    {
      start = position;
      decode_stream (input, FALSE, &position, mixer);
    }

  return TRUE;
}
