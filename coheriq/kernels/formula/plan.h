/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "pass.h"
#include "syntax.h"

typedef struct
{
  CoheriqKernelsReduction kind;
  Axis axis;
  Parts terms;
  Sources sources;
  Pass pass;
} PlannedReduction;

typedef struct
{
  CoheriqKernelsDtype dtype;
  Sources sources;
  /* The reduction that gives it as it is, or -1. Only then does it have a pass. */
  int reduction;
  Pass pass;
} PlannedResult;

/* How a formula is computed from arrays of given types: each reduction in turn, and then the
 * results, which are element-wise in the arrays and in the reductions' results. */
typedef struct _Plan
{
  /* For its formula's list of plans. */
  struct _Plan *next;

  Graph graph;
  guint n_arrays;
  CoheriqKernelsDtype source_dtypes[MAX_SOURCES];

  guint n_reductions;
  PlannedReduction reductions[MAX_REDUCTIONS];

  guint n_results;
  PlannedResult results[COHERIQ_KERNELS_MAX_OUTPUTS];
  /* All the passes of the results as one, for calls in which they have one shape. It has no
   * expression if there are none, or if it would have too many inputs. */
  Pass joint_pass;
} Plan;

Plan *plan_new (const Syntax *syntax,
                const CoheriqKernelsDtype *dtypes,
                guint n_arrays,
                GError **error);

void plan_free (Plan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Plan, plan_free)
