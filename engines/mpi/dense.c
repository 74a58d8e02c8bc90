/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each rank multiplies its rows of the left factor by all of the right one. The rows of a
 * transposed left factor are terms of the sums instead, and the ranks add up their products. */

#include "combine.h"
#include "transpose.h"

/* A right factor larger than this is gathered a panel of columns at a time, so that no rank holds
 * much more of it than its share. */
#define MAX_PANEL ((gsize) 64 << 20)

gboolean
distribute_gemv (CoheriqKernelsDomain *self,
                 CoheriqKernelsArray *a,
                 CoheriqKernelsArray *x,
                 CoheriqKernelsArray *out,
                 GError **error)
{
  Call call = { { "gemv", { a, x }, { out } } };
  CoheriqKernelsArray *whole = call_begin (&call, self) ? call_gather (&call, 1) : NULL;

  if (whole != NULL)
    coheriq_kernels_domain_gemv (call.next, call.in[0], whole, call.out[0], &call.error);

  return call_end (&call, error);
}

/* Collective. Fills @panel with the columns of the right factor that start @offset bytes into its
 * rows. */
static gboolean
gather_panel (Call *call, CoheriqKernelsArray *panel, gsize offset)
{
  g_auto (CoheriqKernelsMapping) block = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  gsize n_rows = coheriq_kernels_array_get_n_rows (panel);
  gsize row_size = array_get_row_size (panel);
  Range own = block_of (n_rows, job.rank);

  if (!coheriq_kernels_array_map_all (call->in[1], COHERIQ_KERNELS_ACCESS_READ, &block,
                                      &call->error) ||
      !coheriq_kernels_array_map_all (panel, COHERIQ_KERNELS_ACCESS_OVERWRITE, &target,
                                      &call->error))
    return FALSE;

  if (own.n > 0)
    copy_columns ((guint8 *) target.data + own.first * row_size, row_size,
                  (guint8 *) block.data + offset, array_get_row_size (call->in[1]), own.n,
                  row_size);

  handshake (&call->signature, NULL);
  rows_share (target.data, n_rows, row_size);
  return TRUE;
}

static gboolean
store_panel (Call *call, CoheriqKernelsArray *product, gsize offset)
{
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  gsize n_rows = coheriq_kernels_array_get_n_rows (product);

  if (!coheriq_kernels_array_map_all (product, COHERIQ_KERNELS_ACCESS_READ, &source,
                                      &call->error) ||
      !coheriq_kernels_array_map_all (call->out[0], COHERIQ_KERNELS_ACCESS_WRITE, &target,
                                      &call->error))
    return FALSE;

  if (n_rows > 0)
    copy_columns ((guint8 *) target.data + offset, array_get_row_size (call->out[0]), source.data,
                  array_get_row_size (product), n_rows, array_get_row_size (product));

  return TRUE;
}

static void
multiply_by_panels (Call *call, CoheriqKernelsArray *b)
{
  CoheriqKernelsDtype dtype = coheriq_kernels_array_get_dtype (b);
  gsize n_columns = coheriq_kernels_array_get_n_columns (b);
  gsize n_panels = MIN ((gsize) job.size, (array_get_size (b) - 1) / MAX_PANEL + 1);
  gsize width = (n_columns - 1) / n_panels + 1;
  g_autoptr (CoheriqKernelsArray) panel = NULL;
  g_autoptr (CoheriqKernelsArray) product = NULL;

  if (!coheriq_kernels_domain_create_array (call->next, dtype, 2,
                                            coheriq_kernels_array_get_n_rows (b), width, &panel,
                                            &call->error) ||
      !coheriq_kernels_domain_create_array (call->next, dtype, 2,
                                            coheriq_kernels_array_get_n_rows (call->out[0]), width,
                                            &product, &call->error))
    return;

  for (gsize column = 0; column < n_columns; column += width)
    {
      /* The last panel overlaps the one before it, to have the same width. */
      gsize offset = MIN (column, n_columns - width) * coheriq_kernels_dtype_get_size (dtype);

      if (!gather_panel (call, panel, offset) ||
          !coheriq_kernels_domain_gemm (call->next, call->in[0], panel, product, &call->error) ||
          !store_panel (call, product, offset))
        return;
    }
}

gboolean
distribute_gemm (CoheriqKernelsDomain *self,
                 CoheriqKernelsArray *a,
                 CoheriqKernelsArray *b,
                 CoheriqKernelsArray *out,
                 GError **error)
{
  Call call = { { "gemm", { a, b }, { out } } };
  CoheriqKernelsArray *whole;

  if (!call_begin (&call, self))
    return call_end (&call, error);

  if (job.size > 1 && array_is_split (b) && array_get_size (b) > MAX_PANEL)
    multiply_by_panels (&call, b);
  else if ((whole = call_gather (&call, 1)) != NULL)
    coheriq_kernels_domain_gemm (call.next, call.in[0], whole, call.out[0], &call.error);

  return call_end (&call, error);
}

static void
add_up_products (Call *call, gsize n_terms)
{
  g_autoptr (CoheriqKernelsArray) partial = call_create_like (call, call->signature.outputs[0]);

  if (partial != NULL && coheriq_kernels_domain_product (call->next, call->in[0], TRUE, call->in[1],
                                                         FALSE, partial, &call->error))
    combine_partials (call, partial, n_terms, COHERIQ_KERNELS_REDUCTION_SUM);
}

static void
multiply_by_transpose (Call *call, gsize n_rows, gboolean transpose_a)
{
  CoheriqKernelsArray *right = call_gather (call, 1);
  g_autoptr (CoheriqKernelsArray) left = NULL;

  if (right != NULL)
    left = transpose_a ? transpose_to_new (call, call->in[0], n_rows) : g_object_ref (call->in[0]);
  if (left != NULL)
    coheriq_kernels_domain_product (call->next, left, FALSE, right, TRUE, call->out[0],
                                    &call->error);
}

gboolean
distribute_product (CoheriqKernelsDomain *self,
                    CoheriqKernelsArray *a,
                    gboolean transpose_a,
                    CoheriqKernelsArray *b,
                    gboolean transpose_b,
                    CoheriqKernelsArray *out,
                    GError **error)
{
  Call call = {
    { "product", { a, b }, { out }, .n_counts = 2, .counts = { transpose_a, transpose_b } }
  };

  if (!call_begin (&call, self))
    return call_end (&call, error);

  if (job.size == 1)
    coheriq_kernels_domain_product (call.next, call.in[0], transpose_a, call.in[1], transpose_b,
                                    call.out[0], &call.error);
  else if (transpose_b)
    multiply_by_transpose (&call, coheriq_kernels_array_get_n_rows (a), transpose_a);
  else
    add_up_products (&call, coheriq_kernels_array_get_n_rows (a));

  return call_end (&call, error);
}
