/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "cancel.h"
#include "philox.h"
#include "reference.h"

#define SQUARED_RADIUS (G_GUINT64_CONSTANT (1) << 32)

/* Four points share each block of random words. This counts the hits among those numbered from
 * @begin to before @end in their @group, and stops when all of them are outside. */
GENERIC guint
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

GENERIC guint64
count_hits (guint64 first, guint64 end, guint dims, guint64 seed, Cancel *cancel)
{
  guint64 hits = 0;

  FOR_EACH (group, first / 4, (end + 3) / 4, cancel)
    hits += count_group (group, (guint) (MAX (first, 4 * group) - 4 * group),
                         (guint) MIN (end - 4 * group, 4), dims, seed);

  return hits;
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
  Cancel cancel = cancel_begin (n);

  *hits = cancel.cancellable != NULL ? count_hits (first, first + n, dims, seed, &cancel)
                                     : count_hits (first, first + n, dims, seed, NULL);
  return cancel_end (&cancel, error);
}
