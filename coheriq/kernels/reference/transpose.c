/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-extents-private.h"
#include "operands.h"
#include "reference.h"

/* The digits of an element's number in @out, last first, are its index in @x. */
GENERIC void
transpose (Dtype t, const void *x, void *out, const CoheriqKernelsShape *shape, Cancel *cancel)
{
  FOR_EACH (i, 0, shape_n_elements (shape), cancel)
    {
      gsize rest = i;
      gsize from = 0;

      for (guint axis = shape_rank (shape); axis-- > 0; rest /= shape_length (shape, axis))
        from = from * shape_length (shape, axis) + rest % shape_length (shape, axis);

      store (t, out, i, load (t, x, from));
    }
}

gboolean
coheriq_kernels_reference_transpose (CoheriqKernelsDomain *self,
                                     CoheriqKernelsArray *x,
                                     CoheriqKernelsArray *out,
                                     GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (out);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, x, NULL, NULL, out, error))
    return FALSE;

  return RUN (shape_n_elements (shape), error, transpose, shape->dtype, o.in[0].data, o.out.data,
              shape);
}
