/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq-kernels.h>

#define FORWARD COHERIQ_KERNELS_TRANSFORM_FORWARD
#define BACKWARD COHERIQ_KERNELS_TRANSFORM_BACKWARD
#define REAL_FORWARD COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD
#define REAL_BACKWARD COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD

typedef enum
{
  INSTRUCTIONS_BASELINE,
  INSTRUCTIONS_AVX2,
  INSTRUCTIONS_AVX512,
} Instructions;

/* The arguments of `transform`. Each array is n_outer × its length × n_inner elements. */
typedef struct
{
  CoheriqKernelsTransform kind;
  gsize n;
  double scale;
  gsize n_outer;
  gsize n_inner;
  gsize x_length;
  gsize out_length;
  const void *x;
  void *out;
} Transform;

/* The arguments of `short_time`. */
typedef struct
{
  gsize hop;
  gsize n;
  gsize pad;
  gboolean detrend;
  CoheriqKernelsSpectrum spectrum;
  /* Of the window, and of a signal. */
  gsize width;
  gsize length;
  gsize n_signals;
  /* Of each signal. */
  gsize n_frames;
  gsize n_columns;
  const void *x;
  const void *window;
  const void *bank;
  void *out;
} ShortTime;

#define DECLARE_KERNELS(bits)                                                                \
  void planner_start_##bits (CoheriqKernelsScheduler *scheduler, Instructions instructions); \
  void planner_stop_##bits (void);                                                           \
  gboolean transform_run_##bits (const Transform *self, CoheriqKernelsScheduler *scheduler,  \
                                 GError **error);                                            \
  gboolean short_time_run_##bits (const ShortTime *self, CoheriqKernelsScheduler *scheduler, \
                                  GError **error);

DECLARE_KERNELS (32)
DECLARE_KERNELS (64)
