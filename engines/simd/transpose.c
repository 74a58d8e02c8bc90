/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reversing the dimensions transposes one matrix, of the first and the last, for each place in the
 * others. Each is cut into blocks whose rows and columns both stay in the cache. */

#include "kernels.h"

#define BLOCK_SIDE 64
#define BLOCK_AREA ((gsize) BLOCK_SIDE * BLOCK_SIDE)
#define WORK_PER_BYTE 4

typedef struct
{
  const SimdType *type;
  char *x;
  char *out;
  guint rank;
  gsize lengths[COHERIQ_KERNELS_MAX_RANK];
  gsize n_matrices;
  gsize block_rows;
  gsize block_columns;
  gsize n_down;
  gsize n_across;
  gsize blocks_per_task;
  gboolean stream;
} TransposeJob;

static gsize
reverse_place (const TransposeJob *job, gsize matrix)
{
  gsize reversed = 0;

  for (guint i = job->rank - 2; i > 0; matrix /= job->lengths[i--])
    reversed = reversed * job->lengths[i] + matrix % job->lengths[i];

  return reversed;
}

static void
transpose_task (gsize task, guint thread, gpointer data)
{
  const TransposeJob *job = data;
  gsize n_rows = job->lengths[0];
  gsize n_columns = job->lengths[job->rank - 1];
  gsize end =
      MIN ((task + 1) * job->blocks_per_task, job->n_down * job->n_matrices * job->n_across);

  for (gsize block = task * job->blocks_per_task; block < end; block++)
    {
      gsize column = block % job->n_across * job->block_columns;
      gsize matrix = block / job->n_across % job->n_matrices;
      gsize row = block / job->n_across / job->n_matrices * job->block_rows;
      gsize from = (row * job->n_matrices + matrix) * n_columns + column;
      gsize to = (column * job->n_matrices + reverse_place (job, matrix)) * n_rows + row;
      const SimdGrid grid = { job->x + from * job->type->size, MIN (job->block_rows, n_rows - row),
                              MIN (job->block_columns, n_columns - column),
                              job->n_matrices * n_columns, 1 };

      job->type->loops->transpose (&grid, job->out + to * job->type->size, job->n_matrices * n_rows,
                                   job->stream);
    }
}

static gboolean
simd_transpose (CoheriqKernelsDomain *self,
                CoheriqKernelsArray *x,
                CoheriqKernelsArray *out,
                GError **error)
{
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  gsize n = coheriq_kernels_array_get_n_elements (x);
  TransposeJob job = { .type = simd_type_of (x), .lengths = { n, 1 }, .rank = 2 };
  SimdSplit split = simd_split (n, WORK_PER_BYTE * job.type->size);
  gsize n_rows, n_columns, n_blocks;

  if (!simd_map_input (x, &source, error) || !simd_map_output (out, &target, error))
    return FALSE;

  for (guint i = 0; i < coheriq_kernels_array_get_rank (x); i++)
    {
      job.lengths[i] = coheriq_kernels_array_get_length (x, i);
      job.rank = MAX (job.rank, i + 1);
    }

  n_rows = job.lengths[0];
  n_columns = job.lengths[job.rank - 1];
  job.x = source.data;
  job.out = target.data;
  job.stream = 2 * n * job.type->size > simd_cache_size;
  job.n_matrices = n / n_rows / n_columns;
  job.block_rows = BLOCK_AREA / MIN (n_columns, BLOCK_SIDE) / BLOCK_SIDE * BLOCK_SIDE;
  job.block_columns = BLOCK_AREA / MIN (n_rows, BLOCK_SIDE) / BLOCK_SIDE * BLOCK_SIDE;
  job.n_down = (n_rows - 1) / job.block_rows + 1;
  job.n_across = (n_columns - 1) / job.block_columns + 1;

  n_blocks = job.n_down * job.n_matrices * job.n_across;
  job.blocks_per_task = (n_blocks - 1) / split.n_tasks + 1;
  split.n_tasks = (n_blocks - 1) / job.blocks_per_task + 1;

  return simd_split_run (&split, transpose_task, &job, g_cancellable_get_current (), error);
}

void
simd_install_transpose (CoheriqKernelsDomainClass *klass)
{
  klass->transpose = simd_transpose;
}
