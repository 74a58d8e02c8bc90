/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq-kernels.h>

typedef enum
{
  DIRECTION_FORWARD,
  DIRECTION_INVERSE,
  DIRECTION_REAL,
} Direction;

typedef struct
{
  Direction direction;
  gsize n;
  gsize n_rows;
  const void *x;
  void *out;
} Transform;

typedef struct
{
  gsize width;
  gsize hop;
  gsize n_frames;
  gsize n_columns;
  const void *x;
  const void *window;
  const void *bank;
  void *out;
  gboolean may_use_avx2;
} Spectrogram;

#define DECLARE_KERNELS(bits)                                                                   \
  void planner_start_##bits (CoheriqKernelsScheduler *scheduler);                               \
  void planner_stop_##bits (void);                                                              \
  gboolean transform_run_##bits (const Transform *self, CoheriqKernelsScheduler *scheduler,     \
                                 GError **error);                                               \
  gboolean spectrogram_run_##bits (const Spectrogram *self, CoheriqKernelsScheduler *scheduler, \
                                   GError **error);

DECLARE_KERNELS (32)
DECLARE_KERNELS (64)
