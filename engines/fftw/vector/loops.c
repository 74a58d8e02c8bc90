/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Built once for each instruction set and precision, with the simd engine's vector types. The build
 * defines SIMD_WIDTH, SIMD_PRECISION and TABLE. */

#include "frames.h"

static void
find_group (const Lines *lines, size_t n_inner, size_t first, size_t count, Group *group)
{
  size_t outer = first / n_inner;
  size_t inner = first % n_inner;

  group->count = count;
  for (size_t k = 0; k < LANES; k++)
    {
      group->starts[k] = lines->data + outer * lines->outer_step + inner * lines->inner_step;
      if (k + 1 < count && ++inner == n_inner)
        {
          inner = 0;
          outer++;
        }
    }
}

static void
apply_twist (const Batch *batch, size_t first, Parts *work)
{
  const Parts *by_lane = (gconstpointer) batch->twist->by_lane;
  Real sign = batch->plan->kind == BACKWARD ? -1 : 1;

  for (size_t k = 1; k < batch->plan->n; k++)
    {
      Parts root = turn (by_lane[k], twist_get_root (batch->twist, k * first));

      work[k] = times (work[k], (Parts){ root.re, sign * root.im });
    }
}

static void
run_groups (gconstpointer data, gsize begin, gsize end, gpointer scratch)
{
  const Batch *batch = data;
  size_t in_plane = batch_count_groups_in_plane (batch, LANES);

  for (size_t i = begin; i < end; i++)
    {
      size_t plane = in_plane > 0 ? i / in_plane : 0;
      size_t first = plane * batch->n_inner + (i - plane * in_plane) * LANES;
      size_t count =
          least ((in_plane > 0 ? plane + 1 : batch->n_outer) * batch->n_inner - first, LANES);
      Group group;
      Real scale;

      find_group (&batch->x, batch->n_inner, first, count, &group);
      load_lines (batch->plan, &batch->x, &group, scratch);

      scale = batch->scale * run_transform (batch->plan, scratch);
      if (batch->twist != NULL)
        apply_twist (batch, first, scratch);

      find_group (&batch->out, batch->n_inner, first, count, &group);
      store_lines (scratch, scale, &batch->out, &group);
    }
}

const LaneLoops TABLE = { LANES, run_stages, run_groups, run_frames_in_lanes, run_frames_singly };
