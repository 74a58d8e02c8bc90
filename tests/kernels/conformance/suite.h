/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "trial.h"

typedef enum
{
  TYPES_REAL = 1 << FLOAT32 | 1 << FLOAT64,
  TYPES_COMPLEX = 1 << COMPLEX64 | 1 << COMPLEX128,
  TYPES_ALL = TYPES_REAL | TYPES_COMPLEX,
} Types;

typedef void (*TypedTest) (Dtype t);
typedef void (*DataCheck) (const Data *x);

gboolean select_case (const char *path);
void add_plain (const char *path, GTestFunc test);
void add_typed (const char *prefix, Types types, const char *name, TypedTest test);
void add_any_shape (const char *prefix, Types types, DataCheck check);

void add_array_tests (void);
void add_dense_tests (void);
void add_divergent_tests (void);
void add_elementwise_tests (void);
void add_error_tests (void);
void add_fft_tests (void);
void add_pairs_tests (void);
void add_reduction_tests (void);
void add_scan_tests (void);
void add_slow_tests (void);
void add_spectrogram_tests (void);
void add_stencil_tests (void);
