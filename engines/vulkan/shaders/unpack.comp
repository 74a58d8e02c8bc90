#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The last step of a real transform whose rows are longer than a tile of fft.comp. A thread makes
 * bins k and −k from the same two terms, so each byte moves once. It adds about 2ε to the error. */

#include "common.glsl"

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint log_n;
  uint is_spectrogram;
};

#include "spectrum.glsl"

INPUT (1, real2, x);

void
main ()
{
  uint n = 1u << log_n;
  uint row = (GROUP * THREADS + THREAD) >> (log_n - 1);
  uint k = (GROUP * THREADS + THREAD) & (n / 2 - 1);

  /* Terms 0 and n/2 are their own mirrors, and share a thread. */
  uint other = k > 0 ? n - k : n / 2;
  real2 a = x[(row << log_n) + k];
  real2 b = x[(row << log_n) + other];

  store_unpacked (row, k, a, k > 0 ? b : a, log_n, 2 * n, is_spectrogram != 0);
  store_unpacked (row, other, b, k > 0 ? a : b, log_n, 2 * n, is_spectrogram != 0);
}
