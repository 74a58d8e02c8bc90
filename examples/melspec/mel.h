/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The log-mel spectrogram of a recording, computed by whichever engine is active. */

#pragma once

#include "audio.h"
#include "picture.h"

#include <coheriq/coheriq-kernels.h>

G_BEGIN_DECLS

typedef struct
{
  /* The length of a frame, and the distance between the starts of frames, in samples. */
  int window;
  int hop;
  int bands;
} MelOptions;

#define MEL_OPTIONS_INIT                     \
  {                                          \
    .window = 2048, .hop = 512, .bands = 128 \
  }

typedef struct
{
  MelOptions options;
  int rate;

  /* In decibels, a row for each frame and a column for each band. None is below `floor`. */
  const float *levels;
  gsize n_frames;
  double floor;

  /* How long the kernels took. */
  double seconds;

  /*< private >*/
  CoheriqKernelsArray *array;
  CoheriqKernelsMapping mapping;
} Mel;

gboolean mel_options_check (const MelOptions *options, GError **error);

Mel *mel_compute (const Audio *audio, const MelOptions *options, GError **error);

Picture mel_get_picture (const Mel *self);

void mel_free (Mel *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Mel, mel_free)

G_END_DECLS
