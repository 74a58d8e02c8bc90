/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A formula with types: real steps, of which no two are alike. */

#pragma once

#include "coheriq/kernels/coheriq-kernels-expression.h"
#include "operations.h"

#define MAX_STEPS 2048

/* In place of a step: the imaginary part of a real value. Unlike a literal 0 it vanishes from sums
 * and products, so that a real factor of a complex one costs two multiplications. */
#define NO_PART G_MAXUINT

typedef enum
{
  /* A part of an element of the source `which`: an array of the call, or a reduction's result. */
  STEP_SOURCE,
  STEP_CONSTANT,
  /* The number `which` of the call. */
  STEP_NUMBER,
  /* How many elements the reduction `which` makes one of. */
  STEP_COUNT,
  STEP_OPERATION,
} StepKind;

/* It has no gaps between its fields, since it is compared and hashed as bytes. */
typedef struct
{
  double value;
  StepKind kind;
  gboolean is_double;
  guint which;
  guint part;
  guint arguments[3];
  /* Whether it depends on no source, and so is worked out once for a call. */
  gboolean is_scalar;
} Step;

typedef struct
{
  GArray *steps;
  GHashTable *positions;
  /* Set once it has more than MAX_STEPS. Further steps are then all number 0. */
  gboolean is_full;
} Graph;

/* A real or complex value, as its steps. */
typedef struct
{
  CoheriqKernelsDtype dtype;
  guint parts[2];
} Parts;

static inline const Step *
graph_get_step (const Graph *self, guint position)
{
  return &g_array_index (self->steps, Step, position);
}

void graph_init (Graph *self);

void graph_clear (Graph *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Graph, graph_clear)

guint graph_add_constant (Graph *self, gboolean is_double, double value);

guint graph_add_scalar (Graph *self, StepKind kind, guint which);

Parts graph_add_source (Graph *self, guint which, CoheriqKernelsDtype dtype);

guint graph_add_operation (Graph *self, OperationId id, gboolean is_double, const guint *arguments);

Parts graph_convert (Graph *self, Parts value, CoheriqKernelsDtype dtype);

Parts graph_fill_in (Graph *self, Parts value);

void graph_evaluate_scalars (const Graph *self,
                             const double *numbers,
                             const double *counts,
                             double *values);
