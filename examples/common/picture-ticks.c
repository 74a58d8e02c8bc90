/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where an axis gets its marks: at round values, as many as there is room for. */

#include "picture-private.h"

#include <math.h>

static const double round_numbers[] = { 1, 2, 5, 10 };

static double
position_of (const PictureAxis *axis, double value)
{
  if (axis->scale == NULL)
    return (value - axis->start) / (axis->end - axis->start);

  return (axis->scale (value) - axis->scale (axis->start)) /
         (axis->scale (axis->end) - axis->scale (axis->start));
}

/* Adds a mark, unless it is off the axis or too near to the one before. */
static void
add_tick (GArray *ticks, const PictureAxis *axis, double value, double min_distance)
{
  g_autofree char *digits = g_strdup_printf ("%.10g", fabs (value));
  PictureTick tick = { position_of (axis, value) };

  if (!(tick.position > -1e-9 && tick.position < 1 + 1e-9))
    return;

  if (ticks->len > 0 &&
      tick.position - g_array_index (ticks, PictureTick, ticks->len - 1).position < min_distance)
    return;

  g_snprintf (tick.text, sizeof tick.text, "%s%s", value < 0 ? "−" : "", digits);
  g_array_append_val (ticks, tick);
}

static void
add_even_ticks (GArray *ticks, const PictureAxis *axis, double min_distance)
{
  double min_step = (axis->end - axis->start) * min_distance;
  double power = pow (10, floor (log10 (min_step)));
  double step = power;
  double first;

  for (gsize i = 0; i < G_N_ELEMENTS (round_numbers) && step < min_step; i++)
    step = power * round_numbers[i];

  first = floor (axis->start / step);
  for (int i = 0; i <= (int) (1 / min_distance) + 2; i++)
    add_tick (ticks, axis, (first + i) * step, min_distance / 2);
}

static void
add_decade_ticks (GArray *ticks, const PictureAxis *axis, double min_distance)
{
  int last_decade = (int) floor (log10 (axis->end));

  add_tick (ticks, axis, 0, min_distance);
  for (int decade = last_decade - 12; decade <= last_decade; decade++)
    for (gsize i = 0; i < G_N_ELEMENTS (round_numbers) - 1; i++)
      add_tick (ticks, axis, round_numbers[i] * pow (10, decade), min_distance);
}

/* Returns an array of PictureTick. @min_distance is a fraction of the axis's length. */
GArray *
picture_axis_find_ticks (const PictureAxis *axis, double min_distance)
{
  GArray *ticks = g_array_new (FALSE, FALSE, sizeof (PictureTick));

  if (!isfinite (axis->end - axis->start) || axis->end <= axis->start)
    return ticks;

  if (axis->scale != NULL && axis->end > 0)
    add_decade_ticks (ticks, axis, min_distance);
  else
    add_even_ticks (ticks, axis, min_distance);

  return ticks;
}
