/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Each vector is scanned in log₂ LANES steps, and joins the running sum of its group of 16. Groups
 * join a compensated total, so a term meets fewer than 32 roundings of ε/2 at any length. */

#include "common.h"

#define SCAN_GROUP ((size_t) 16 * LANES)

/* Moving a lane out of its 16 bytes is slow, unless its neighbours go along. */
#define SCAN_BLOCK BY_PRECISION (4, 2)

/* In a step, the upper half of each run of 2·@half lanes gets the last number of the lower half. */
#define LANE_BELOW(i, half, parts) ((i & (half)) != 0 ? i - i % (half) - (parts) + i % (parts) : i)
#define LANE_LAST(i, parts) (i - i % SCAN_BLOCK + SCAN_BLOCK - (parts) + i % (parts))
#define UPPER_HALVES(v, half) keep ((LANE_NUMBERS & (half)) != 0, v)
#define SCAN_STEP(v, half, parts) \
  ((v) + UPPER_HALVES (SHUFFLE (v, v, LANE_BELOW, half, parts), half))

/* The same between blocks, where each lane of @totals has the total of its run. */
#define JOIN_STEP(v, totals, half)                             \
  do                                                           \
    {                                                          \
      Vector other = SHUFFLE (totals, totals, LANE_XOR, half); \
                                                               \
      (v) += UPPER_HALVES (other, half);                       \
      (totals) += other;                                       \
    }                                                          \
  while (0)

/* Returns the sums up to each lane of @v, which follows the @group so far, and adds it to that. */
INLINE Vector
scan_next (Vector v, Vector *group, const Total *before, size_t parts)
{
  Vector totals;

  v = parts == 2 ? v : SCAN_STEP (v, 1, 1);
#if SCAN_BLOCK > 2
  v = parts == 2 ? SCAN_STEP (v, 2, 2) : SCAN_STEP (v, 2, 1);
#endif
  totals = parts == 2 ? SHUFFLE (v, v, LANE_LAST, 2) : SHUFFLE (v, v, LANE_LAST, 1);
#if SIMD_WIDTH > 16
  JOIN_STEP (v, totals, SCAN_BLOCK);
#endif
#if SIMD_WIDTH > 32
  JOIN_STEP (v, totals, 2 * SCAN_BLOCK);
#endif

  v = (v + *group) + before->sum;
  *group += totals;
  return v;
}

/* Where the output is aligned decides how terms are grouped if it streams, and so the last bits. */
INLINE void
cumsum (const SimdSpan *span, size_t n, size_t parts)
{
  const Real *x = span->x;
  const Real *ahead = span->y;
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

  for (; i + SCAN_GROUP <= n; i += SCAN_GROUP)
    {
      if (ahead == NULL && !stream)
        for (size_t j = i; j < i + SCAN_GROUP; j += LANES)
          store (out + j, scan_next (load (x + j), &group, &total, parts));
      else
        for (size_t j = i; j < i + SCAN_GROUP; j += LANES)
          {
            /* One fetch with each store keeps memory busier than a burst of them does. */
            if (ahead != NULL)
              __builtin_prefetch (ahead + j);
            store_either (out + j, scan_next (load (x + j), &group, &total, parts), stream);
          }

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
