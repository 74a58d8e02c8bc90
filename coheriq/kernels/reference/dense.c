/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"
#include "reference.h"

GENERIC void
gemv (Dtype t, const void *a, const void *x, void *out, gsize m, gsize n)
{
  for (gsize i = 0; i < m; i++)
    {
      Number sum = { 0 };

      for (gsize j = 0; j < n; j++)
        sum = add (sum, times (t, load (t, a, i * n + j), load (t, x, j)));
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

  SPECIALIZE (gemv, shape->dtype, o.in[0].data, o.in[1].data, o.out.data, shape->n_rows,
              shape->n_columns);
  return TRUE;
}

/* Builds one row of the product at a time, so that both matrices are read in order. */
GENERIC void
gemm (Dtype t, const void *a, const void *b, void *out, gsize m, gsize k, gsize n, Number *row)
{
  for (gsize i = 0; i < m; i++)
    {
      memset (row, 0, n * sizeof *row);

      for (gsize l = 0; l < k; l++)
        {
          Number factor = load (t, a, i * k + l);

          for (gsize j = 0; j < n; j++)
            row[j] = add (row[j], times (t, factor, load (t, b, l * n + j)));
        }

      for (gsize j = 0; j < n; j++)
        store (t, out, i * n + j, row[j]);
    }
}

gboolean
coheriq_kernels_reference_gemm (CoheriqKernelsDomain *self,
                                CoheriqKernelsArray *a,
                                CoheriqKernelsArray *b,
                                CoheriqKernelsArray *out,
                                GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (a);
  gsize n = shape_of (b)->n_columns;
  g_autofree Number *row = scratch_new (n, error);
  g_auto (Operands) o = { 0 };

  if (row == NULL || !operands_map (&o, a, b, NULL, out, error))
    return FALSE;

  SPECIALIZE (gemm, shape->dtype, o.in[0].data, o.in[1].data, o.out.data, shape->n_rows,
              shape->n_columns, n, row);
  return TRUE;
}
