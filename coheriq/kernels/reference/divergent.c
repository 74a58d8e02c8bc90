/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "philox.h"
#include "reference.h"

#define SQUARED_RADIUS (G_GUINT64_CONSTANT (1) << 32)

/* Four points share each block of random words. This counts the hits among those numbered from
 * @begin to before @end in their @group, and stops when all of them are outside. */
static guint
count_group (guint64 group, guint begin, guint end, guint dims, guint64 seed)
{
  guint64 squared[4] = { 0 };
  guint inside = end - begin;

  for (guint k = 0; k < dims && inside > 0; k++)
    {
      PhiloxBlock counter = { { (guint32) group, (guint32) (group >> 32), k, 0 } };
      PhiloxBlock block = philox (counter, (guint32) seed, (guint32) (seed >> 32));

      inside = 0;
      for (guint i = begin; i < end; i++)
        {
          gint64 coordinate = 2 * (gint64) (block.words[i] >> 16) - 65535;

          squared[i] += (guint64) (coordinate * coordinate);
          inside += squared[i] < SQUARED_RADIUS;
        }
    }

  return inside;
}

gboolean
coheriq_kernels_reference_ball_hits (CoheriqKernelsDomain *self,
                                     guint64 first,
                                     guint64 n,
                                     guint dims,
                                     guint64 seed,
                                     guint64 *hits,
                                     GError **error)
{
  guint64 end = first + n;

  *hits = 0;
  for (guint64 start = first - first % 4; start < end; start += 4)
    *hits += count_group (start / 4, (guint) (MAX (first, start) - start),
                          (guint) MIN (end - start, 4), dims, seed);

  return TRUE;
}
