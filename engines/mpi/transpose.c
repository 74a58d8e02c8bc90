/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each rank transposes its block with the next engine. That leaves it with some columns of every
 * row of the result, and it sends each rank those of that rank's rows. */

#include "transpose.h"

static gsize
get_last_length (CoheriqKernelsArray *array)
{
  return coheriq_kernels_array_get_length (array, coheriq_kernels_array_get_rank (array) - 1);
}

/* Makes an array with the dimensions of @model in reverse, but for the first and the last. */
static CoheriqKernelsArray *
create_reversed (Call *call, CoheriqKernelsArray *model, gsize first, gsize last)
{
  guint rank = coheriq_kernels_array_get_rank (model);
  gsize lengths[COHERIQ_KERNELS_MAX_RANK] = { first };
  gsize n_columns = 1;
  CoheriqKernelsArray *array = NULL;

  for (guint axis = 1; axis < rank; axis++)
    {
      lengths[axis] =
          axis + 1 < rank ? coheriq_kernels_array_get_length (model, rank - 1 - axis) : last;
      n_columns *= lengths[axis];
    }

  if (coheriq_kernels_domain_create_array (call->next, coheriq_kernels_array_get_dtype (model), 2,
                                           first, n_columns, &array, &call->error))
    coheriq_kernels_array_set_lengths (array, lengths, rank, NULL);

  return array;
}

/* Makes room for this rank's block of the transpose of an array whose rows are like @model's. */
CoheriqKernelsArray *
transpose_create_block (Call *call, CoheriqKernelsArray *model, gsize n_rows)
{
  return create_reversed (call, model, block_of (get_last_length (model), job.rank).n, n_rows);
}

/* Collective. */
void
transpose_into (Call *call, CoheriqKernelsArray *block, gsize n_rows, CoheriqKernelsArray *target)
{
  gsize size = coheriq_kernels_dtype_get_size (coheriq_kernels_array_get_dtype (block));
  gsize n_turned_rows = get_last_length (block);
  /* A line runs along the target's last axis. */
  gsize n_lines = coheriq_kernels_array_get_n_elements (target) / n_rows;
  g_autoptr (CoheriqKernelsArray) turned =
      create_reversed (call, block, n_turned_rows, coheriq_kernels_array_get_n_rows (block));
  g_autofree guint8 *received =
      turned != NULL ? scratch_new (array_get_size (target), &call->error) : NULL;
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) lines = { 0 };
  Transfers transfers = { 0 };

  if (received == NULL ||
      !coheriq_kernels_domain_transpose (call->next, block, turned, &call->error) ||
      !coheriq_kernels_array_map_all (turned, COHERIQ_KERNELS_ACCESS_READ, &source, &call->error) ||
      !coheriq_kernels_array_map_all (target, COHERIQ_KERNELS_ACCESS_OVERWRITE, &lines,
                                      &call->error))
    return;

  handshake (&call->signature, NULL);
  for (int rank = 0; rank < job.size; rank++)
    {
      Range columns = block_of (n_rows, rank);
      Range rows = block_of (n_turned_rows, rank);

      transfers_receive (&transfers, received + n_lines * columns.first * size,
                         n_lines * columns.n * size, rank);
      if (array_get_size (turned) > 0)
        transfers_send (&transfers,
                        (guint8 *) source.data + rows.first * array_get_row_size (turned),
                        rows.n * array_get_row_size (turned), rank);
    }
  transfers_finish (&transfers);

  for (int rank = 0; rank < job.size && n_lines > 0; rank++)
    {
      Range columns = block_of (n_rows, rank);

      copy_columns ((guint8 *) lines.data + columns.first * size, n_rows * size,
                    received + n_lines * columns.first * size, columns.n * size, n_lines,
                    columns.n * size);
    }
}

/* Collective. Returns this rank's block of the transpose. */
CoheriqKernelsArray *
transpose_to_new (Call *call, CoheriqKernelsArray *block, gsize n_rows)
{
  g_autoptr (CoheriqKernelsArray) result = transpose_create_block (call, block, n_rows);

  if (result != NULL)
    transpose_into (call, block, n_rows, result);

  return call->error == NULL ? g_steal_pointer (&result) : NULL;
}

gboolean
distribute_transpose (CoheriqKernelsDomain *self,
                      CoheriqKernelsArray *x,
                      CoheriqKernelsArray *out,
                      GError **error)
{
  Call call = { { "transpose", { x }, { out } } };

  if (!call_begin (&call, self))
    return call_end (&call, error);

  if (job.size > 1 && coheriq_kernels_array_get_rank (x) > 1)
    transpose_into (&call, call.in[0], coheriq_kernels_array_get_n_rows (x), call.out[0]);
  else
    coheriq_kernels_domain_transpose (call.next, call.in[0], call.out[0], &call.error);

  return call_end (&call, error);
}
