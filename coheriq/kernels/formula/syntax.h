/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A formula as it was written: terms that have no types yet. */

#pragma once

#include "coheriq/kernels/coheriq-kernels-expression.h"
#include "operations.h"

#define MAX_TEXT_BYTES 65536
#define MAX_DEPTH 100
#define MAX_TERMS 2048

typedef enum
{
  TERM_VARIABLE,
  TERM_REAL,
  TERM_IMAGINARY,
  TERM_TRUTH,
  TERM_CALL,
  TERM_REDUCTION,
  TERM_MEAN,
} TermKind;

/* The axis of a reduction. It counts from the end if it is negative. */
typedef struct
{
  gboolean is_given;
  int number;
  gboolean is_kept;
} Axis;

typedef struct
{
  TermKind kind;
  /* A variable's position among the names, an OperationId, or a CoheriqKernelsReduction. */
  guint which;
  double value;
  Axis axis;
  /* The positions of earlier terms. */
  guint n_arguments;
  guint arguments[3];
} Term;

typedef struct
{
  GArray *terms;
  guint n_results;
  guint results[COHERIQ_KERNELS_MAX_OUTPUTS];
} Syntax;

gboolean syntax_parse (Syntax *self, const char *text, const char *const *names, GError **error);

void syntax_clear (Syntax *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Syntax, syntax_clear)
