/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the methods of transforming lines share. */

#include "methods.h"
#include "rows.h"

/* Copies a line to @n_reals that lie side by side, with zeros after its end. */
void
line_load (const Lines *lines, const Real *from, Real *to, gsize n_reals)
{
  gsize n_given = lines->length * lines->parts;

  if (lines->point_step == lines->parts)
    memcpy (to, from, n_given * sizeof (Real));
  else
    for (gsize i = 0; i < n_given; i += lines->parts, from += lines->point_step)
      {
        to[i] = from[0];
        to[i + lines->parts - 1] = from[lines->parts - 1];
      }

  memset (to + n_given, 0, (n_reals - n_given) * sizeof (Real));
}

/* @from may be @to. */
void
line_store (const Lines *lines, const Real *from, Real *to, Real scale)
{
  gsize n_reals = lines->length * lines->parts;

  if (lines->point_step != lines->parts)
    for (gsize i = 0; i < n_reals; i += lines->parts, to += lines->point_step)
      {
        to[0] = from[i] * scale;
        to[lines->parts - 1] = from[i + lines->parts - 1] * scale;
      }
  else if (from != to)
    for (gsize i = 0; i < n_reals; i++)
      to[i] = from[i] * scale;
  else if (scale != 1)
    for (gsize i = 0; i < n_reals; i++)
      to[i] *= scale;
}

gboolean
batch_run (Batch batch,
           CoheriqKernelsTransform kind,
           gsize n,
           CoheriqKernelsScheduler *scheduler,
           GError **error)
{
  g_autoptr (Plan) plan = plan_get (&(Problem){ n, METHOD_LANES, kind, FALSE, 1 }, error);
  gsize n_lanes = lane_loops->n_lanes;
  gsize in_plane = batch_count_groups_in_plane (&batch, n_lanes);
  Rows rows = { lane_loops->run_groups, &batch };

  if (plan == NULL)
    return FALSE;

  batch.plan = plan->tables;
  rows.n_rows =
      in_plane > 0 ? batch.n_outer * in_plane : (batch.n_outer * batch.n_inner - 1) / n_lanes + 1;
  rows.row_cost = batch.plan->size * n_lanes;
  rows.n_threads = rows_count_threads (scheduler, rows.n_rows, rows.row_cost);
  rows.scratch_size =
      whole_lines (lane_plan_get_scratch_size (batch.plan) / sizeof (Real)) * sizeof (Real);

  return rows_run (&rows, scheduler, error);
}
