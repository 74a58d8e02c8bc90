/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The reductions, and the scan, which is a sum at each element. */

#include "config.h"

#include "judge.h"

static void
solve_sum (const Problem *p, Judge *judge)
{
  Total total = { 0 };

  for (gsize i = 0; i < p->in[0].n; i++)
    total_add (&total, p->dtype, stored_at (&p->in[0], i));

  expect (judge, 0, total_answer (&total, p->dtype, 32));
}

static void
solve_dot (const Problem *p, Judge *judge)
{
  const Data *y = second_input (p);
  Total total = { 0 };

  for (gsize i = 0; i < p->in[0].n; i++)
    total_add (&total, p->dtype, store (times (p->dtype, at (&p->in[0], i), at (y, i))));

  expect (judge, 0, total_answer (&total, p->dtype, 32));
}

static void
solve_cumsum (const Problem *p, Judge *judge)
{
  Total total = { 0 };

  for (gsize i = 0; i < p->in[0].n; i++)
    {
      total_add (&total, p->dtype, stored_at (&p->in[0], i));
      expect (judge, i, total_answer (&total, p->dtype, 32));
    }
}

static gboolean
pose_max (Problem *p)
{
  return p->in[0].n > 0;
}

static gboolean
call_max (const Problem *p, Arguments *args, GError **error)
{
  args->scalar[1] = 0;
  return coheriq_kernels_max (args->in[0], &args->scalar[0], error);
}

static void
solve_max (const Problem *p, Judge *judge)
{
  double largest = -INFINITY;

  for (gsize i = 0; i < p->in[0].n && !isnan (largest); i++)
    if (!(stored_at (&p->in[0], i).re <= largest))
      largest = stored_at (&p->in[0], i).re;

  expect (judge, 0, (Answer){ { largest, 0 }, 0 });
}

/* clang-format off */
DEFINE_SCALAR_CALL (sum, args->in[0], &args->scalar[0], &args->scalar[1])
DEFINE_SCALAR_CALL (dot, args->in[0], args->in[1], &args->scalar[0], &args->scalar[1])
DEFINE_CALL (cumsum, args->in[0])

static const Sample equal_terms[] = {
  { VECTOR (60013), .values = VALUES_EQUAL },
  { VECTOR (140009), .values = VALUES_SPARSE, .types = TYPES_FLOAT32 },
  { VECTOR (200003), .level = LEVEL_THOROUGH, .values = VALUES_EQUAL, .types = TYPES_REAL },
  { { 0 } },
};

static const Special peaks[] = {
  { 0, { { 0, -1.1 } } }, { 0, { { 0.5, -1.1 } } }, { 0, { { 1, -1.1 } } },
  { 0, { { 0, NAN } } }, { 0, { { 0.5, NAN } } }, { 0, { { 1, NAN } } }, { 0 },
};
static const Special lowest[] = { { 0, { { 0, -INFINITY }, { 1, -INFINITY } } }, { 0 } };

/* A scan that subtracts a term from an inclusive sum loses all that came before a huge one. */
static const Special huge_term[] = { { 0, { { 0.8, 1e18, -1e18 } } }, { 0 } };

const Kernel reduction_kernels[] = {
  { "reduction", "sum", TYPES_ALL, KERNEL_GIVES_SCALAR, FORMS ({ "sum (x)" }),
    NULL, call_sum, solve_sum, ANY_SHAPE,
    { { "equal-terms", equal_terms }, { "long", long_vector } } },
  { "reduction", "dot", TYPES_ALL, KERNEL_GIVES_SCALAR | KERNEL_MIXES_COMPLEX,
    FORMS ({ "dot (x, y)" }, { "dot (x, x)", FORM_RARE | FORM_TWICE }),
    pose_second, call_dot, solve_dot, ANY_SHAPE },
  { "reduction", "dot", TYPES_ALL, KERNEL_GIVES_SCALAR, FORMS ({ "dot (x, x)", FORM_TWICE }),
    NULL, call_dot, solve_dot,
    .more_cases = { { "equal-terms", equal_terms }, { "long", long_vector } } },
  { "reduction", "max", TYPES_REAL, KERNEL_GIVES_SCALAR, FORMS ({ "max (x)" }),
    pose_max, call_max, solve_max, ANY_SHAPE,
    { { "anywhere", SAMPLES (
        { VECTOR (2), .specials = lowest },
        { VECTOR (37), .values = VALUES_NEGATIVE, .specials = peaks },
        { VECTOR (140009), .values = VALUES_NEGATIVE, .specials = peaks }) } } },
  { "scan", "cumsum", TYPES_ALL, KERNEL_IN_PLACE, FORMS ({ "cumsum (x)" }),
    NULL, call_cumsum, solve_cumsum, ANY_SHAPE,
    { { "equal-terms", SAMPLES ({ VECTOR (60013), .values = VALUES_EQUAL }) },
      { "huge-term", SAMPLES ({ VECTOR (5003), .specials = huge_term }) },
      { "long", long_vector } } },
  { 0 },
};
/* clang-format on */
