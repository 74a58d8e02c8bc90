/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"

GENERIC double
squared_distance (Dtype t, const void *points, gsize i, gsize j)
{
  double sum = 0;

  for (gsize axis = 0; axis < 3; axis++)
    {
      double difference = load_part (t, points, 3 * i + axis) - load_part (t, points, 3 * j + axis);

      sum += difference * difference;
    }

  return sum;
}

GENERIC double
potential (Dtype t, const void *points, const void *weights, gsize n)
{
  Total total = { 0 };

  for (gsize i = 0; i < n; i++)
    for (gsize j = i + 1; j < n; j++)
      {
        double squared = squared_distance (t, points, i, j);
        double weight = weights != NULL ? load_part (t, weights, i) * load_part (t, weights, j) : 1;

        if (squared != 0)
          total_add (&total, (Number){ weight / sqrt (squared), 0 });
      }

  return total_get (t, &total).re;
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

  *result = SPECIALIZE (potential, shape->dtype, o.in[0].data, o.in[1].data, shape->n_rows);
  return TRUE;
}
