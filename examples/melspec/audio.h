/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A recording, read from a file of any format that libsndfile knows. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  /* The mean of the channels, with full scale at ±1. There is at least one, and all are finite. */
  float *samples;
  gsize n_samples;
  int rate;

  /* How many of the file's samples were no usable number, and were read as silence. */
  gsize n_invalid;

  /* Whether the file is cut short or damaged, so that the samples are only what could be read. */
  gboolean is_incomplete;
} Audio;

Audio *audio_read (const char *path, GError **error);

void audio_free (Audio *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Audio, audio_free)

G_END_DECLS
