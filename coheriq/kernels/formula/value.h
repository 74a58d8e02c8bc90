/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The values of a formula, and NumPy's rules for their types. */

#pragma once

#include "pass.h"
#include "syntax.h"

typedef struct
{
  Parts parts;
  /* Whether it is a truth value, 0 or 1. Its precision then does not count in a promotion. */
  gboolean is_truth;
  /* Whether it is made of plain numbers alone. As in Python, it is then worked out in double
   * precision, and takes the precision of the array that it meets. */
  gboolean is_weak;
  /* Its shape is that of these, broadcast together. */
  Sources sources;
} Value;

/* Where values are being made. After an error, they mean nothing. */
typedef struct
{
  Graph *graph;
  /* Inside the formula of an operation, literals have the precision of its arguments. */
  gboolean is_inner;
  gboolean is_single;
  GError **error;
} Scope;

Value value_from_term (const Scope *scope, const Syntax *syntax, guint term, const Value *earlier);

Value value_apply (const Scope *scope, OperationId id, const Value *arguments);
