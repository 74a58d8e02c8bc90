/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which engine is best for one call. Every answer is worked out beforehand: for each class, each
 * place where the data may be, and each quarter of an octave of size. */

#include "config.h"

#include "coheriq-policy-private.h"
#include "coheriq-workload.h"
#include "coheriq/core/coheriq-activation.h"

#include <math.h>

#define N_BUCKETS (4 * 64)

/* The places: no data at all, the host, and then each device. */
#define NOWHERE 0
#define HOST 1

/* One target's times in a class, and for moving data. */
typedef struct
{
  const CoheriqMeasurement *who;
  GPtrArray *times;
  GPtrArray *transfers;
  guint place;
} Costs;

static void
costs_clear (gpointer data)
{
  g_ptr_array_unref (((Costs *) data)->times);
  g_ptr_array_unref (((Costs *) data)->transfers);
}

static inline guint
get_bucket (guint64 bytes)
{
  guint octave = 63 - (guint) __builtin_clzll (bytes | 4);

  return 4 * octave + (guint) ((bytes >> (octave - 2)) & 3);
}

static double
get_bucket_start (guint bucket)
{
  return ldexp (4 + bucket % 4, (int) (bucket / 4) - 2);
}

static int
compare_bytes (gconstpointer a, gconstpointer b)
{
  guint64 first = (*(CoheriqMeasurement *const *) a)->bytes;
  guint64 second = (*(CoheriqMeasurement *const *) b)->bytes;

  return (first > second) - (first < second);
}

static GPtrArray *
list_rows (const CoheriqTarget *target, const char *class_name)
{
  GPtrArray *rows = g_ptr_array_new ();

  for (guint i = 0; i < target->rows->len; i++)
    if (g_str_equal (((const CoheriqMeasurement *) target->rows->pdata[i])->class_name, class_name))
      g_ptr_array_add (rows, target->rows->pdata[i]);

  g_ptr_array_sort (rows, compare_bytes);
  return rows;
}

/* Between two rows, time goes as a power of the size. Past the last it grows as it did before that,
 * and at least in proportion. */
static double
estimate (const GPtrArray *rows, double bytes)
{
  const CoheriqMeasurement *low = NULL;
  const CoheriqMeasurement *high = NULL;
  double power = 1;

  for (guint i = 0; i < rows->len && (high == NULL || (double) high->bytes < bytes); i++)
    {
      low = high;
      high = rows->pdata[i];
    }

  if (high == NULL)
    return 0;
  if (low == NULL && bytes <= (double) high->bytes)
    return high->ms;

  if (low != NULL && low->bytes > 0 && low->bytes < high->bytes)
    power = log (high->ms / low->ms) / log ((double) high->bytes / (double) low->bytes);
  if (bytes > (double) high->bytes)
    power = fmax (power, 1);

  return high->ms * pow (bytes / fmax ((double) high->bytes, 1), power);
}

/* Data goes from one device to another by way of the host. */
static const char *
find_best (GArray *all_costs, guint place, double bytes)
{
  const Costs *all = (const Costs *) (gpointer) all_costs->data;
  /* The best of the devices, and the best of the host's. */
  const char *best[2] = { NULL, NULL };
  double best_ms[2] = { INFINITY, INFINITY };
  double leaving = NAN;

  for (guint i = 0; i < all_costs->len; i++)
    if (all[i].place == place)
      leaving = fmin (leaving, estimate (all[i].transfers, bytes));
  leaving = isnan (leaving) ? 0 : leaving;

  for (guint i = 0; i < all_costs->len; i++)
    {
      int side = all[i].who->is_host ? 1 : 0;
      double ms = estimate (all[i].times, bytes);

      if (place != NOWHERE && place != all[i].place)
        ms += leaving + estimate (all[i].transfers, bytes);

      if (all[i].times->len > 0 && ms < best_ms[side])
        {
          best[side] = all[i].who->request;
          best_ms[side] = ms;
        }
    }

  return best[best_ms[1] <= best_ms[0] * COHERIQ_TIE ? 1 : 0];
}

static guint
get_place (CoheriqPassport *self, const char *location)
{
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (self->places, location));

  return place != 0 ? place : HOST;
}

