#version 450
/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes out the frames of signals: padded, less their means, and windowed. A thread takes four
 * samples, a workgroup's width apart. The signal stays in cache where frames overlap.
 *
 * A mean is found first, by 2^log_lanes threads. It is two numbers, of which the second is the mean
 * of what the first leaves, so a large offset costs the frame no accuracy. */

#include "common.glsl"

const uint FIND_MEANS = 0, WRITE_FRAMES = 1;
layout (constant_id = 0) const uint STEP = FIND_MEANS;

const uint STEPS = 4;

layout (push_constant) uniform Arguments
{
  ARGUMENTS_HEADER;
  uint n_rows; /* the frames of all signals */
  uint n_frames;
  uint length; /* of a signal */
  uint hop;
  uint width;     /* of the window */
  uint n_before;  /* the zeros from the first frame's start to the first sample */
  uint n_present; /* the samples that follow those */
  uint n;         /* of a frame, with the zeros after the window */
  uint log_lanes;
  uint detrends;
};

OUTPUT (real, frames);
OUTPUT (real2, found_means);
INPUT (1, real, x);
INPUT (2, real, window);
INPUT (3, real2, means);

shared real sums[THREADS];

real
load (uint row, uint i)
{
  uint position = row % n_frames * hop + i - n_before;

  return position < n_present ? x[START (1, 1) + row / n_frames * length + position] : real (0);
}

/* Every thread calls it, and gets the mean of its row less @offset. */
real
find_mean (uint row, real offset)
{
  uint lanes = 1u << log_lanes, lane = THREAD & (lanes - 1);
  real sum = 0;

  for (uint i = lane; i < width; i += lanes)
    {
      precise real rest = load (row, i) - offset;

      sum += rest;
    }

  barrier ();
  sums[THREAD] = sum;
  for (uint reach = lanes / 2; reach > 0; reach /= 2)
    {
      barrier ();
      if (lane < reach)
        sums[THREAD] = sum += sums[THREAD + reach];
    }
  barrier ();

  return sums[THREAD - lane] / real (width);
}

void
find_means ()
{
  uint row = GROUP * (THREADS >> log_lanes) + (THREAD >> log_lanes);
  real rough = find_mean (min (row, n_rows - 1), 0);
  real rest = find_mean (min (row, n_rows - 1), rough);

  if (row < n_rows && (THREAD & ((1u << log_lanes) - 1)) == 0)
    found_means[row] = real2 (rough, rest);
}

void
write_frames ()
{
  [[unroll]] for (uint s = 0; s < STEPS; s++)
    {
      uint at = (GROUP * STEPS + s) * THREADS + THREAD;
      uint row = min (at / n, n_rows - 1), i = min (at % n, width - 1);
      real2 mean = detrends != 0 ? means[row] : real2 (0);
      precise real value = (load (row, i) - mean.x - mean.y) * window[i];

      if (at < n_rows * n)
        frames[at] = at % n < width ? value : real (0);
    }
}

void
main ()
{
  if (STEP == FIND_MEANS)
    find_means ();
  else
    write_frames ();
}
