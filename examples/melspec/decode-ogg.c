/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An Ogg file holds streams, one after another or side by side, in pages that have a checksum and a
 * number. libogg finds the pages, and each stream's are decoded as a file of their own. */

#include "decoders.h"

#include <glib/gi18n-lib.h>
#include <ogg/ogg.h>

#define BLOCK_SIZE 65536
/* Side by side. Later ones are left out. */
#define MAX_STREAMS 64

typedef struct
{
  Input pages;
  int serial;
  long next_page;
  gboolean has_audio;
  gboolean has_gap;
  gboolean has_ended;
} Stream;

/* Streams that run side by side. Their first pages all come before their other ones. */
typedef struct
{
  Stream streams[MAX_STREAMS];
  gsize n_streams;
  gboolean has_begun;
  /* Whether some bytes were no page. */
  gboolean has_skipped;
} Group;

static gboolean
decode_stream (Stream *stream, Mixer *mixer)
{
  return decode_flac (&stream->pages, TRUE, mixer) || decode_with_sndfile (&stream->pages, mixer);
}

static gboolean
is_audio (Stream *stream)
{
  g_autoptr (Audio) audio = g_new0 (Audio, 1);
  g_auto (Mixer) trial = { audio, .is_trial = TRUE };

  return decode_stream (stream, &trial);
}

/* Decodes the group's first stream of audio, and empties the group. */
static void
finish_group (Group *group, Mixer *mixer)
{
  gboolean is_decoded = FALSE;

  for (Stream *stream = group->streams; stream < group->streams + group->n_streams; stream++)
    {
      if (is_decoded && is_audio (stream))
        mixer_note_loss (mixer, _ ("It has several tracks, of which the first was read."));
      else if (!is_decoded && mixer_goes_on (mixer) && decode_stream (stream, mixer))
        {
          is_decoded = TRUE;
          if (stream->has_gap)
            mixer_note_damage (mixer);
          if (!stream->has_ended)
            mixer_note_cut (mixer);
        }

      input_clear (&stream->pages);
    }

  if (group->n_streams > 0 && !is_decoded)
    mixer_note_loss (mixer, _ ("One of its streams is damaged, or is not Vorbis, Opus or FLAC."));

  group->n_streams = 0;
  group->has_begun = FALSE;
}

static Stream *
find_stream (Group *group, const ogg_page *page, Mixer *mixer)
{
  if (ogg_page_bos (page) && group->has_begun)
    finish_group (group, mixer);

  group->has_begun = !ogg_page_bos (page);
  if (!group->has_begun && group->n_streams < MAX_STREAMS)
    group->streams[group->n_streams++] = (Stream){ .serial = ogg_page_serialno (page) };

  for (gsize i = group->n_streams; i > 0; i--)
    if (group->streams[i - 1].serial == ogg_page_serialno (page))
      return &group->streams[i - 1];

  return NULL;
}

static void
add_page (Group *group, const ogg_page *page, Mixer *mixer)
{
  Stream *stream = find_stream (group, page, mixer);

  /* The first page of its stream was lost. */
  if (stream == NULL || stream->has_ended)
    {
      mixer_note_damage (mixer);
      return;
    }

  /* A recording of a broadcast goes from the headers straight to the page where it tuned in. */
  stream->has_gap |=
      ogg_page_pageno (page) != stream->next_page && (stream->has_audio || group->has_skipped);
  stream->next_page = ogg_page_pageno (page) + 1;
  stream->has_audio |= ogg_page_granulepos (page) > 0;
  stream->has_ended = ogg_page_eos (page) != 0;

  if (!input_append (&stream->pages, page->header, (gsize) page->header_len) ||
      !input_append (&stream->pages, page->body, (gsize) page->body_len))
    mixer->is_stopped = mixer->is_out_of_memory = TRUE;
}

gboolean
decode_ogg (Input *input, Mixer *mixer)
{
  Group group = { 0 };
  ogg_sync_state sync;
  ogg_page page;

  if (!input_has_at (input, 0, "OggS"))
    return FALSE;

  input->position = 0;
  ogg_sync_init (&sync);

  while (mixer_goes_on (mixer))
    {
      long n_bytes = ogg_sync_pageseek (&sync, &page);
      char *buffer;

      if (n_bytes > 0)
        add_page (&group, &page, mixer);
      else if (n_bytes < 0)
        group.has_skipped = TRUE;
      else if ((buffer = ogg_sync_buffer (&sync, BLOCK_SIZE)) == NULL)
        mixer->is_stopped = mixer->is_out_of_memory = TRUE;
      else if ((n_bytes = (long) input_read (input, buffer, BLOCK_SIZE)) > 0)
        ogg_sync_wrote (&sync, n_bytes);
      else
        break;
    }

  finish_group (&group, mixer);
  ogg_sync_clear (&sync);
  return TRUE;
}
