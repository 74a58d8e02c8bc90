/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"

GENERIC void
gemv (Dtype t, const void *a, const void *x, void *out, gsize m, gsize n, Cancel *cancel)
{
  FOR_EACH (i, 0, m, cancel)
    {
      Number sum = { 0 };

      FOR_EACH (j, 0, n, cancel)
        sum = add (sum, times (t, load (t, a, i * n + j), load (t, x, j)));
      if (cancel != NULL && cancel->is_cancelled)
        return;
      store (t, out, i, sum);
    }
}

gboolean
coheriq_kernels_reference_gemv (CoheriqKernelsDomain *self,
                                CoheriqKernelsArray *a,
                                CoheriqKernelsArray *x,
                                CoheriqKernelsArray *out,
                                GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (a);
  g_auto (Operands) o = { 0 };

  if (!operands_map (&o, a, x, NULL, out, error))
    return FALSE;

  return RUN (shape_n_elements (shape), error, gemv, shape->dtype, o.in[0].data, o.in[1].data,
              o.out.data, shape->n_rows, shape->n_columns);
}

/* Builds one row of the product at a time, so that both matrices are read in order. */
GENERIC void
gemm (Dtype t,
      const void *a,
      gboolean transpose_a,
      const void *b,
      gboolean transpose_b,
      void *out,
      gsize m,
      gsize k,
      gsize n,
      Number *row,
      Cancel *cancel)
{
  FOR_EACH (i, 0, m, cancel)
    {
      FOR_EACH (j, 0, n, cancel)
        row[j] = (Number){ 0 };

      FOR_EACH (l, 0, k, cancel)
        {
          Number factor = load (t, a, transpose_a ? l * m + i : i * k + l);

          FOR_EACH (j, 0, n, cancel)
            row[j] =
                add (row[j], times (t, factor, load (t, b, transpose_b ? j * k + l : l * n + j)));
        }

      FOR_EACH (j, 0, n, cancel)
        store (t, out, i * n + j, row[j]);
    }
}

gboolean
coheriq_kernels_reference_product (CoheriqKernelsDomain *self,
                                   CoheriqKernelsArray *a,
                                   gboolean transpose_a,
                                   CoheriqKernelsArray *b,
                                   gboolean transpose_b,
                                   CoheriqKernelsArray *out,
                                   GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (out);
  gsize k = transpose_a ? shape_of (a)->n_rows : shape_of (a)->n_columns;
  g_autofree Number *row = scratch_new (shape->n_columns, error);
  g_auto (Operands) o = { 0 };

  if (row == NULL || !operands_map (&o, a, b, NULL, out, error))
    return FALSE;

  return RUN ((guint64) shape_n_elements (shape) * k, error, gemm, shape->dtype, o.in[0].data,
              transpose_a, o.in[1].data, transpose_b, o.out.data, shape->n_rows, k,
              shape->n_columns, row);
}

gboolean
coheriq_kernels_reference_gemm (CoheriqKernelsDomain *self,
                                CoheriqKernelsArray *a,
                                CoheriqKernelsArray *b,
                                CoheriqKernelsArray *out,
                                GError **error)
{
  return coheriq_kernels_reference_product (self, a, FALSE, b, FALSE, out, error);
}
