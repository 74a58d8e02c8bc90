/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "judge.h"

/* The transpose of a vector is a copy, which `map` makes. */
static gboolean
pose_transpose (Problem *p)
{
  gsize lengths[3];
  guint rank = shape_get_lengths (p->sample.shape, lengths);

  lengths[0] = lengths[rank - 1];
  lengths[rank - 1] = p->sample.shape.n_rows;
  p->out = data_describe (p->dtype, shape_from_lengths (lengths, rank));
  return rank > 1;
}

static void
solve_transpose (const Problem *p, Judge *judge)
{
  gsize n[3];
  gsize place = 0;

  shape_get_lengths (p->sample.shape, n);
  for (gsize k = 0; k < n[2]; k++)
    for (gsize j = 0; j < n[1]; j++)
      for (gsize i = 0; i < n[0]; i++)
        expect (judge, place++, (Answer){ stored_at (&p->in[0], (i * n[1] + j) * n[2] + k) });
}

/* clang-format off */
DEFINE_CALL (transpose, args->in[0])

const Kernel transpose_kernels[] = {
  { "elementwise-map", "transpose", TYPES_ALL, 0, FORMS ({ "transpose (x)" }),
    pose_transpose, call_transpose, solve_transpose, any_shape_cases,
    SAMPLES ({ MATRIX (9, 35) }), any_shape_busy,
    { { "any-rank", SAMPLES (
        { CUBE (1, 1, 1) }, { CUBE (2, 3, 5) }, { CUBE (19, 1, 33) }, { CUBE (33, 5, 17) },
        { MATRIX (257, 263) }) } } },
  { 0 },
};
/* clang-format on */
