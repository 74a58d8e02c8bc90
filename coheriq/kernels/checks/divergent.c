/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A sample of `ball_hits` has as many points as its length. Its arguments are the number of the
 * first point, the dimensions and the seed; for a seed of 0, it takes the problem's. */

#include "config.h"

#include "judge.h"

#define BIT(n) (G_GUINT64_CONSTANT (1) << (n))

static guint64
get_seed (const Problem *p)
{
  return p->sample.args[2] != 0 ? p->sample.args[2] : p->seed;
}

static gboolean
call_ball_hits (const Problem *p, Arguments *args, GError **error)
{
  guint64 hits = G_MAXUINT32;
  gboolean succeeded =
      coheriq_kernels_ball_hits (p->sample.args[0], p->sample.shape.n_rows,
                                 (guint) p->sample.args[1], get_seed (p), &hits, error);

  args->scalar[0] = (double) hits;
  args->scalar[1] = 0;
  return succeeded;
}

static void
solve_ball_hits (const Problem *p, Judge *judge)
{
  guint64 first = p->sample.args[0];
  guint64 end = first + p->sample.shape.n_rows;
  guint64 hits = 0;

  for (guint64 block = first / 4; 4 * block < end; block++)
    {
      guint64 squares[4] = { 0 };

      for (guint32 k = 0; k < p->sample.args[1]; k++)
        {
          guint32 words[] = { (guint32) block, (guint32) (block >> 32), k, 0 };

          philox_rounds (words, get_seed (p));
          for (gsize i = 0; i < 4; i++)
            {
              gint64 c = 2 * (gint64) (words[i] >> 16) - 65535;

              squares[i] += (guint64) (c * c);
            }
        }

      for (guint64 point = MAX (4 * block, first); point < MIN (4 * block + 4, end); point++)
        hits += squares[point % 4] < BIT (32);
    }

  expect (judge, 0, (Answer){ { (double) hits }, 0 });
}

/* Philox4x32-10. */
void
philox_rounds (guint32 *words, guint64 seed)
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

/* clang-format off */
#define FROM(first) \
  { VECTOR (0), { first, 3 } }, { VECTOR (1), { first, 2 } }, { VECTOR (2), { first, 3 } }, \
  { VECTOR (3), { first, 3 } }, { VECTOR (5), { first, 2 } }, { VECTOR (31), { first, 3 } }, \
  { VECTOR (64), { first, 3 } }, { VECTOR (1009), { first, 3 } }
#define IN(dims) { VECTOR (4099), { 7, dims, G_GUINT64_CONSTANT (0xfedcba9876543210) } }

static const Case ball_hits_cases[] = {
  { "small", SAMPLES (FROM (0), FROM (1), FROM (2), FROM (3), FROM (4)) },
  { "dimensions", SAMPLES (
      IN (1), IN (2), IN (3), IN (4), IN (5), IN (6), IN (7), IN (8), IN (9), IN (10), IN (11),
      IN (12), { VECTOR (37), { 0, 65536 } }) },
  /* Across the carries of the point's number and of the counter, and up to the last point. */
  { "far", SAMPLES (
      { VECTOR (1009), { BIT (32) - 501, 2, 5 } },
      { VECTOR (1009), { BIT (34) - 501, 3, G_MAXUINT64 } },
      { VECTOR (1009), { G_MAXINT64 - 1009, 4, BIT (32) } }) },
  { "large", SAMPLES (
      { VECTOR (150001), { BIT (34) - 70001, 5 } }, { VECTOR (600011), { 3, 2 }, LEVEL_THOROUGH }) },
  { "huge", SAMPLES ({ VECTOR (BIT (24) + 67), { 1, 1 }, LEVEL_HUGE },
                     { VECTOR (BIT (22) + 67), { 1, 3 }, LEVEL_HUGE }) },
  { 0 },
};

const Kernel divergent_kernels[] = {
  { "divergent", "ball_hits", TYPES_FLOAT32, KERNEL_GIVES_SCALAR | KERNEL_NO_INPUT,
    FORMS ({ "ball_hits ()" }), NULL, call_ball_hits, solve_ball_hits, ball_hits_cases,
    SAMPLES ({ VECTOR (1009), { 1, 3 } }),
    SAMPLES ({ VECTOR (150001), { 1, 2 }, LEVEL_THOROUGH }) },
  { 0 },
};
/* clang-format on */
