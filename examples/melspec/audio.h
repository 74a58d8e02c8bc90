/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A recording, read from a file or a pipe. */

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

  /* Whether the samples are only part of the file, and if so, sentences that say why. */
  gboolean is_incomplete;
  char *loss;
} Audio;

Audio *audio_read (const char *path, GError **error);

static inline void
audio_free (Audio *self)
{
  g_free (self->samples);
  g_free (self->loss);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Audio, audio_free)

G_END_DECLS
