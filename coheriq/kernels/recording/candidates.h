/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The domain's candidates as data, so that any of them can be stored and called again. */

#pragma once

#include "coheriq/kernels/coheriq-kernels-domain.h"

#define MAX_PARAMETERS 12

typedef enum
{
  /* Any integer or enumeration, of four or eight bytes. */
  KIND_INTEGER,
  KIND_DOUBLE,
  KIND_ARRAY,
  KIND_EXPRESSION,
  /* The next parameter is the length of each of these two. */
  KIND_ARRAYS,
  KIND_DOUBLES,
  /* Places for results. */
  KIND_NEW_ARRAY,
  KIND_DOUBLE_RESULT,
  KIND_COUNT_RESULT,
  KIND_TRUTH_RESULT,
  KIND_ERROR,
} Kind;

typedef struct
{
  const char *name;
  Kind kind;
  gsize size;
} Parameter;

typedef struct
{
  gsize class_offset;
  /* Calls the invoker. @arguments holds their addresses. */
  gboolean (*invoke) (CoheriqKernelsDomain *head, const gconstpointer *arguments);
  /* The last is of KIND_ERROR. */
  Parameter parameters[MAX_PARAMETERS];
} Candidate;

const Candidate *candidate_find (const char *name);

gboolean parameter_is_output (const Parameter *self);
