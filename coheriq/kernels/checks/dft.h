/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "data.h"

/* A transform of one length in long double, by splitting off one prime factor at a time. */
typedef struct
{
  gsize n;
  Stored *roots;
  Stored *line;
  Stored *spectrum;
} Dft;

Dft dft_new (gsize n, int sign);
double dft_run (Dft *self);
