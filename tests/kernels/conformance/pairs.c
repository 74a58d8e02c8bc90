/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "suite.h"
#include "total.h"

static gboolean
call_potential (Array **in, double *re, double *im, GError **error)
{
  *im = 0;
  return coheriq_kernels_potential (in[0], in[1], re, error);
}

static void
try_potential (const Data *points, const Data *weights)
{
  Total total = { 0 };

  for (gsize i = 0; i < points->shape.n_rows; i++)
    for (gsize j = 0; j < i; j++)
      {
        long double weight = weights != NULL ? at (weights, i).re * at (weights, j).re : 1;
        long double squared = 0;

        for (gsize axis = 0; axis < 3; axis++)
          {
            long double step = at (points, 3 * i + axis).re - at (points, 3 * j + axis).re;

            squared += step * step;
          }

        if (squared != 0)
          total_add (&total, (Value){ weight / sqrtl (squared), 0 });
      }

  try_scalar (&(Trial){ { points, weights }, .mixes = TRUE }, call_potential,
              total_answer (&total, 64 * epsilon (points->dtype)));
}

static void
check_points (const Data *points)
{
  g_autoptr (Data) weights = data_new_random (points->dtype, (Shape) VECTOR (points->shape.n_rows));

  try_potential (points, NULL);
  try_potential (points, weights);
}

static void
test_small (Dtype t)
{
  static const gsize counts[] = { 0, 1, 2, 3, 8, 17, 64, 131, 257 };

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    {
      g_autoptr (Data) points = data_new_random (t, (Shape) MATRIX (counts[i], 3));

      check_points (points);
    }
}

static void
test_large (Dtype t)
{
  g_autoptr (Data) points = data_new_random (t, (Shape) MATRIX (1103, 3));

  check_points (points);
}

/* Far from the origin, |p|² + |q|² − 2p·q is no way to a distance. The other scales are past the
 * range of a single-precision estimate of 1/√x, if the type allows. */
static void
test_scales (Dtype t)
{
  double scale = is_single (t) ? 1e10 : 1e60;
  const double ranges[][2] = { { 1000, 1001 }, { -scale, scale }, { -1 / scale, 1 / scale } };

  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    {
      g_autoptr (Data) points =
          data_new_uniform (t, (Shape) MATRIX (41, 3), ranges[i][0], ranges[i][1]);

      check_points (points);
    }
}

static void
test_coincident (Dtype t)
{
  g_autoptr (Data) points = data_new_random (t, (Shape) MATRIX (71, 3));
  g_autoptr (Data) origin = data_new (t, (Shape) MATRIX (19, 3));

  for (gsize i = (gsize) 3 * 29; i < points->n; i++)
    data_set (points, i, (double) at (points, i - (gsize) 3 * 29).re, 0);

  check_points (points);
  check_points (origin);
}

static void
test_non_finite (Dtype t)
{
  static const gsize places[] = { 0, 20, 36 };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autoptr (Data) points = data_new_random (t, (Shape) MATRIX (37, 3));
      g_autoptr (Data) weights = data_new_random (t, (Shape) VECTOR (37));

      data_set (weights, places[i], i % 2 == 0 ? INFINITY : NAN, 0);
      try_potential (points, weights);

      data_set (points, 3 * places[i] + i, NAN, 0);
      check_points (points);
    }
}

void
add_pairs_tests (void)
{
  add_typed ("/all-pairs/potential", TYPES_REAL, "small", test_small);
  add_typed ("/all-pairs/potential", TYPES_REAL, "large", test_large);
  add_typed ("/all-pairs/potential", TYPES_REAL, "scales", test_scales);
  add_typed ("/all-pairs/potential", TYPES_REAL, "coincident", test_coincident);
  add_typed ("/all-pairs/potential", TYPES_REAL, "non-finite", test_non_finite);
}
