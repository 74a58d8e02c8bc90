/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Frames are windowed, transformed, squared and summed into bands in scratch space that stays in
 * the cache. Memory sees the signal read once and the output written once. */

#include "kinds.h"
#include "moves.h"

/* A mean adds this many groups in the lanes' own precision, and those sums in double. */
#define GROUPS_PER_TOTAL 16

/* Returns the samples of a frame. Those of one that has padding are put together in @spare. */
static const Real *
find_frame (const ShortTime *call, size_t signal, size_t frame, Real *spare)
{
  const Real *x = (const Real *) call->x + signal * call->length;
  size_t start = frame * call->hop;
  size_t first = MAX (start, call->pad);
  size_t end = MIN (start + call->width, call->pad + call->length);

  if (first == start && end == start + call->width)
    return x + (start - call->pad);

  memset (spare, 0, call->width * sizeof (Real));
  if (first < end)
    memcpy (spare + (first - start), x + (first - call->pad), (end - first) * sizeof (Real));
  return spare;
}

static Real
find_mean (const Real *x, size_t n)
{
  Total total = { 0 };

  for (size_t i = 0; i < n;)
    {
      Vector sums[4] = { 0 };

      for (size_t j = 0; j < 4 && i + (size_t) 4 * LANES <= n; j++)
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++, i += LANES)
          sums[k] += load (x + i);
      if (i + (size_t) 4 * LANES > n)
        for (; i < n; i += LANES)
          sums[0] += load_first (x + i, least (n - i, LANES));

      total_add (&total, (sums[0] + sums[1]) + (sums[2] + sums[3]));
    }

  return (Real) (add_lanes (total.sum, 1).re / (double) n);
}

static void
load_frames (const Frames *self, size_t first, size_t count, Vector *work, Real *spare)
{
  const ShortTime *call = self->call;
  size_t signal = first / call->n_frames;
  size_t frame = first % call->n_frames;
  Taper taper = { .window = call->window };
  Group group = { .count = count };

  for (size_t k = 0; k < LANES; k++)
    {
      group.starts[k] = k < count
                            ? (Real *) find_frame (call, signal, frame, spare + k * call->width)
                            : *group.starts;
      if (call->detrend && k < count)
        taper.means[k] = find_mean (group.starts[k], call->width);

      if (++frame == call->n_frames)
        {
          frame = 0;
          signal++;
        }
    }

  load_rows (&group, call->width, self->plan->places, &taper, work);
  pad_with_zeros (self->plan, call->width, work);
}

/* Memory is idle meanwhile, so this also fetches the @n_coming samples at @coming. */
static void
apply_bank_in_lanes (
    const Bank *bank, const Vector *powers, Vector *bands, const Real *coming, size_t n_coming)
{
  const Real *weights = bank->weights;
  size_t share = n_coming / MAX (bank->n_bands, 1) + 1;
  size_t fetched = 0;

  for (size_t j = 0; j < bank->n_bands; weights += bank->runs[j++].length)
    {
      const Vector *run = powers + bank->runs[j].begin;
      size_t length = bank->runs[j].length;
      Vector even = length % 2 == 1 ? run[length - 1] * weights[length - 1] : splat (0);
      Vector odd = { 0 };

      for (; fetched < least ((j + 1) * share, n_coming); fetched += LINE_REALS)
        __builtin_prefetch (coming + fetched, 0, 2);

      for (size_t i = 0; i + 1 < length; i += 2)
        {
          even += run[i] * weights[i];
          odd += run[i + 1] * weights[i + 1];
        }

      bands[j] = even + odd;
    }
}

static void
store_frames (const Vector *rows, Real scale, Real *out, size_t length, size_t count)
{
  Group group = { .count = count };

  for (size_t k = 0; k < count; k++)
    group.starts[k] = out + k * length;

  store_rows (rows, scale, length, &group);
}

