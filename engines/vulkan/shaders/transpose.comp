#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* transpose. A workgroup passes a tile of four elements a thread through shared memory, or two if
 * they have 16 bytes, so that it reads rows and writes rows. Each byte moves once, unchanged.
 *
 * x is m×middle×n, and the result n×middle×m, with the dimensions of the middle reversed too. */

#include "common.glsl"

layout (constant_id = 0) const bool IS_COMPLEX = false;

const uint PARTS = IS_COMPLEX ? 2 : 1;
const uint STEPS = PARTS * REAL_SIZE == 16 ? 2 : 4;
const uint TILE = STEPS * THREADS;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint m; /* of the block */
  uint n;
  uint whole_m;
  uint whole_n;
  uint middle;
  uint log_width; /* of a tile of x */
  uint n_middle;
  uint lengths[6];
};

OUTPUT (real, result);
OUTPUT (real2, result_complex);
INPUT (1, real, x);
INPUT (1, real2, x_complex);

shared real tile[PARTS * (TILE + TILE / 32)];

/* A gap after every 32 numbers spreads a column over the banks. */
uint
place_of (uint i, uint part)
{
  return i + i / 32 + part * (TILE + TILE / 32);
}

uint
reverse_digits (uint number)
{
  uint reversed = 0;

  for (uint i = n_middle; i-- > 0; number /= lengths[i])
    reversed = reversed * lengths[i] + number % lengths[i];

  return reversed;
}

void
main ()
{
  uint width = 1u << log_width, log_height = findMSB (TILE) - log_width, height = 1u << log_height;
  uint n_across = (n + width - 1) >> log_width, n_down = (m + height - 1) >> log_height;
  uint left = GROUP % n_across << log_width;
  uint top = GROUP / n_across % n_down << log_height;
  uint layer = GROUP / n_across / n_down;
  uint result_layer = reverse_digits (layer);

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    {
      uint i = THREAD + s * THREADS;
      uint row = min (top + (i >> log_width), m - 1), column = min (left + (i & (width - 1)), n - 1);
      uint at = START (1, PARTS) + (row * middle + layer) * whole_n + column;
      real2 value = IS_COMPLEX ? x_complex[at] : real2 (x[at]);

      [[unroll]] for (uint part = 0; part < PARTS; part++)
        tile[place_of (i, part)] = value[part];
    }

  barrier ();

  [[unroll]] for (uint s = 0; s < STEPS; s++)
    {
      uint row = (THREAD + s * THREADS) & (height - 1), column = (THREAD + s * THREADS) >> log_height;
      uint i = row << log_width | column;
      uint at = START (0, PARTS) + ((left + column) * middle + result_layer) * whole_m + top + row;

      if (top + row < m && left + column < n && IS_COMPLEX)
        result_complex[at] = real2 (tile[place_of (i, 0)], tile[place_of (i, PARTS - 1)]);
      else if (top + row < m && left + column < n)
        result[at] = tile[place_of (i, 0)];
    }
}
