/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "viewer-duration.h"

#include <glib/gi18n-lib.h>

/* Returns @seconds with three digits, in the unit that needs no exponent. Each limit is where the
 * next unit's figure rounds up to 1. */
char *
viewer_format_duration (double seconds)
{
  guint whole = (guint) (seconds + 0.5);

  if (seconds < 999.5e-9)
    return g_strdup_printf (_ ("%.3g ns"), seconds * 1e9);
  if (seconds < 999.5e-6)
    return g_strdup_printf (_ ("%.3g µs"), seconds * 1e6);
  if (seconds < 999.5e-3)
    return g_strdup_printf (_ ("%.3g ms"), seconds * 1e3);
  if (whole < 60)
    return g_strdup_printf (_ ("%.3g s"), seconds);

  return g_strdup_printf (_ ("%u min %u s"), whole / 60, whole % 60);
}
