#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One pass of a Stockham FFT. A workgroup holds a tile of up to 4096 points in registers, and
 * transforms it in radix-4 stages, with an exchange through shared memory after each but the last.
 *
 * Rows that fit in a tile take one pass, several rows a tile. Longer or interleaved lines take a
 * pass for every eight bits of their length: a tile is then 16 or more neighbouring columns of up to 256 points,
 * so that global memory is touched in runs of 128 bytes. Each pass moves each byte once, and each
 * stage adds about 3ε to the error.
 *
 * A thread holds the points THREAD + i·THREADS. During the stages, the low bits of that number tell
 * the tile's transforms apart, and every exchange is a rotation of its bits. */

#define FIXED_THREADS
#include "common.glsl"

layout (constant_id = 0) const uint LOG_POINTS = 2;
layout (constant_id = 1) const bool IS_LONG = false; /* a tile is columns, not whole rows */
/* The form of x. A branch at run time would make each point's load wait for the one before. */
layout (constant_id = 2) const uint FORM = 0;
#define IS_REAL (FORM != FORM_COMPLEX)

const uint POINTS = 1 << LOG_POINTS;
const uint LOG_TILE = 8 + LOG_POINTS;

/* This pass has transforms of 2^log_radix points, and earlier ones have done log_done bits. */
#define OWN_WORDS uint n_rows; uint log_n; uint log_radix; uint log_done

#include "spectrum.glsl"

INPUT (1, real2, x);
INPUT (1, real, samples);
INPUT (2, real2, window);

shared real2 tile[THREADS * POINTS];
real2 v[POINTS];

uint
low_bits (uint value, uint n)
{
  return value & ((1u << n) - 1);
}

/* Spreads every power-of-two stride over the banks of shared memory. */
uint
swizzle (uint i)
{
  return i ^ (((i >> 4) ^ (i >> 8)) & 15);
}

uint
destination (uint i, uint kept, uint by)
{
  uint high = i >> kept;
  uint n = LOG_TILE - kept;

  return swizzle (low_bits (high << by | high >> (n - by), n) << kept | low_bits (i, kept));
}

/* Moves each point to its number with all but the `kept` low bits rotated left. Both that and the
 * swizzle are linear over exclusive or, so most addresses cost one instruction. */
void
exchange (uint kept, uint by)
{
  uint own = destination (THREAD, kept, by);
  uint steps[LOG_POINTS];

  [[unroll]] for (uint bit = 0; bit < LOG_POINTS; bit++)
    steps[bit] = destination (THREADS << bit, kept, by);

  barrier ();
  [[unroll]] for (uint i = 0; i < POINTS; i++)
    {
      uint place = own;

      [[unroll]] for (uint bit = 0; bit < LOG_POINTS; bit++)
        place ^= (i >> bit & 1) != 0 ? steps[bit] : 0;
      tile[place] = v[i];
    }
  barrier ();

  [[unroll]] for (uint i = 0; i < POINTS; i++)
    v[i] = tile[(swizzle (THREAD) ^ i) + i * THREADS];
}

real2
load (uint row, uint line, uint i)
{
  if (!IS_REAL)
    return x[START (1, 2) + ((row << log_n) + i) * (IS_LONG ? batch : 1) + line] * real2 (1, input_sign);

  uint at = START (1, 1) + row * hop + 2 * i;
  real2 pair = real2 (samples[at], samples[width > 1 ? at + 1 : at]);

  if (FORM == FORM_FRAME)
    pair *= window[i];

  return real2 (pair.x, width > 1 ? pair.y : 0);
}

/* Multiplies point r of the column by the root to the power r·k: seven roots for 16 points. */
void
twiddle_column (uint k, uint log_columns)
{
  uint log_span = log_done + log_radix;
  real2 near[4];

  [[unroll]] for (uint i = 0; i < 4; i++)
    near[i] = root_of_unity (k * ((THREAD + i * THREADS) >> log_columns), log_span);

  [[unroll]] for (uint i = 0; i < POINTS; i += 4)
    {
      real2 far = root_of_unity (k * ((i * THREADS) >> log_columns), log_span);

      [[unroll]] for (uint j = 0; j < 4; j++)
        v[i + j] = complex_multiply (v[i + j], i > 0 ? complex_multiply (near[j], far) : near[j]);
    }
}

void
radix_2_stage ()
{
  [[unroll]] for (uint i = 0; i < POINTS / 2; i++)
    {
      real2 other = v[i + POINTS / 2];

      v[i + POINTS / 2] = v[i] - other;
      v[i] += other;
    }
}

