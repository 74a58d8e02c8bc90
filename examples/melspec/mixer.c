/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "mixer.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* No recording is this loud, and the power of a louder one could overflow single precision. */
#define MAX_SAMPLE 1e15f

static double
get_seconds (const Mixer *self)
{
  return (double) self->audio->n_samples / MAX (self->audio->rate, 1);
}

/* A header's length may be wrong or absent, so the samples' memory grows as they arrive. */
static gboolean
make_room (Mixer *self, gsize n_more)
{
  gsize capacity = self->capacity + self->capacity / 2 + n_more;
  float *grown;

  if (n_more <= self->capacity - self->audio->n_samples)
    return TRUE;

  grown = g_try_renew (float, self->audio->samples, capacity);
  if (grown == NULL)
    return FALSE;

  self->audio->samples = grown;
  self->capacity = capacity;
  return TRUE;
}

static void
mix (Audio *audio, const float *frames, gsize n_frames, int n_channels)
{
  float *samples = audio->samples + audio->n_samples;
  float share = 1 / (float) n_channels;
  gsize n_invalid = 0;

  for (gsize i = 0; i < n_frames; i++)
    {
      float sum = 0;

      for (int channel = 0; channel < n_channels; channel++, frames++)
        if (fabsf (*frames) <= MAX_SAMPLE)
          sum += *frames;
        else
          n_invalid++;

      samples[i] = sum * share;
    }

  audio->n_samples += n_frames;
  audio->n_invalid += n_invalid;
}

/* A frame has one sample for each channel. Returns mixer_goes_on (). */
gboolean
mixer_append (Mixer *self, const float *frames, gsize n_frames, int n_channels, int rate)
{
  Audio *audio = self->audio;

  if (n_frames == 0 || rate <= 0 || self->is_stopped)
    return mixer_goes_on (self);

  if (audio->n_samples > 0 && rate != audio->rate)
    {
      mixer_note_loss (
          self, _ ("Its sample rate changes from %d Hz to %d Hz at %.2f s, where reading stopped."),
          audio->rate, rate, get_seconds (self));
      self->is_stopped = TRUE;
    }
  else if (!make_room (self, n_frames))
    self->is_stopped = self->is_out_of_memory = TRUE;
  else
    {
      audio->rate = rate;
      mix (audio, frames, n_frames, n_channels);
      self->is_stopped = self->is_trial;
    }

  return mixer_goes_on (self);
}

gboolean
mixer_goes_on (Mixer *self)
{
  self->is_stopped |= g_cancellable_is_cancelled (self->cancellable);

  return !self->is_stopped;
}

/* Each cause is given once. A decoder that is told to stop has lost nothing more. */
void
mixer_note_loss (Mixer *self, const char *format, ...)
{
  Audio *audio = self->audio;
  g_autofree char *before = NULL;
  g_autofree char *cause = NULL;
  va_list arguments;

  if (self->is_stopped)
    return;

  va_start (arguments, format);
  cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  audio->is_incomplete = TRUE;
  if (audio->loss == NULL)
    audio->loss = g_steal_pointer (&cause);
  else if (strstr (audio->loss, cause) == NULL)
    {
      before = audio->loss;
      audio->loss = g_strjoin (" ", before, cause, NULL);
    }
}

void
mixer_note_cut (Mixer *self)
{
  if (!self->has_noted_cut)
    mixer_note_loss (self, _ ("It is cut short or damaged: a stream breaks off at %.2f s."),
                     get_seconds (self));
  self->has_noted_cut = TRUE;
}

void
mixer_note_damage (Mixer *self)
{
  mixer_note_loss (self, _ ("It is damaged: some of its data cannot be decoded."));
}

void
mixer_clear (Mixer *self)
{
  g_clear_pointer (&self->refusal, g_free);
}
