#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The last step of a transform of packed rows that are longer than a tile. A thread makes bins k
 * and n − k from the same two terms, so each byte moves once. It adds about 2ε to the error. */

#include "common.glsl"

#define OWN_WORDS uint n_rows

#include "spectrum.glsl"

INPUT (1, real2, x);

void
main ()
{
  uint n = width / 2;
  uint row = (GROUP * THREADS + THREAD) / (n / 2 + 1);
  uint k = (GROUP * THREADS + THREAD) % (n / 2 + 1);
  uint other = k > 0 ? n - k : 0;

  if (row >= n_rows)
    return;

  real2 a = x[row * n + k];
  real2 b = x[row * n + other];
  real2 root = root_of_any (k, width);

  store_unpacked (row, k, a, b, root);
  if (other != k)
    store_unpacked (row, other, b, a, real2 (-root.x, root.y));
}
