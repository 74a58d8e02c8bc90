/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "judge.h"

static gboolean
pose_potential (Problem *p)
{
  if ((p->form->flags & FORM_OPTIONAL) != 0)
    problem_add_input (p, 1, p->dtype, (Shape) VECTOR (p->sample.shape.n_rows));

  return TRUE;
}

static gboolean
call_potential (const Problem *p, Arguments *args, GError **error)
{
  args->scalar[1] = 0;
  return coheriq_kernels_potential (args->in[0], args->in[1], &args->scalar[0], error);
}

static void
solve_potential (const Problem *p, Judge *judge)
{
  const Data *points = &p->in[0];
  const Data *weights = &p->in[1];
  long double least = is_single (p->dtype) ? FLT_MIN : DBL_MIN;
  long double most = is_single (p->dtype) ? FLT_MAX : DBL_MAX;
  gboolean is_out_of_range = FALSE;
  Total total = { 0 };
  Answer answer;

  for (gsize i = 0; i < points->shape.n_rows; i++)
    for (gsize j = 0; j < i; j++)
      {
        long double weight = weights->n > 0 ? at (weights, i).re * at (weights, j).re : 1;
        long double squared = 0;

        for (gsize axis = 0; axis < 3; axis++)
          {
            long double step = at (points, 3 * i + axis).re - at (points, 3 * j + axis).re;

            squared += step * step;
          }

        is_out_of_range |= squared > most || (squared > 0 && squared < least);
        if (squared != 0)
          total_add (&total, FLOAT64, store ((Value){ weight / sqrtl (squared) }));
      }

  answer = total_answer (&total, p->dtype, 64);
  answer.flags = is_out_of_range ? ANSWER_OR_NON_FINITE : 0;
  expect (judge, 0, answer);
}

/* clang-format off */
static const Case potential_cases[] = {
  { "small", SAMPLES (
      { MATRIX (0, 3) }, { MATRIX (1, 3) }, { MATRIX (2, 3) }, { MATRIX (3, 3) }, { MATRIX (8, 3) },
      { MATRIX (17, 3) }, { MATRIX (64, 3) }, { MATRIX (131, 3) }, { MATRIX (257, 3) }) },
  { "large", SAMPLES ({ MATRIX (521, 3) }, { MATRIX (1103, 3), .level = LEVEL_THOROUGH }) },
  { "coincident", SAMPLES ({ MATRIX (71, 3), .values = VALUES_PERIODIC }) },
  /* The result is right or non-finite. The answer needs a long double with a wider range. */
#if LDBL_MAX_EXP > DBL_MAX_EXP
  { "far-and-near", SAMPLES (
      { MATRIX (2, 3), .level = LEVEL_THOROUGH, .values = VALUES_SQUARES_OVERFLOW },
      { MATRIX (37, 3), .level = LEVEL_THOROUGH, .values = VALUES_SQUARES_OVERFLOW },
      { MATRIX (37, 3), .level = LEVEL_THOROUGH, .values = VALUES_SQUARES_UNDERFLOW }) },
#endif
  { "huge", SAMPLES ({ MATRIX (2311, 3), .level = LEVEL_HUGE }) },
  { 0 },
};

const Kernel pairs_kernels[] = {
  { "all-pairs", "potential", TYPES_REAL, KERNEL_GIVES_SCALAR | KERNEL_MIXES,
    FORMS ({ "potential (points)" }, { "potential (points, weights)", FORM_OPTIONAL }),
    pose_potential, call_potential, solve_potential, potential_cases,
    SAMPLES ({ MATRIX (37, 3) }),
    SAMPLES ({ MATRIX (401, 3), .level = LEVEL_THOROUGH }) },
  { 0 },
};
/* clang-format on */
