/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "lanes.h"

typedef enum
{
  /* One line, between arrays that are aligned for FFTW's vector code. It is never BACKWARD. */
  METHOD_FFTW,
  METHOD_LANES,
  METHOD_TWIST,
} Method;

typedef struct
{
  gsize n;
  Method method;
  CoheriqKernelsTransform kind;
  gboolean is_in_place;
  guint n_threads;
  /* For a twist, the length of the first pass. */
  gsize side;
} Problem;

typedef struct
{
  Problem problem;
  FFTW (plan) handle;
  /* The most that FFTW allocates while it runs the plan. */
  guint64 run_size;
  /* With no handle, a LanePlan or a Twist. */
  gpointer tables;
  int n_references;
} Plan;

#define plan_get TYPED (plan_get)
#define plan_unref TYPED (plan_unref)

Plan *plan_get (const Problem *problem, GError **error);
void plan_unref (Plan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Plan, plan_unref)

/* FFTW writes to the input only if it is the output too, or the transform is REAL_BACKWARD. */
static inline void
plan_execute (const Plan *self, Real *x, Real *out)
{
  if (self->problem.kind == REAL_FORWARD)
    FFTW (execute_dft_r2c) (self->handle, x, (FFTW (complex) *) out);
  else if (self->problem.kind == REAL_BACKWARD)
    FFTW (execute_dft_c2r) (self->handle, (FFTW (complex) *) x, out);
  else
    FFTW (execute_dft) (self->handle, (FFTW (complex) *) x, (FFTW (complex) *) out);
}
