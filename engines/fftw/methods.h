/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The ways to run a transform, among which transform.c chooses. */

#pragma once

#include "plan.h"

#define batch_run TYPED (batch_run)
#define long_split TYPED (long_split)
#define long_run TYPED (long_run)
#define single_run TYPED (single_run)
#define line_load TYPED (line_load)
#define line_store TYPED (line_store)

/* In each of these, the batch has no plan yet, and its input lines are no longer than needed. */
gboolean batch_run (Batch batch,
                    CoheriqKernelsTransform kind,
                    gsize n,
                    CoheriqKernelsScheduler *scheduler,
                    GError **error);
gboolean long_run (const Batch *batch,
                   CoheriqKernelsTransform kind,
                   gsize n,
                   CoheriqKernelsScheduler *scheduler,
                   GError **error);
gboolean single_run (const Batch *batch,
                     CoheriqKernelsTransform kind,
                     gsize n,
                     CoheriqKernelsScheduler *scheduler,
                     GError **error);

gsize long_split (CoheriqKernelsTransform kind, gsize n);

/* How many Reals a line has before a transform. */
static inline gsize
count_input_reals (CoheriqKernelsTransform kind, gsize n)
{
  return kind == REAL_FORWARD ? n : 2 * (kind == REAL_BACKWARD ? n / 2 + 1 : n);
}

static inline Real *
line_find (const Lines *lines, gsize n_inner, gsize line)
{
  return lines->data +
         (n_inner == 1 ? line * lines->outer_step
                       : line / n_inner * lines->outer_step + line % n_inner * lines->inner_step);
}

/* Whether a line is just @n_reals side by side. */
static inline gboolean
line_is_plain (const Lines *lines, gsize n_reals)
{
  return lines->point_step == lines->parts && lines->length * lines->parts == n_reals;
}

void line_load (const Lines *lines, const Real *from, Real *to, gsize n_reals);
void line_store (const Lines *lines, const Real *from, Real *to, Real scale);
