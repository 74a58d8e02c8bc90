/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../kernels.h"

/* A node that is an input or a number, and so gets its values from outside the expression. */
typedef struct
{
  guint node;
  guint index;
  guint part;
  const SimdType *type;
} Source;

typedef struct
{
  SimdOperationLoop loop;
  guint node;
  guint slot;
  /* Those that the operation lacks repeat the first. */
  guint arguments[3];
  gboolean is_pair;
} Step;

/* The nodes that are an output's parts. */
typedef struct
{
  guint re;
  guint im;
  gboolean is_complex;
  const SimdType *type;
} Result;

/* An expression's nodes, sorted by what the interpreter does with them. Types here are real. */
typedef struct
{
  guint n_nodes;
  guint n_slots;
  /* That of the widest type. */
  guint value_size;
  /* For one element, as SimdSplit counts it. */
  guint work;

  guint n_loads;
  Source loads[2 * COHERIQ_KERNELS_MAX_INPUTS];
  guint n_numbers;
  Source *numbers;
  guint n_steps;
  Step *steps;
  guint n_results;
  Result results[COHERIQ_KERNELS_MAX_OUTPUTS];
} Program;

SimdOperationLoop program_find_operation (const SimdType *type, const char *name);

const Program *program_get (CoheriqKernelsExpression *expression, GError **error);
