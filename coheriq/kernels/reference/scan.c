/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"

GENERIC void
cumsum (Dtype t, const void *x, void *out, gsize n, Cancel *cancel)
{
  Total total = { 0 };

  FOR_EACH (i, 0, n, cancel)
    {
      total_add (&total, load (t, x, i));
      store (t, out, i, total_get (t, &total));
    }
}

gboolean
coheriq_kernels_reference_cumsum (CoheriqKernelsDomain *self,
                                  CoheriqKernelsArray *x,
                                  CoheriqKernelsArray *out,
                                  GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (x);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, x, NULL, NULL, out, error))
    return FALSE;

  return RUN (shape_n_elements (shape), error, cumsum, shape->dtype, o.in[0].data, o.out.data,
              shape_n_elements (shape));
}
