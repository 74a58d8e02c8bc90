/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels.h"

#define WORK_PER_BYTE 4

typedef struct
{
  const SimdLoops *loops;
  SimdSpan span;
  SimdEdge edge;
  gboolean is_line;
  gsize n_rows;
  gsize n_columns;
  SimdSplit split;
} StencilJob;

static inline void
fill_range (const StencilJob *job, gsize begin, gsize end)
{
  /* One column is done as one row: the missing neighbours at its sides cancel either way. */
  if (job->n_columns == 1)
    job->loops->laplacian (&job->span, 1, job->n_rows, begin, end);
  else
    job->loops->laplacian (&job->span, job->n_rows, job->n_columns, begin, end);

  if (job->edge != SIMD_EDGE_NEAREST)
    job->loops->redo_edges (&job->span, job->edge, job->is_line ? 0 : job->n_rows,
                            job->is_line ? job->n_rows : job->n_columns, begin, end);
}

static void
stencil_task (gsize task, guint thread, gpointer data)
{
  const StencilJob *job = data;

  fill_range (job, simd_split_get_begin (&job->split, task),
              simd_split_get_end (&job->split, task));
}

G_ALWAYS_INLINE static inline gboolean
simd_stencil (CoheriqKernelsDomain *self,
              CoheriqKernelsArray *x,
              double a,
              double b,
              CoheriqKernelsEdge edge,
              CoheriqKernelsArray *out,
              GError **error)
{
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  const SimdType *t = simd_type_of (x);
  gsize n_rows = coheriq_kernels_array_get_n_rows (x);
  gsize n_columns = coheriq_kernels_array_get_n_columns (x);
  gsize n = n_rows * n_columns;
  StencilJob job;

  if (!simd_map_input (x, &source, error) || !simd_map_output (out, &target, error))
    return FALSE;

  job = (StencilJob){
    .loops = t->loops,
    .span = { source.data, NULL, target.data, a, b },
    .edge = (SimdEdge) edge,
    .is_line = edge != COHERIQ_KERNELS_EDGE_NEAREST && coheriq_kernels_array_get_n_dims (x) == 1,
    .n_rows = n_rows,
    .n_columns = n_columns,
  };

  if (simd_is_small (n, WORK_PER_BYTE * t->size))
    {
      fill_range (&job, 0, n);
      return TRUE;
    }

  job.split = simd_split (n, WORK_PER_BYTE * t->size);
  job.span.stream = simd_should_stream (&job.span, (guint64) 2 * n * t->size);
  return simd_split_run (&job.split, stencil_task, &job, g_cancellable_get_current (), error);
}

static gboolean
simd_laplacian (CoheriqKernelsDomain *self,
                CoheriqKernelsArray *x,
                double a,
                double b,
                CoheriqKernelsArray *out,
                GError **error)
{
  return simd_stencil (self, x, a, b, COHERIQ_KERNELS_EDGE_NEAREST, out, error);
}

void
simd_install_stencil (CoheriqKernelsDomainClass *klass)
{
  klass->laplacian = simd_laplacian;
  klass->stencil = simd_stencil;
}
