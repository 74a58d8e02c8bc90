/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Moves lines between arrays and lanes. Rows are transposed in registers, and columns that lie side
 * by side are in lanes already. */

#include "stages.h"

/* How far ahead a row is fetched, in Reals, and a column, in points. A column's points may
 * all fall in one set of the first cache, which holds eight lines. */
#define ROW_AHEAD (256 / sizeof (Real))
#define COLUMN_AHEAD 6
#define LINE_REALS (64 / sizeof (Real))

/* A line for each lane. Lanes from number `count` on repeat an earlier one. */
typedef struct
{
  Real *starts[LANES];
  size_t count;
} Group;

/* What is done to the numbers of a frame as they are loaded. */
typedef struct
{
  Vector means;
  const Real *window;
} Taper;

INLINE void
load_square (const Group *group,
             size_t i,
             size_t count,
             const guint32 *places,
             const Taper *taper,
             Vector *work)
{
  Vector v[LANES];

#pragma GCC unroll 16
  for (size_t k = 0; k < LANES; k++)
    {
      v[k] = load_first (group->starts[k] + i, count);
      if (taper == NULL)
        __builtin_prefetch (group->starts[k] + i + ROW_AHEAD);
    }

  transpose_square (v, 1);

#pragma GCC unroll 16
  for (size_t k = 0; k < LANES; k++)
    if (k < count)
      work[places[i + k]] = taper != NULL ? (v[k] - taper->means) * taper->window[i + k] : v[k];
}

INLINE void
load_rows (const Group *group, size_t n, const guint32 *places, const Taper *taper, Vector *work)
{
  size_t i = 0;

  for (; i + LANES <= n; i += LANES)
    load_square (group, i, LANES, places, taper, work);
  if (i < n)
    load_square (group, i, n % LANES, places, taper, work);
}

INLINE void
store_square (const Vector *work, Real scale, size_t i, size_t count, const Group *group)
{
  Vector v[LANES];

#pragma GCC unroll 16
  for (size_t k = 0; k < LANES; k++)
    v[k] = k < count ? work[i + k] * scale : splat (0);

  transpose_square (v, 1);

#pragma GCC unroll 16
  for (size_t k = 0; k < LANES; k++)
    if (k < group->count)
      {
        __builtin_prefetch (group->starts[k] + i + ROW_AHEAD, 1);
        store_some (group->starts[k] + i, v[k], count);
      }
}

static void
store_rows (const Vector *work, Real scale, size_t n, const Group *group)
{
  size_t i = 0;

  for (; i + LANES <= n; i += LANES)
    store_square (work, scale, i, LANES, group);
  if (i < n)
    store_square (work, scale, i, n % LANES, group);
}

INLINE bool
are_side_by_side (const Lines *lines, const Group *group)
{
  return group->starts[group->count - 1] == group->starts[0] + (group->count - 1) * lines->parts;
}

INLINE void
prefetch_columns (const Real *x, size_t parts)
{
#pragma GCC unroll 2
  for (size_t i = 0; i < parts * LANES; i += LINE_REALS)
    __builtin_prefetch (x + i);
  __builtin_prefetch (x + parts * LANES - 1);
}

INLINE void
load_columns (Lines lines, const Real *x, size_t count, const guint32 *places, Vector *work)
{
  for (size_t j = 0; j < lines.length; j++, x += lines.point_step)
    {
      prefetch_columns (x + COLUMN_AHEAD * lines.point_step, lines.parts);
      if (lines.parts == 2)
        *(Parts *) &work[places[2 * j]] = load_parts (x, count);
      else
        work[places[j]] = load_first (x, count);
    }
}

INLINE void
store_columns (const Vector *work, Real scale, Lines lines, Real *out, size_t count)
{
  for (size_t j = 0; j < lines.length; j++, out += lines.point_step)
    {
      prefetch_columns (out + COLUMN_AHEAD * lines.point_step, lines.parts);
      if (lines.parts == 2)
        store_parts (out, (Parts){ work[2 * j] * scale, work[2 * j + 1] * scale }, count);
      else
        store_some (out, work[j] * scale, count);
    }
}

static void
pad_with_zeros (const LanePlan *plan, size_t n_loaded, Vector *work)
{
  for (size_t i = n_loaded; i < plan->n_places; i++)
    work[plan->places[i]] = splat (0);
}

/* @lines are no longer than the plan takes. */
static void
load_lines (const LanePlan *plan, const Lines *lines, const Group *group, Vector *work)
{
  size_t parts = lines->parts;

  if (lines->point_step == parts)
    load_rows (group, lines->length * parts, plan->places, NULL, work);
  else if (are_side_by_side (lines, group) && group->count == LANES)
    load_columns (*lines, group->starts[0], LANES, plan->places, work);
  else if (are_side_by_side (lines, group))
    load_columns (*lines, group->starts[0], group->count, plan->places, work);
  else
    for (size_t j = 0; j < lines->length; j++)
      for (size_t part = 0; part < parts; part++)
        for (size_t k = 0; k < LANES; k++)
          work[plan->places[j * parts + part]][k] = group->starts[k][j * lines->point_step + part];

  pad_with_zeros (plan, lines->length * parts, work);
}

static void
store_lines (const Vector *work, Real scale, const Lines *lines, const Group *group)
{
  size_t parts = lines->parts;

  if (lines->point_step == parts)
    store_rows (work, scale, lines->length * parts, group);
  else if (are_side_by_side (lines, group) && group->count == LANES)
    store_columns (work, scale, *lines, group->starts[0], LANES);
  else if (are_side_by_side (lines, group))
    store_columns (work, scale, *lines, group->starts[0], group->count);
  else
    for (size_t j = 0; j < lines->length; j++)
      for (size_t part = 0; part < parts; part++)
        for (size_t k = 0; k < group->count; k++)
          group->starts[k][j * lines->point_step + part] = work[j * parts + part][k] * scale;
}
