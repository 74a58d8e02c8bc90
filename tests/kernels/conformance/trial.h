/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One call of a kernel and its right answer, tried with the arrays in each kind of place. */

#pragma once

#include "operand.h"

typedef struct _Trial Trial;

typedef struct
{
  Value value;
  double bound;
  /* The result may also be 0, whatever the value. */
  gboolean may_be_zero;
} Answer;

typedef Array *(*ArrayKernel) (const Trial *trial, Array **in, Array *out, GError **error);
typedef gboolean (*ScalarKernel) (Array **in, double *re, double *im, GError **error);

struct _Trial
{
  const Data *in[3];
  double a;
  double b;
  gsize hop;

  /* The inputs that the output may be, a bit for each. */
  guint in_place;
  /* The output has to be one of them. */
  gboolean is_always_in_place;
  /* NaN and the infinities may stand for each other. */
  gboolean mixes;
  /* If not 0, the bounds are on the 2-norm of the error in each run of this many elements. */
  gsize norm_length;
};

void try_array (
    const Trial *trial, ArrayKernel kernel, Dtype dtype, Shape shape, const Answer *answers);
void try_scalar (const Trial *trial, ScalarKernel kernel, Answer answer);
