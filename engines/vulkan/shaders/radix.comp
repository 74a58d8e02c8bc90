#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One pass of a Stockham FFT whose length has the factors 2, 3, 5 and 7. A workgroup takes as many
 * columns of `radix` points as fit in a tile, and transforms them in a stage for each factor, from
 * one buffer of shared memory into the other.
 *
 * Rows that fit in a tile take one pass, in which each is a column. Longer rows take a pass for
 * about every seven bits of their length. Each pass moves each byte once, and each stage adds about
 * 3ε to the error. The lengths are arguments, so one pipeline serves them all. */

#include "common.glsl"

layout (constant_id = 0) const uint LOG_TILE = 9;
layout (constant_id = 1) const uint FORM = 0; /* of x */

const uint TILE = 1 << LOG_TILE;
const uint MAX_FACTOR = 7;

/* n_columns is that of all lines together, and n the points of one line. This pass has transforms
 * of `radix` points, and `done` is the product of those of earlier passes. */
#define OWN_WORDS uint n_columns; uint n; uint radix; uint done; uint gives_half

#include "spectrum.glsl"
#include "rows.glsl"

/* Columns are an odd number of points apart, so that neighbouring ones meet different banks. */
#define PITCH (radix | 1)

shared real2 tiles[2 * TILE];
real2 v[MAX_FACTOR];

/* exp (2πi·k / p) for p = 3, 5 and 7, and k from 1 to p/2. */
const real2 ROOTS[6] = {
  real2 (-0.5LF, 0.86602540378443864676LF),
  real2 (0.30901699437494742410LF, 0.95105651629515357212LF),
  real2 (-0.80901699437494742410LF, 0.58778525229247312917LF),
  real2 (0.62348980185873353053LF, 0.78183148246802980871LF),
  real2 (-0.22252093395631440429LF, 0.97492791218182360702LF),
  real2 (-0.90096886790241912624LF, 0.43388373911755812048LF),
};

/* Points j and p − j meet conjugate roots, so their sum and difference halve the work. */
void
transform_odd (const uint p)
{
  const uint before = p == 3 ? 0 : p == 5 ? 1 : 3;
  real2 sums[MAX_FACTOR / 2], differences[MAX_FACTOR / 2];
  real2 first = v[0];

  [[unroll]] for (uint j = 1; j <= p / 2; j++)
    {
      sums[j - 1] = v[j] + v[p - j];
      differences[j - 1] = v[j] - v[p - j];
      v[0] += sums[j - 1];
    }

  [[unroll]] for (uint k = 1; k <= p / 2; k++)
    {
      real2 even = first, odd = real2 (0);

      [[unroll]] for (uint j = 1; j <= p / 2; j++)
        {
          uint power = j * k % p;
          real2 root = ROOTS[before + min (power, p - power) - 1];

          even += sums[j - 1] * root.x;
          odd += differences[j - 1] * (power <= p / 2 ? root.y : -root.y);
        }

      v[k] = even + real2 (odd.y, -odd.x);
      v[p - k] = even - real2 (odd.y, -odd.x);
    }
}

void
transform_even (const uint p)
{
  real2 sum = v[0] + v[p / 2], difference = v[0] - v[p / 2];

  if (p == 2)
    {
      v[0] = sum;
      v[1] = difference;
      return;
    }

  real2 other_sum = v[1] + v[3];
  real2 turned = real2 (v[1].y - v[3].y, v[3].x - v[1].x);

  v[0] = sum + other_sum;
  v[1] = difference + turned;
  v[2] = sum - other_sum;
  v[3] = difference - turned;
}

/* Joins p transforms of `span` points into one. It is inlined for each p, so v is in registers. */
void
run_stage (const uint p, uint span, uint n_own, uint from)
{
  uint stride = radix / p;

  [[dont_unroll]] for (uint butterfly = THREAD; butterfly < n_own * stride; butterfly += THREADS)
    {
      uint start = butterfly / stride * PITCH;
      uint j = butterfly % stride;
      uint k = j % span;
      real2 roots[MAX_FACTOR];

      roots[1] = root_of_any (k, span * p);
      [[unroll]] for (uint i = 2; i < p; i++)
        roots[i] = complex_multiply (roots[i / 2], roots[i - i / 2]);

      v[0] = tiles[from + start + j];
      [[unroll]] for (uint i = 1; i < p; i++)
        v[i] = complex_multiply (tiles[from + start + j + i * stride], roots[i]);

      if (p % 2 == 0)
        transform_even (p);
      else
        transform_odd (p);

      [[unroll]] for (uint i = 0; i < p; i++)
        tiles[(from ^ TILE) + start + (j - k) * p + k + i * span] = v[i];
    }
}

/* Returns where the buffer with the result starts. */
uint
transform_tile (uint n_own)
{
  uint from = 0;

  for (uint span = 1; span < radix; from ^= TILE)
    {
      uint rest = radix / span;
      uint p = rest % 4 == 0 ? 4 : rest % 2 == 0 ? 2 : rest % 3 == 0 ? 3 : rest % 5 == 0 ? 5 : 7;

      if (p == 4)
        run_stage (4, span, n_own, from);
      else if (p == 2)
        run_stage (2, span, n_own, from);
      else if (p == 3)
        run_stage (3, span, n_own, from);
      else if (p == 5)
        run_stage (5, span, n_own, from);
      else
        run_stage (7, span, n_own, from);

      span *= p;
      barrier ();
    }

  return from;
}

/* The column and the point that a thread moves. Neighbouring threads touch neighbouring memory. */
uvec2
locate (uint i, uint n_own, bool is_column_a_run)
{
  return is_column_a_run ? uvec2 (i / radix, i % radix) : uvec2 (i % n_own, i / n_own);
}

/* A column's row, its first point, and its line. */
uvec3
place_of (uint column, uint per_row)
{
  uint number = batch > 1 ? column / batch : column;
  uint row = per_row > 1 ? number / per_row : number;

  return uvec3 (row, number - row * per_row, column - number * batch);
}

void
main ()
{
  uint first = GROUP * (TILE / PITCH);
  uint n_own = min (n_columns - first, TILE / PITCH);
  uint per_row = n / radix;

  [[dont_unroll]] for (uint i = THREAD; i < n_own * radix; i += THREADS)
    {
      uvec2 own = locate (i, n_own, per_row == 1 && batch == 1);
      uvec3 place = place_of (first + own.x, per_row);
      uint j = place.y;
      real2 value = load_point (place.x, place.z, j + own.y * per_row, n, width > n);

      if (FORM == FORM_COMPLEX && done > 1)
        value = complex_multiply (value, root_of_any (j % done * own.y, done * radix));
      tiles[own.x * PITCH + own.y] = value;
    }
  barrier ();

  uint from = transform_tile (n_own);

  [[dont_unroll]] for (uint i = THREAD; i < n_own * radix; i += THREADS)
    {
      uvec2 own = locate (i, n_own, done == 1 && batch == 1);
      uvec3 place = place_of (first + own.x, per_row);
      uint row = place.x, j = place.y;
      uint k = (j - j % done) * radix + j % done + own.y * done;
      uint start = from + own.x * PITCH;
      real2 term = tiles[start + own.y];

      if (gives_half == 0)
        result[START (0, 2) + (row * n + k) * batch + place.z] = term * SCALE;
      else if (width > n)
        store_unpacked (row, k, term, tiles[start + (k > 0 ? n - k : 0)], root_of_any (k, width));
      else if (k <= n / 2)
        store_bin (row * (n / 2 + 1) + k, term);
    }
}
