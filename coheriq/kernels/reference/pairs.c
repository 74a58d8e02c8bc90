/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"

#include <float.h>

GENERIC double
distance (Dtype t, const void *points, gsize i, gsize j)
{
  double x = load_part (t, points, 3 * i) - load_part (t, points, 3 * j);
  double y = load_part (t, points, 3 * i + 1) - load_part (t, points, 3 * j + 1);
  double z = load_part (t, points, 3 * i + 2) - load_part (t, points, 3 * j + 2);
  double squared = x * x + y * y + z * z;

  /* The square of a distance in double precision may overflow or underflow where it does not. */
  if (!dtype_is_single (t) && G_UNLIKELY (squared < DBL_MIN || squared > DBL_MAX))
    return hypot (hypot (x, y), z);

  return sqrt (squared);
}

GENERIC void
potential (
    Dtype t, const void *points, const void *weights, gsize n, double *result, Cancel *cancel)
{
  Total total = { 0 };

  FOR_EACH (i, 0, n, cancel)
    FOR_EACH (j, i + 1, n, cancel)
      {
        double r = distance (t, points, i, j);
        double weight = weights != NULL ? load_part (t, weights, i) * load_part (t, weights, j) : 1;

        if (r != 0)
          total_add (&total, (Number){ weight / r, 0 });
      }

  *result = total_get (t, &total).re;
}

gboolean
coheriq_kernels_reference_potential (CoheriqKernelsDomain *self,
                                     CoheriqKernelsArray *points,
                                     CoheriqKernelsArray *weights,
                                     double *result,
                                     GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (points);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, points, weights, NULL, NULL, error))
    return FALSE;

  return RUN ((guint64) shape->n_rows * shape->n_rows / 2, error, potential, shape->dtype,
              o.in[0].data, o.in[1].data, shape->n_rows, result);
}