static void
run_frames_in_lanes (const Frames *self, gsize begin, gsize end, double *totals, gpointer scratch)
{
  const ShortTime *call = self->call;
  size_t n_columns = call->n_columns;
  Vector *work = scratch;
  Vector *powers = work + 4 * self->plan->buffer_length;
  Vector *bands = powers + call->n / 2 + 1;
  Vector *sums = bands + n_columns;
  const Vector *rows = call->bank != NULL ? bands : powers;

  for (size_t first = begin, i = 0; first < end; first += LANES, i = (i + 1) % GROUPS_PER_TOTAL)
    {
      size_t count = least (end - first, LANES);

      load_frames (self, first, count, work, (Real *) (sums + n_columns));

      if (call->spectrum == COHERIQ_KERNELS_SPECTRUM_TERMS)
        {
          store_frames (work, run_transform (self->plan, scratch),
                        (Real *) call->out + 2 * first * n_columns, 2 * n_columns, count);
          continue;
        }

      run_to_powers (self->plan, scratch, powers);
      if (call->bank != NULL)
        {
          size_t read = (first % call->n_frames + count - 1) * call->hop + call->width;

          read = CLAMP (read, call->pad, call->pad + call->length) - call->pad;
          apply_bank_in_lanes (self->bank, powers, bands,
                               (const Real *) call->x + first / call->n_frames * call->length +
                                   read,
                               least (LANES * least (call->hop, call->width), call->length - read));
        }

      if (totals == NULL)
        {
          store_frames (rows, 1, (Real *) call->out + first * n_columns, n_columns, count);
          continue;
        }

      for (size_t j = 0; j < n_columns; j++)
        sums[j] = keep (first_lanes (count), rows[j]) + (i > 0 ? sums[j] : splat (0));
      if (i + 1 == GROUPS_PER_TOTAL || first + count == end)
        for (size_t j = 0; j < n_columns; j++)
          totals[j] += add_lanes (sums[j], 1).re;
    }
}

static void
apply_bank_singly (const Bank *bank, const Real *powers, Real *bands)
{
  const Real *weights = bank->weights;

  if (bank->runs == NULL)
    {
      /* Even and odd bins have sums of their own, so that neither waits for the other. */
      for (size_t j = 0; j < bank->n_bands; j += LANES)
        {
          size_t count = least (bank->n_bands - j, LANES);
          Vector sums[2] = { 0 };

#pragma GCC unroll 2
          for (size_t bin = 0; bin < bank->n_bins; bin++)
            {
              Vector sum = sums[0] +
                           load_first (bank->matrix + bin * bank->n_bands + j, count) * powers[bin];

              sums[0] = sums[1];
              sums[1] = sum;
            }

          store_some (bands + j, sums[0] + sums[1], count);
        }
      return;
    }

  for (size_t j = 0; j < bank->n_bands; weights += bank->runs[j++].length)
    {
      const Run run = bank->runs[j];
      Vector sum = { 0 };

      for (size_t i = 0; i < run.length; i += LANES)
        sum += load_first (powers + run.begin + i, least (run.length - i, LANES)) *
               load_first (weights + i, least (run.length - i, LANES));

      bands[j] = (Real) add_lanes (sum, 1).re;
    }
}

static void
run_frames_singly (const Frames *self, gsize begin, gsize end, double *totals, gpointer scratch)
{
  const ShortTime *call = self->call;
  const Real *window = call->window;
  size_t n_bins = call->n / 2 + 1;
  Real *frame = scratch;
  Real *terms = frame + whole_lines (call->n + 2);

  for (size_t number = begin; number < end; number++)
    {
      const Real *x = find_frame (call, number / call->n_frames, number % call->n_frames, terms);
      Real mean = call->detrend ? find_mean (x, call->width) : 0;
      Real *row = totals != NULL ? terms + whole_lines (call->n + 2)
                                 : (Real *) call->out + number * call->n_columns;
      Real *powers = call->bank != NULL ? frame : row;

      FILL (frame, 0, call->width, 1, false,
            (load_first (x + i, count) - mean) * load_first (window + i, count));
      memset (frame + call->width, 0, (call->n - call->width) * sizeof (Real));
      FFTW (execute_dft_r2c) (self->handle, frame, (FFTW (complex) *) terms);

      if (call->spectrum == COHERIQ_KERNELS_SPECTRUM_TERMS)
        {
          memcpy ((Real *) call->out + 2 * number * n_bins, terms, 2 * n_bins * sizeof (Real));
          continue;
        }

      FILL (powers, 0, n_bins, 1, false, square (load_parts (terms + 2 * i, count)));
      if (call->bank != NULL)
        apply_bank_singly (self->bank, powers, row);

      for (size_t j = 0; totals != NULL && j < call->n_columns; j++)
        totals[j] += row[j];
    }
}
