/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "precision.h"

typedef enum
{
  KIND_COMPLEX,
  KIND_REAL,
  /* A complex transform of 2n reals taken in pairs, with the roots that part them again. */
  KIND_PAIRED,
} Kind;

/* A forward transform of one row, between arrays that are aligned for FFTW's vector code. */
typedef struct
{
  gsize n;
  Kind kind;
  gboolean is_in_place;
  guint n_threads;
} Problem;

typedef struct
{
  FFTW (plan) handle;
  Problem problem;
  /* For KIND_PAIRED, cos (πk/n) for k up to n/2, and then sin (πk/n). */
  Real *roots;
  /* The most that FFTW allocates while it runs the plan. */
  guint64 run_size;
  int n_references;
} Plan;

#define plan_get TYPED (plan_get)
#define plan_unref TYPED (plan_unref)

Plan *plan_get (const Problem *problem, GError **error);
void plan_unref (Plan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Plan, plan_unref)

/* FFTW writes to the input only if it is the output too. */
static inline void
plan_execute (const Plan *self, const Real *x, Real *out)
{
  if (self->problem.kind == KIND_REAL)
    FFTW (execute_dft_r2c) (self->handle, (Real *) x, (FFTW (complex) *) out);
  else
    FFTW (execute_dft) (self->handle, (FFTW (complex) *) x, (FFTW (complex) *) out);
}
