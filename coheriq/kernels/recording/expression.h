/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq/kernels/coheriq-kernels-expression.h"

/* The nodes, the types of the inputs and of the outputs, and how many numbers it takes. */
#define STORED_EXPRESSION "(a(uusauuuu)auauu)"

GVariant *expression_store (CoheriqKernelsExpression *self);

CoheriqKernelsExpression *expression_restore (GVariant *stored);

gboolean expression_needs_positive_inputs (CoheriqKernelsExpression *self);

void expression_describe (CoheriqKernelsExpression *self, GString *text);
