/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "graph.h"

/* The arrays of a call come first among a formula's sources, and then its reductions. */
#define MAX_REDUCTIONS 16
#define MAX_SOURCES (COHERIQ_KERNELS_MAX_INPUTS + MAX_REDUCTIONS)

/* A bit for each source. */
typedef guint32 Sources;

/* The part of a graph that one call of `map` or `reduce` computes. */
typedef struct
{
  CoheriqKernelsExpression *expression;
  /* The source that is each input of the expression, and the step that is each number. */
  guint8 inputs[COHERIQ_KERNELS_MAX_INPUTS];
  guint *numbers;
} Pass;

void pass_init (Pass *self,
                const Graph *graph,
                Sources sources,
                const CoheriqKernelsDtype *source_dtypes,
                const Parts *outputs,
                guint n_outputs);

void pass_clear (Pass *self);
