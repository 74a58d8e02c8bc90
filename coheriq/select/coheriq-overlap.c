/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-overlap-private.h"

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Estimates how much sooner a command would end if its threads' busy time took no time. At each
 * moment the busiest thread counts, since the command waits for that one. */
double
coheriq_spans_get_elapsed (const GArray *spans)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (double));
  double elapsed = 0;

  for (guint i = 0; i < spans->len; i++)
    {
      g_array_append_val (times, g_array_index (spans, CoheriqSpan, i).start);
      g_array_append_val (times, g_array_index (spans, CoheriqSpan, i).end);
    }
  g_array_sort (times, compare_times);

  for (guint i = 1; i < times->len; i++)
    {
      double from = g_array_index (times, double, i - 1);
      double to = g_array_index (times, double, i);
      double busiest = 0;

      for (guint j = 0; j < spans->len && from < to; j++)
        {
          const CoheriqSpan *span = &g_array_index (spans, CoheriqSpan, j);

          if (span->start <= from && span->end >= to)
            busiest = MAX (busiest, span->busy / (span->end - span->start));
        }

      elapsed += (to - from) * busiest;
    }

  return elapsed;
}
