/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq-kernels.h>

typedef struct _Problem Problem;

/* One way to call a kernel. Every real number in its inputs has a magnitude from 1/4 to 1. */
typedef struct
{
  const char *class_name;
  const char *candidate;
  /* What tells it from other ways to call that kernel, or NULL. */
  const char *variant;
  /* Describes the arrays for the problem's size, and sets its bound. */
  void (*lay_out) (Problem *problem);
  gboolean (*call) (Problem *problem, GError **error);
} Recipe;

typedef struct
{
  CoheriqKernelsDtype dtype;
  /* Zero if the call has no such array. */
  guint n_dims;
  gsize n_rows;
  gsize n_columns;
  gboolean is_positive;
  CoheriqKernelsArray *array;
} Operand;

struct _Problem
{
  CoheriqKernelsDtype dtype;
  gsize size;
  guint32 seed;
  Operand in[3];
  Operand out;
  /* Whether the output starts with random numbers too, and not with NaNs. */
  gboolean reads_out;
  /* The result, if there is no output. */
  double scalar[2];
  /* Its bytes for the policy, if they are not those of the arrays. */
  guint64 bytes;
  /* Where the call left the data, if it has moved since. */
  const char *location;

  /* The error that docs/kernels.md allows in each number, in units of ε. */
  double bound;
  enum
  {
    BOUND_ABSOLUTE,
    BOUND_TIMES_RESULT,
    BOUND_TIMES_POSITION,
  } bound_kind;
};

CoheriqWorkload *coheriq_kernels_workload_new (const Recipe *recipe, CoheriqKernelsDtype dtype);

static inline gboolean
is_complex (CoheriqKernelsDtype dtype)
{
  return coheriq_kernels_dtype_get_real (dtype) != dtype;
}
