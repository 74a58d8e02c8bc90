/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "bank.h"

/* What a spectrogram does to a frame before and after FFTW has it. */
typedef struct
{
  void (*apply_window) (const Real *x, const Real *window, Real *out, gsize n);
  /* Gives the n + 1 powers of 2n reals, from their transform @z as n complex numbers. */
  void (*part_and_square) (const Real *z, const Real *roots, Real *out, gsize n);
  /* @powers is padded with zeros to a multiple of BANK_STEP. */
  void (*apply_bank) (const Bank *bank, const Real *powers, Real *out);
} FrameLoops;

/* Each is one build of frame.c. */
extern const FrameLoops TYPED (frame_loops_baseline);
extern const FrameLoops TYPED (frame_loops_avx2);