static const char **
answer_class (CoheriqPassport *self, const char *class_name)
{
  guint n_places = HOST + g_hash_table_size (self->places);
  const char **answers = g_new (const char *, n_places *N_BUCKETS);
  g_autoptr (GArray) all_costs = g_array_new (FALSE, FALSE, sizeof (Costs));
  guint64 smallest = G_MAXUINT64;
  guint64 largest = 0;

  g_array_set_clear_func (all_costs, costs_clear);

  for (guint i = 0; i < self->targets->len; i++)
    {
      const CoheriqTarget *target = self->targets->pdata[i];
      Costs costs = { .who = target->summary, .place = HOST };

      if (!coheriq_target_may_win (target) || target->entry->classes->len > 0)
        continue;

      costs.times = list_rows (target, class_name);
      costs.transfers = list_rows (target, COHERIQ_TRANSFER);
      if (costs.who->location != NULL)
        costs.place = get_place (self, costs.who->location);
      g_array_append_val (all_costs, costs);

      for (guint j = 0; j < costs.times->len; j++)
        {
          guint64 bytes = ((const CoheriqMeasurement *) costs.times->pdata[j])->bytes;

          smallest = MIN (smallest, bytes);
          largest = MAX (largest, bytes);
        }
    }

  /* Outside the measured sizes, the nearest answer holds: a guess would only magnify noise. */
  for (guint place = 0; place < n_places; place++)
    for (guint bucket = 0; bucket < N_BUCKETS; bucket++)
      {
        const char **answer = &answers[place * N_BUCKETS + bucket];
        double bytes = bucket == get_bucket (largest)
                           ? (double) largest
                           : fmax (get_bucket_start (bucket), (double) smallest);

        if (bucket > 0 && (bucket <= get_bucket (smallest) || bucket > get_bucket (largest)))
          *answer = answer[-1];
        else
          *answer = find_best (all_costs, place, bytes);

        if (*answer == NULL)
          *answer = self->reference;
      }

  return answers;
}

void
coheriq_policy_build (CoheriqPassport *self)
{
  self->reference = g_intern_static_string (COHERIQ_REFERENCE);
  self->answers = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  self->places = g_hash_table_new (g_str_hash, g_str_equal);

  g_hash_table_insert (self->places, COHERIQ_HOST_LOCATION, GUINT_TO_POINTER (HOST));
  for (guint i = 0; i < self->targets->len; i++)
    {
      const char *location = ((const CoheriqTarget *) self->targets->pdata[i])->summary->location;

      if (location != NULL && !g_hash_table_contains (self->places, location))
        g_hash_table_insert (self->places, (gpointer) location,
                             GUINT_TO_POINTER (HOST + g_hash_table_size (self->places)));
    }

  for (guint i = 0; i < self->classes->len; i++)
    g_hash_table_insert (self->answers, self->classes->pdata[i],
                         answer_class (self, self->classes->pdata[i]));
}

/**
 * coheriq_passport_select:
 * @self: a passport
 * @class_name: a class of kernels
 * @bytes: the size of a call, as [property@Workload:bytes] counts it
 * @location: (nullable): where its data is now, such as `host`; %NULL if it has none to move. An
 *   unknown location counts as the host.
 *
 * Tells which engine would finish such a call first, the moving of its data included. Within 5% the
 * host wins, and with no rows the reference. The answer can change only where @bytes reaches 4, 5,
 * 6 or 7 times a power of two.
 *
 * It takes constant time, takes no lock and allocates nothing.
 *
 * Returns: (transfer none): the winner's [property@Measurement:request], as an interned string
 *
 * Since: 1.0
 */
const char *
coheriq_passport_select (CoheriqPassport *self,
                         const char *class_name,
                         guint64 bytes,
                         const char *location)
{
  const char **answers;

  g_return_val_if_fail (COHERIQ_IS_PASSPORT (self), NULL);
  g_return_val_if_fail (class_name != NULL, NULL);

  answers = g_hash_table_lookup (self->answers, class_name);
  if (answers == NULL)
    return self->reference;

  return answers[(location != NULL ? get_place (self, location) : NOWHERE) * N_BUCKETS +
                 get_bucket (bytes)];
}
