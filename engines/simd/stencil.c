/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels.h"

#define WORK_PER_BYTE 4

typedef struct
{
  const SimdLoops *loops;
  SimdSpan span;
  gsize n_rows;
  gsize n_columns;
  SimdSplit split;
} StencilJob;

static void
stencil_task (gsize task, guint thread, gpointer data)
{
  const StencilJob *job = data;

  job->loops->laplacian (&job->span, job->n_rows, job->n_columns,
                         simd_split_get_begin (&job->split, task),
                         simd_split_get_end (&job->split, task));
}

static gboolean
simd_laplacian (CoheriqKernelsDomain *self,
                CoheriqKernelsArray *x,
                double a,
                double b,
                CoheriqKernelsArray *out,
                GError **error)
{
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  const SimdType *t = simd_type_of (x);
  gsize n_rows = coheriq_kernels_array_get_n_rows (x);
  gsize n_columns = coheriq_kernels_array_get_n_columns (x);
  gsize n = n_rows * n_columns;
  SimdSpan span;

  if (!simd_map_input (x, &source, error) || !simd_map_output (out, &target, error))
    return FALSE;

  /* A line is a grid of one row: its missing neighbours above and below cancel. */
  if (n_columns == 1)
    {
      n_columns = n;
      n_rows = 1;
    }

  span = (SimdSpan){ source.data, NULL, target.data, a, b };
  if (simd_is_small (n, WORK_PER_BYTE * t->size))
    t->loops->laplacian (&span, n_rows, n_columns, 0, n);
  else
    {
      StencilJob job = { t->loops, span, n_rows, n_columns,
                         simd_split (n, WORK_PER_BYTE * t->size) };

      job.span.stream = simd_should_stream (&span, (guint64) 2 * n * t->size);
      return simd_split_run (&job.split, stencil_task, &job, g_cancellable_get_current (), error);
    }

  return TRUE;
}

void
simd_install_stencil (CoheriqKernelsDomainClass *klass)
{
  klass->laplacian = simd_laplacian;
}
