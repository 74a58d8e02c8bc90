/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "suite.h"

typedef struct
{
  guint64 first;
  guint64 n;
  guint dims;
  guint64 seed;
} Points;

static void
philox (guint32 *words, guint64 seed)
{
  for (guint32 round = 0; round < 10; round++)
    {
      guint64 low = G_GUINT64_CONSTANT (0xd2511f53) * words[0];
      guint64 high = G_GUINT64_CONSTANT (0xcd9e8d57) * words[2];

      words[0] = (guint32) (high >> 32) ^ words[1] ^ ((guint32) seed + round * 0x9e3779b9);
      words[1] = (guint32) high;
      words[2] = (guint32) (low >> 32) ^ words[3] ^ ((guint32) (seed >> 32) + round * 0xbb67ae85);
      words[3] = (guint32) low;
    }
}

static gboolean
is_hit (guint64 point, guint dims, guint64 seed)
{
  gint64 room = G_GINT64_CONSTANT (1) << 32;

  for (guint k = 0; k < dims && room > 0; k++)
    {
      guint32 words[] = { (guint32) (point / 4), (guint32) (point / 4 >> 32), k, 0 };
      gint64 c;

      philox (words, seed);
      c = 2 * (gint64) (words[point % 4] >> 16) - 65535;
      room -= c * c;
    }

  return room > 0;
}

static void
try_points (const Points *cases, gsize n_cases)
{
  for (const Points *p = cases; p < cases + n_cases; p++)
    {
      g_autoptr (GError) error = NULL;
      guint64 hits = G_MAXUINT64;
      guint64 wanted = 0;

      for (guint64 i = 0; i < p->n; i++)
        wanted += is_hit (p->first + i, p->dims, p->seed);

      coheriq_kernels_ball_hits (p->first, p->n, p->dims, p->seed, &hits, &error);
      g_assert_no_error (error);
      g_assert_cmpuint (hits, ==, wanted);
    }
}

/* The suite's generator against the vectors published with Random123. */
static void
test_generator (void)
{
  static const guint32 of_zeros[] = { 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8 };
  static const guint32 of_pi[] = { 0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1 };
  guint32 zeros[4] = { 0 };
  guint32 pi[] = { 0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344 };

  philox (zeros, 0);
  g_assert_cmpmem (zeros, sizeof zeros, of_zeros, sizeof of_zeros);
  philox (pi, G_GUINT64_CONSTANT (0x299f31d0a4093822));
  g_assert_cmpmem (pi, sizeof pi, of_pi, sizeof of_pi);
}

static void
test_small (void)
{
  static const guint64 counts[] = { 0, 1, 2, 3, 5, 31, 64, 1009 };

  for (guint64 first = 0; first < 5; first++)
    for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
      try_points (&(Points){ first, counts[i], 3, first + i }, 1);
}

static void
test_dimensions (void)
{
  for (guint dims = 1; dims <= 12; dims++)
    try_points (&(Points){ 7, 4099, dims, G_GUINT64_CONSTANT (0xfedcba9876543210) }, 1);

  try_points (&(Points){ 0, 37, 65536, 1 }, 1);
}

/* Across the carries of the point's number and of the counter, and up to the last point. */
static void
test_far (void)
{
  static const Points cases[] = {
    { (G_GUINT64_CONSTANT (1) << 32) - 501, 1009, 2, 5 },
    { (G_GUINT64_CONSTANT (1) << 34) - 501, 1009, 3, G_MAXUINT64 },
    { G_MAXINT64 - 1009, 1009, 4, G_GUINT64_CONSTANT (1) << 32 },
  };

  try_points (cases, G_N_ELEMENTS (cases));
}

static void
test_large (void)
{
  static const Points cases[] = { { 3, 600011, 2, 42 },
                                  { (G_GUINT64_CONSTANT (1) << 34) - 70001, 150001, 5, 43 } };

  try_points (cases, G_N_ELEMENTS (cases));
}

void
add_divergent_tests (void)
{
  add_plain ("/divergent/ball_hits/generator", test_generator);
  add_plain ("/divergent/ball_hits/small", test_small);
  add_plain ("/divergent/ball_hits/dimensions", test_dimensions);
  add_plain ("/divergent/ball_hits/far", test_far);
  add_plain ("/divergent/ball_hits/large", test_large);
}
