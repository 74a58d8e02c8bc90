/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Mixes what the decoders give into the one channel of an Audio, and notes what was lost. */

#pragma once

#include "audio.h"

#include <gio/gio.h>
#include <samplerate.h>

typedef struct
{
  Audio *audio;
  gsize capacity;
  GCancellable *cancellable;

  /* The rate of the latest stream, and its converter if that is not the first stream's rate. */
  int stream_rate;
  SRC_STATE *converter;

  /* Set to stop at the first samples, when it only matters whether there are any. */
  gboolean is_trial;

  /* Once this is set, decoders return. */
  gboolean is_stopped;
  gboolean is_out_of_memory;
  gboolean has_noted_cut;

  /* Why a decoder that knows the format cannot read the file. */
  char *refusal;
} Mixer;

gboolean mixer_append (Mixer *self, const float *frames, gsize n_frames, int n_channels, int rate);

void mixer_end_stream (Mixer *self);

gboolean mixer_goes_on (Mixer *self);

void mixer_note_loss (Mixer *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

void mixer_note_cut (Mixer *self);

void mixer_note_damage (Mixer *self);

void mixer_clear (Mixer *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Mixer, mixer_clear)
