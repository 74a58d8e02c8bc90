/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* FFTW is a separate library for each precision, with its own planner and wisdom. All of this
 * engine but engine.c is likewise compiled once for each, with PRECISION as 32 or 64. */

#pragma once

#include "kernels.h"

#include <fftw3.h>

#if PRECISION == 32
typedef float Real;
#define FFTW(name) fftwf_##name
#else
typedef double Real;
#define FFTW(name) fftw_##name
#endif

/* Gives a name that is shared between files a suffix for the precision. */
#define TYPED(name) G_PASTE (name##_, PRECISION)

/* Rounds a count of Reals up to whole cache lines. */
static inline gsize
whole_lines (gsize n)
{
  gsize line = 64 / sizeof (Real);

  return (n + line - 1) / line * line;
}
