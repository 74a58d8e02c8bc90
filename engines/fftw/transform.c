/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses how to run a transform. The choice depends on the shapes alone. */

#include "methods.h"

/* Longer rows would take the lanes out of the second cache. */
#define MAX_ROW_IN_LANES 4096
/* From here on, two passes in lanes are quicker than FFTW. */
#define MIN_LONG_POINTS (1 << 16)

static Lines
describe_lines (const Transform *self, const void *data, gsize length, gboolean is_real)
{
  gsize parts = is_real ? 1 : 2;

  return (Lines){ (Real *) data,        parts, length, length * self->n_inner * parts, parts,
                  self->n_inner * parts };
}

gboolean
TYPED (transform_run) (const Transform *self, CoheriqKernelsScheduler *scheduler, GError **error)
{
  Batch batch = {
    .x = describe_lines (self, self->x, self->x_length, self->kind == REAL_FORWARD),
    .out = describe_lines (self, self->out, self->out_length, self->kind == REAL_BACKWARD),
    .n_outer = self->n_outer,
    .n_inner = self->n_inner,
    .scale = (Real) self->scale,
  };

  batch.x.length = MIN (self->x_length, self->kind == REAL_BACKWARD ? self->n / 2 + 1 : self->n);

  if (2 * self->n_outer * self->n_inner > lane_loops->n_lanes &&
      self->n <= (2 * self->n_inner > lane_loops->n_lanes ? MAX_LANE_POINTS : MAX_ROW_IN_LANES))
    return batch_run (batch, self->kind, self->n, scheduler, error);

  if (self->n >= MIN_LONG_POINTS && long_split (self->kind, self->n) > 0)
    return long_run (&batch, self->kind, self->n, scheduler, error);

  return single_run (&batch, self->kind, self->n, scheduler, error);
}
