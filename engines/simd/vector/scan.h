/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Each vector is scanned in log₂ LANES steps, and joins the running sum of its group of 16. Groups
 * join a compensated total, so a term meets fewer than 32 roundings of ε/2 at any length. */

#include "common.h"

#define SCAN_GROUP ((size_t) 16 * LANES)

/* In a step, the upper half of each run of 2·@half lanes gets the last number of the lower half. */
#define LANE_BELOW(i, half, parts) ((i & (half)) != 0 ? i - i % (half) - (parts) + i % (parts) : i)
#define LANE_LAST(i, parts) (LANES - (parts) + i % (parts))
#define SCAN_STEP(v, half, parts) \
  ((v) + keep ((LANE_NUMBERS & (half)) != 0, SHUFFLE (v, v, LANE_BELOW, half, parts)))

INLINE Vector
scan_lanes (Vector v, size_t parts)
{
  v = parts == 2 ? v : SCAN_STEP (v, 1, 1);
#if LANES > 2
  v = parts == 2 ? SCAN_STEP (v, 2, 2) : SCAN_STEP (v, 2, 1);
#endif
#if LANES > 4
  v = parts == 2 ? SCAN_STEP (v, 4, 2) : SCAN_STEP (v, 4, 1);
#endif
#if LANES > 8
  v = parts == 2 ? SCAN_STEP (v, 8, 2) : SCAN_STEP (v, 8, 1);
#endif

  return v;
}

/* Returns the sums up to each lane of @v, which follows the @group so far, and adds it to that. */
INLINE Vector
scan_next (Vector v, Vector *group, const Total *before, size_t parts)
{
  Vector sums = scan_lanes (v, parts);
  Vector result = (sums + *group) + before->sum;

  *group += parts == 2 ? SHUFFLE (sums, sums, LANE_LAST, 2) : SHUFFLE (sums, sums, LANE_LAST, 1);
  return result;
}

/* Where the output is aligned decides how terms are grouped if it streams, and so the last bits. */
INLINE void
cumsum (const SimdSpan *span, size_t n, size_t parts)
{
  const Real *x = span->x;
  Real *out = span->out;
  size_t head = count_unaligned (out);
  bool stream = span->stream && head % parts == 0 && n >= LANES;
  Total total = { splat_complex ((Real) span->a, (Real) (parts == 2 ? span->b : span->a)) };
  Vector group = splat (0);
  size_t i = 0;

  if (stream && head > 0)
    {
      store_first (out, scan_next (load_first (x, head), &group, &total, parts), head);
      i = head;
    }

  while (i + SCAN_GROUP <= n)
    {
      size_t end = i + SCAN_GROUP;

      if (stream)
        for (; i < end; i += LANES)
          store_streaming (out + i, scan_next (load (x + i), &group, &total, parts));
      else
        for (; i < end; i += LANES)
          store (out + i, scan_next (load (x + i), &group, &total, parts));

      total_add (&total, group);
      group = splat (0);
    }

  for (; i + LANES <= n; i += LANES)
    store (out + i, scan_next (load (x + i), &group, &total, parts));
  if (i < n)
    store_first (out + i, scan_next (load_first (x + i, n - i), &group, &total, parts), n - i);

  if (stream)
    finish_streaming ();
}

static void
cumsum_real (const SimdSpan *span, size_t n)
{
  cumsum (span, n, 1);
}

static void
cumsum_complex (const SimdSpan *span, size_t n)
{
  cumsum (span, 2 * n, 2);
}
