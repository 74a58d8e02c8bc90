/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each decoder reads an input from its start, and returns whether it knows the format. One that
 * does not has given the mixer nothing.
 *
 * libsndfile knows all these formats, but loses audio in some. It stops at its estimate of an MP3
 * file's length and after an Ogg file's first stream, and refuses some depths of FLAC. So those go
 * to the libraries that it is built on. */

#pragma once

#include "input.h"
#include "mixer.h"

gboolean decode_ogg (Input *input, Mixer *mixer);

gboolean decode_flac (Input *input, gboolean is_in_ogg, Mixer *mixer);

/* MPEG audio has no signature. Unless it @is_expected, its first frames must follow one another. */
gboolean decode_mpeg (Input *input, gboolean is_expected, Mixer *mixer);

gboolean decode_with_sndfile (Input *input, Mixer *mixer);