void
radix_4_stage (uint kept, uint log_columns)
{
  const uint QUARTER = POINTS / 4;
  real2 w1 = real2 (1, 0), w2 = w1, w3 = w1;

  [[unroll]] for (uint i = 0; i < QUARTER; i++)
    {
      /* Until the stage spans more than a workgroup, a thread's butterflies share their roots. */
      if (i == 0 ? kept > log_columns : kept > 8)
        {
          w1 = root_of_unity (low_bits (THREAD + i * THREADS, kept) >> log_columns,
                              kept - log_columns + 2);
          w2 = complex_multiply (w1, w1);
          w3 = complex_multiply (w1, w2);
        }

      real2 a = v[i];
      real2 b = complex_multiply (v[i + QUARTER], w1);
      real2 c = complex_multiply (v[i + 2 * QUARTER], w2);
      real2 d = complex_multiply (v[i + 3 * QUARTER], w3);
      real2 turned = real2 (b.y - d.y, d.x - b.x);

      v[i] = (a + c) + (b + d);
      v[i + QUARTER] = (a - c) + turned;
      v[i + 2 * QUARTER] = (a + c) - (b + d);
      v[i + 3 * QUARTER] = (a - c) - turned;
    }
}

void
transform_tile (uint log_columns)
{
  for (uint kept = log_columns; kept < LOG_TILE;)
    {
      uint by = 2 - (LOG_TILE - kept) % 2;

      if (by == 1)
        radix_2_stage ();
      else
        radix_4_stage (kept, log_columns);

      if (kept + by < LOG_TILE)
        exchange (kept, by);
      kept += by;
    }
}

void
do_rows (uint log_rows)
{
  uint top = GROUP << log_rows;

  [[unroll]] for (uint i = 0; i < POINTS; i++)
    {
      uint point = THREAD + i * THREADS;

      v[i] = load (min (top + (point >> log_n), n_rows - 1), 0, low_bits (point, log_n));
    }

  if (log_rows > 0)
    exchange (0, log_rows);
  transform_tile (log_rows);
  if (log_rows > 0 || IS_REAL)
    exchange (0, log_n);

  if (IS_REAL)
    {
      [[dont_unroll]] for (uint point = THREAD; point < THREADS * POINTS; point += THREADS)
        {
          uint k = low_bits (point, log_n);

          if (top + (point >> log_n) < n_rows)
            store_unpacked (top + (point >> log_n), k, tile[swizzle (point)],
                            tile[swizzle (point - k + low_bits (-k, log_n))],
                            root_of_unity (k, log_n + 1));
        }
      return;
    }

  [[unroll]] for (uint i = 0; i < POINTS; i++)
    if (top + ((THREAD + i * THREADS) >> log_n) < n_rows)
      result[START (0, 2) + (top << log_n) + THREAD + i * THREADS] = v[i] * SCALE;
}

void
do_columns (uint log_columns)
{
  uint n_columns = n_rows * batch << (log_n - log_radix);
  uint wanted = GROUP << log_columns | low_bits (THREAD, log_columns);
  uint number = min (wanted, n_columns - 1) / batch, line = wanted % batch;
  uint row = number >> (log_n - log_radix);
  uint column = low_bits (number, log_n - log_radix);
  uint k = low_bits (column, log_done);
  uint start = (row << log_n) + ((column - k) << log_radix) + k;
  uint first = (start + (THREAD >> log_columns << log_done)) * batch + line;
  uint step = (THREADS >> log_columns << log_done) * batch;

  [[unroll]] for (uint i = 0; i < POINTS; i++)
    v[i] = load (row, line, column + ((THREAD + i * THREADS) >> log_columns << (log_n - log_radix)));

  if (!IS_REAL && log_done > 0)
    twiddle_column (k, log_columns);
  transform_tile (log_columns);

  /* The first pass over contiguous lines writes each column as a run, and so the tile as one. */
  if (log_done == 0 && batch == 1)
    {
      exchange (0, log_radix);
      first = (GROUP << LOG_TILE) + THREAD;
      step = THREADS;
    }

  if (wanted >= n_columns)
    return;

  [[unroll]] for (uint i = 0; i < POINTS; i++)
    result[START (0, 2) + first + i * step] = v[i] * SCALE;
}

void
main ()
{
  if (IS_LONG)
    do_columns (LOG_TILE - log_radix);
  else
    do_rows (LOG_TILE - log_radix);
}
