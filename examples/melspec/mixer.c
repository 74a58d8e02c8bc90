/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "mixer.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* No recording is this loud, and the power of a louder one could overflow single precision. */
#define MAX_SAMPLE 1e15f

/* The samples that are converted to another rate at a time. */
#define BLOCK_LENGTH 1024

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
    {
      self->is_stopped = self->is_out_of_memory = TRUE;
      return FALSE;
    }

  self->audio->samples = grown;
  self->capacity = capacity;
  return TRUE;
}

static void
mix (Audio *audio, const float *frames, gsize n_frames, int n_channels, float *samples)
{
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

  audio->n_invalid += n_invalid;
}

/* Appends @samples at the recording's rate. The converter holds some back until @is_last. */
static void
convert (Mixer *self, const float *samples, gsize n_samples, gboolean is_last)
{
  Audio *audio = self->audio;
  SRC_DATA data = { .data_in = samples,
                    .input_frames = (long) n_samples,
                    .output_frames = BLOCK_LENGTH,
                    .end_of_input = is_last,
                    .src_ratio = (double) audio->rate / self->stream_rate };

  while (make_room (self, BLOCK_LENGTH))
    {
      data.data_out = audio->samples + audio->n_samples;
      if (src_process (self->converter, &data) != 0)
        {
          mixer_note_damage (self);
          return;
        }

      audio->n_samples += (gsize) data.output_frames_gen;
      data.data_in += data.input_frames_used;
      data.input_frames -= data.input_frames_used;
      if (data.input_frames == 0 && data.output_frames_gen < BLOCK_LENGTH)
        return;
    }
}

/* Appends what the converter still holds. */
void
mixer_end_stream (Mixer *self)
{
  if (self->converter != NULL && !self->is_stopped)
    convert (self, &(float){ 0 }, 0, TRUE);
  g_clear_pointer (&self->converter, src_delete);
}

/* The recording keeps the rate of its first stream. */
static void
begin_stream (Mixer *self, int rate)
{
  Audio *audio = self->audio;

  mixer_end_stream (self);
  self->stream_rate = rate;
  if (audio->n_samples == 0)
    audio->rate = rate;
  if (rate == audio->rate)
    return;

  if (!src_is_valid_ratio ((double) audio->rate / rate))
    {
      mixer_note_loss (
          self, _ ("Its sample rate changes from %d Hz to %d Hz at %.2f s, where reading stopped."),
          audio->rate, rate, get_seconds (self));
      self->is_stopped = TRUE;
    }
  else if ((self->converter = src_new (SRC_SINC_MEDIUM_QUALITY, 1, NULL)) == NULL)
    self->is_stopped = self->is_out_of_memory = TRUE;
  else if (rate > audio->rate)
    mixer_note_loss (
        self,
        _ ("Its sample rate rises from %d Hz to %d Hz, and what is above %d Hz is left "
           "out."),
        audio->rate, rate, audio->rate / 2);
}

/* A frame has one sample for each channel. Returns mixer_goes_on (). */
gboolean
mixer_append (Mixer *self, const float *frames, gsize n_frames, int n_channels, int rate)
{
  Audio *audio = self->audio;

  if (n_frames == 0 || rate <= 0 || self->is_stopped)
    return mixer_goes_on (self);

  if (rate != self->stream_rate)
    begin_stream (self, rate);

  if (self->converter != NULL)
    for (gsize begin = 0; begin < n_frames && !self->is_stopped; begin += BLOCK_LENGTH)
      {
        gsize length = MIN (n_frames - begin, BLOCK_LENGTH);
        float block[BLOCK_LENGTH];

        mix (audio, frames + begin * (gsize) n_channels, length, n_channels, block);
        convert (self, block, length, FALSE);
      }
  else if (!self->is_stopped && make_room (self, n_frames))
    {
      mix (audio, frames, n_frames, n_channels, audio->samples + audio->n_samples);
      audio->n_samples += n_frames;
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
  g_clear_pointer (&self->converter, src_delete);
  g_clear_pointer (&self->refusal, g_free);
}
