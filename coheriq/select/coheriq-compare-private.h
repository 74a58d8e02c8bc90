/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-result.h"

typedef struct
{
  /* What to call the root in a message; NULL for the result. */
  const char *name;
  double tolerance;
  /* If there are any, they replace the tolerance: one for each number, or one for all. */
  const double *bounds;
  gsize n_bounds;

  /* If it is larger, it replaces the tolerance where the reference has single precision. */
  double single_tolerance;

  /* The largest difference so far, as a fraction of the largest magnitude beside it. */
  double difference;
  /* Set by a miss among numbers. */
  double error;
  double bound;
} CoheriqComparison;

gboolean coheriq_compare (CoheriqComparison *self,
                          GVariant *expected,
                          GVariant *actual,
                          GError **error);
