/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels.h"

#include <string.h>

/* A row shorter than this is repeated in a buffer, so that the loop has whole vectors to work on.
 */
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
  /* After how many elements y starts again. */
  gsize period;
  const SimdSplit *split;
} MapJob;

static void
map_range (const MapJob *job, gsize begin, gsize end)
{
  SimdSpan span = job->span;
  gsize column = begin < job->period ? begin : begin % job->period;

  while (begin < end)
    {
      gsize n = MIN (end - begin, job->period - column);

      span.x = (const char *) job->span.x + begin * job->x_size;
      span.out = (char *) job->span.out + begin * job->out_size;
      if (job->y_size > 0)
        span.y = (const char *) job->span.y + column * job->y_size;
      job->loop (&span, n);

      begin += n;
      column = 0;
    }
}

static void
map_task (gsize task, guint thread, gpointer data)
{
  const MapJob *job = data;

  map_range (job, simd_split_get_begin (job->split, task), simd_split_get_end (job->split, task));
}

static void
map_large (MapJob job, gsize n, guint work)
{
  SimdSplit split = simd_split (n, work);
  guint traffic = job.x_size + job.out_size + (job.period == n ? job.y_size : 0);

  job.split = &split;
  job.span.stream = simd_should_stream (&job.span, (guint64) n * traffic) &&
                    job.period * job.out_size >= STREAMED_ROW_BYTES;
  simd_split_run (&split, map_task, &job);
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

  span = (SimdSpan){ source.data, NULL, target.data, a, b };
  if (simd_is_small (n, how.work))
    how.loop (&span, n);
  else
    map_large ((MapJob){ how.loop, span, how.x_size, 0, how.out_size, n }, n, how.work);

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

static void
multiply_rows (MapJob *job, gsize n)
{
  _Alignas(64) char repeated[REPEATED_ROW_BYTES];
  guint work = job->x_size + job->y_size + job->out_size;
  gsize length = job->period * job->y_size;

  if (job->period < n && length < SHORT_ROW_BYTES)
    {
      job->span.y = memcpy (repeated, job->span.y, length);
      for (; job->period < n && 2 * length <= sizeof repeated; length *= 2, job->period *= 2)
        memcpy (repeated + length, repeated, length);
    }

  if (simd_is_small (n, work))
    map_range (job, 0, n);
  else
    map_large (*job, n, work);

  job->span.y = NULL;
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

  span = (SimdSpan){ first.data, second.data, target.data };
  if (period == n && simd_is_small (n, 3 * t->size))
    loop (&span, n);
  else
    multiply_rows (&(MapJob){ loop, span, t->size, u->size, t->size, period }, n);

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
