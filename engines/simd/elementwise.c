/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels.h"

#include <string.h>

/* Unless there are few, a short row is repeated in a buffer, so that loops get whole vectors. */
#define FEW_ROWS 8
#define SHORT_ROW_BYTES 256
#define REPEATED_ROW_BYTES 4096
/* Streaming pays only when most cache lines are written whole. */
#define STREAMED_ROW_BYTES 16384

#define LOG_WORK_PER_BYTE 8

typedef struct
{
  SimdMapLoop loop;
  SimdSpan span;
  /* Of an element; 0 if there is no such array. */
  guint x_size;
  guint y_size;
  guint out_size;
  const SimdSplit *split;
} MapJob;

static void
map_range (const MapJob *job, gsize begin, gsize end, gsize column)
{
  SimdSpan span = job->span;

  span.x = (const char *) span.x + begin * job->x_size;
  span.out = (char *) span.out + begin * job->out_size;
  if (column > 0)
    span.y = (const char *) span.y + column * job->y_size;

  job->loop (&span, end - begin);
}

static void
map_task (gsize task, guint thread, gpointer data)
{
  const MapJob *job = data;
  gsize begin = simd_split_get_begin (job->split, task);
  gsize end = simd_split_get_end (job->split, task);
  gsize column = job->y_size > 0 ? begin % job->span.period : 0;

  if (column > 0)
    {
      gsize row_end = MIN (begin - column + job->span.period, end);

      map_range (job, begin, row_end, column);
      begin = row_end;
    }

  map_range (job, begin, end, 0);
}

static gboolean
map_large (MapJob job, gsize n, guint work, GError **error)
{
  SimdSplit split = simd_split (n, work);
  guint traffic = job.x_size + job.out_size + (job.span.period == n ? job.y_size : 0);

  job.split = &split;
  job.span.stream = simd_should_stream (&job.span, (guint64) n * traffic) &&
                    job.span.period * job.out_size >= STREAMED_ROW_BYTES;
  return simd_split_run (&split, map_task, &job, g_cancellable_get_current (), error);
}

typedef struct
{
  SimdMapLoop loop;
  guint x_size;
  guint out_size;
  guint work;
  CoheriqKernelsAccess access;
} Unary;

G_ALWAYS_INLINE static inline gboolean
map_unary (
    Unary how, CoheriqKernelsArray *x, double a, double b, CoheriqKernelsArray *out, GError **error)
{
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  gsize n = coheriq_kernels_array_get_n_elements (x);
  SimdSpan span;

  if (!simd_map_input (x, &source, error) ||
      !coheriq_kernels_array_map_all (out, how.access, &target, error))
    return FALSE;

  span = (SimdSpan){ source.data, NULL, target.data, a, b, .period = n };
  if (!simd_is_small (n, how.work))
    return map_large ((MapJob){ how.loop, span, how.x_size, 0, how.out_size }, n, how.work, error);

  how.loop (&span, n);
  return TRUE;
}

static gboolean
simd_axpb (CoheriqKernelsDomain *self,
           double a,
           CoheriqKernelsArray *x,
           double b,
           CoheriqKernelsArray *out,
           GError **error)
{
  const SimdType *t = simd_type_of (x);
  Unary how = { t->loops->axpb, t->size, t->size, 2 * t->size, COHERIQ_KERNELS_ACCESS_OVERWRITE };

  return map_unary (how, x, a, b, out, error);
}

static gboolean
simd_axpy (CoheriqKernelsDomain *self,
           double a,
           CoheriqKernelsArray *x,
           CoheriqKernelsArray *y,
           GError **error)
{
  const SimdType *t = simd_type_of (x);
  Unary how = { t->loops->axpy, t->size, t->size, 2 * t->size, COHERIQ_KERNELS_ACCESS_WRITE };

  return map_unary (how, x, a, 0, y, error);
}

static gboolean
simd_abs2 (CoheriqKernelsDomain *self,
           CoheriqKernelsArray *x,
           CoheriqKernelsArray *out,
           GError **error)
{
  const SimdType *t = simd_type_of (x);
  Unary how = { t->loops->abs2, t->size, simd_type_of (out)->size, 2 * t->size,
                COHERIQ_KERNELS_ACCESS_OVERWRITE };

  return map_unary (how, x, 0, 0, out, error);
}

static gboolean
simd_log (CoheriqKernelsDomain *self,
          CoheriqKernelsArray *x,
          double floor,
          CoheriqKernelsArray *out,
          GError **error)
{
  const SimdType *t = simd_type_of (x);
  Unary how = { t->loops->log, t->size, t->size, LOG_WORK_PER_BYTE * t->size,
                COHERIQ_KERNELS_ACCESS_OVERWRITE };

  return map_unary (how, x, floor, 0, out, error);
}

G_NO_INLINE static gboolean
multiply_many (MapJob job, gsize n, GError **error)
{
  _Alignas(64) char repeated[REPEATED_ROW_BYTES];
  guint work = job.x_size + job.y_size + job.out_size;
  gsize length = job.span.period * job.y_size;

  if (length < SHORT_ROW_BYTES)
    {
      job.span.y = memcpy (repeated, job.span.y, length);
      while (FEW_ROWS / 2 * job.span.period < n && 2 * length <= sizeof repeated)
        {
          memcpy (repeated + length, repeated, length);
          length *= 2;
          job.span.period *= 2;
        }
    }

  if (!simd_is_small (n, work))
    return map_large (job, n, work, error);

  job.loop (&job.span, n);
  return TRUE;
}

static gboolean
simd_multiply (CoheriqKernelsDomain *self,
               CoheriqKernelsArray *x,
               CoheriqKernelsArray *y,
               CoheriqKernelsArray *out,
               GError **error)
{
  g_auto (CoheriqKernelsMapping) first = { 0 };
  g_auto (CoheriqKernelsMapping) second = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  const SimdType *t = simd_type_of (x);
  const SimdType *u = simd_type_of (y);
  SimdMapLoop loop = t == u ? t->loops->multiply : t->loops->multiply_by_real;
  gsize n = coheriq_kernels_array_get_n_elements (x);
  gsize period = coheriq_kernels_array_get_n_elements (y);
  SimdSpan span;

  if (!simd_map_input (x, &first, error) || !simd_map_input (y, &second, error) ||
      !simd_map_output (out, &target, error))
    return FALSE;

  span = (SimdSpan){ first.data, second.data, target.data, .period = period };
  if (n > FEW_ROWS * period || !simd_is_small (n, 3 * t->size))
    return multiply_many ((MapJob){ loop, span, t->size, u->size, t->size }, n, error);

  loop (&span, n);
  return TRUE;
}

void
simd_install_elementwise (CoheriqKernelsDomainClass *klass)
{
  klass->axpb = simd_axpb;
  klass->axpy = simd_axpy;
  klass->multiply = simd_multiply;
  klass->abs2 = simd_abs2;
  klass->log = simd_log;
}
