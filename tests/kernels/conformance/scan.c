/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "suite.h"
#include "total.h"

static Array *
call_cumsum (const Trial *trial, Array **in, Array *out, GError **error)
{
  return coheriq_kernels_cumsum (in[0], out, error);
}

static void
check_cumsum (const Data *x)
{
  g_autofree Answer *answers = g_new (Answer, x->n);
  Total total = { 0 };

  for (gsize i = 0; i < x->n; i++)
    {
      total_add (&total, at (x, i));
      answers[i] = total_answer (&total, 32 * epsilon (x->dtype));
    }

  try_array (&(Trial){ { x }, .in_place = 1 }, call_cumsum, x->dtype, x->shape, answers);
}

/* Equal terms round the same way each time, so a plain running sum drifts. */
static void
test_equal_terms (Dtype t)
{
  g_autoptr (Data) x = data_new_uniform (t, (Shape) VECTOR (60013), 0.1, 0.1);

  check_cumsum (x);
}

/* A scan that subtracts a term from an inclusive sum loses all that came before a huge one. */
static void
test_huge_term (Dtype t)
{
  g_autoptr (Data) x = data_new_random (t, (Shape) VECTOR (5003));

  data_set (x, 4001, 1e18, -1e18);
  check_cumsum (x);
}

void
add_scan_tests (void)
{
  add_any_shape ("/scan/cumsum", TYPES_ALL, check_cumsum);
  add_typed ("/scan/cumsum", TYPES_ALL, "equal-terms", test_equal_terms);
  add_typed ("/scan/cumsum", TYPES_ALL, "huge-term", test_huge_term);
}
