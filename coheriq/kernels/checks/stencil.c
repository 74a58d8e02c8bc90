/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "judge.h"

#define BLOCK_ROWS (ROW_PERIOD + 1)

#define MISSING G_MAXSIZE

/* The neighbour of element @i past an edge, where @opposite lies at the other edge. */
INLINE gsize
look_outside (const Problem *p, gsize i, gsize opposite)
{
  if (p->form->option == COHERIQ_KERNELS_EDGE_NEAREST)
    return i;

  return p->form->option == COHERIQ_KERNELS_EDGE_WRAP ? opposite : MISSING;
}

INLINE Answer
answer_laplacian (const Problem *p, gsize row, gsize column)
{
  const Data *x = &p->in[0];
  gsize width = x->shape.n_columns;
  gsize i = row * width + column;
  const gsize neighbours[] = {
    row > 0 ? i - width : look_outside (p, i, x->n - width + column),
    row + 1 < x->shape.n_rows ? i + width : look_outside (p, i, column),
    column > 0 ? i - 1 : look_outside (p, i, i + width - 1),
    column + 1 < width ? i + 1 : look_outside (p, i, i - column),
  };
  guint n_neighbours = x->shape.n_dims == 2 ? 4 : 2;
  Dtype t = p->dtype;
  Value sum = scaled (t, -(double) n_neighbours, at (x, i));
  double centre = magnitude (t, at (x, i));
  double terms = n_neighbours * centre;

  for (guint k = 0; k < n_neighbours; k++)
    if (neighbours[k] != MISSING)
      {
        sum = plus (sum, at (x, neighbours[k]));
        terms += magnitude (t, at (x, neighbours[k]));
      }

  return (Answer){ store (plus (scaled (t, p->a, sum), scaled (t, p->b, at (x, i)))),
                   4 * epsilon (t) * (fabs (p->a) * terms + fabs (p->b) * centre) };
}

/* In a periodic problem the answers repeat too, but for those of the first row and the last. */
static void
solve_laplacian (const Problem *p, Judge *judge)
{
  gsize n_rows = p->out.shape.n_rows;
  gsize width = p->out.shape.n_columns;

  for (gsize start = 0; start < n_rows; start += BLOCK_ROWS)
    {
      gsize end = MIN (start + BLOCK_ROWS, n_rows);

      if (start == 0 || end == n_rows ||
          !judge_repeats (judge, p, start * width, BLOCK_ROWS * width))
        for (gsize row = start; row < end; row++)
          for (gsize column = 0; column < width; column++)
            expect (judge, row * width + column, answer_laplacian (p, row, column));
    }
}

/* clang-format off */
DEFINE_CALL (laplacian, args->in[0], p->form->a, p->form->b)
DEFINE_CALL (stencil, args->in[0], p->form->a, p->form->b, p->form->option)

#define ZERO COHERIQ_KERNELS_EDGE_ZERO
#define WRAP COHERIQ_KERNELS_EDGE_WRAP

static const Sample thin[] = {
  { MATRIX (3, 1031) },
  { MATRIX (3, 20011), .level = LEVEL_THOROUGH },
  { MATRIX (30011, 2), .level = LEVEL_THOROUGH },
  { { 0 } },
};

const Kernel stencil_kernels[] = {
  { "stencil", "laplacian", TYPES_ALL, KERNEL_MIXES,
    FORMS ({ "laplacian (x, 0.23, 1.1)", 0, 0.23, 1.1 },
      { "laplacian (x, -1, 0)", FORM_RARE, -1, 0 },
      { "laplacian (x, 1, 0)", FORM_RARE, 1, 0 },
      { "laplacian (x, 0.2, 1)", FORM_RARE, 0.2, 1 },
      { "laplacian (x, 0, 1)", FORM_RARE, 0, 1 }),
    NULL, call_laplacian, solve_laplacian, ANY_SHAPE, { { "thin", thin } } },
  { "stencil", "stencil", TYPES_ALL, KERNEL_MIXES,
    FORMS ({ "stencil (x, 0.23, 1.1, zero)", 0, 0.23, 1.1, ZERO },
      { "stencil (x, 0.23, 1.1, wrap)", 0, 0.23, 1.1, WRAP },
      { "stencil (x, 1, 0, zero)", FORM_RARE, 1, 0, ZERO },
      { "stencil (x, 0.2, 1, wrap)", FORM_RARE, 0.2, 1, WRAP },
      { "stencil (x, 0, 1, zero)", FORM_RARE, 0, 1, ZERO }),
    NULL, call_stencil, solve_laplacian, ANY_SHAPE, { { "thin", thin } } },
  { 0 },
};
/* clang-format on */
