/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The tables of the transforms that lanes.h describes. */

#include "lanes.h"
#include "memory.h"

#include <math.h>
#include <stdlib.h>

const LaneLoops *lane_loops;

/* exp (−2πik/n). The angle is first brought below π/4, exactly, where rounding it costs least. */
static void
find_root (guint64 k, guint64 n, double root[2])
{
  guint64 quarters = (8 * k + n) / (2 * n);
  double angle = G_PI_2 * ((double) (gint64) (4 * k - quarters * n) / (double) n);
  const double turns[] = { cos (angle), -sin (angle), -cos (angle), sin (angle) };

  root[0] = turns[quarters % 4];
  root[1] = turns[(quarters + 1) % 4];
}

static Complex
get_root (guint64 k, guint64 n)
{
  double root[2];

  find_root (k % n, n, root);
  return (Complex){ (Real) root[0], (Real) root[1] };
}

gboolean
is_smooth (gsize n, guint largest_prime)
{
  for (guint factor = 2; factor <= largest_prime; factor++)
    while (n % factor == 0)
      n /= factor;

  return n == 1;
}

/* The stage that runs first has no twiddles, so it gets the largest power of two. */
static void
choose_stages (LanePlan *self)
{
  for (gsize rest = self->size; rest > 1; self->n_stages++)
    {
      guint twos = (guint) __builtin_ctzl (rest);
      guint radix = 3;

      if (rest >> twos == 1)
        radix = twos == 1 ? 2 : twos % 3 == 0 ? 8 : 4;
      else
        while (rest % radix != 0)
          radix += 2;

      rest /= radix;
      self->stages[self->n_stages] = (Stage){ radix, rest };
    }
}

/* Hands out parts of one block. While that is NULL, it only counts. */
typedef struct
{
  char *block;
  gsize size;
} Arena;

static gpointer
arena_take (Arena *self, gsize size)
{
  gpointer part = self->block != NULL ? self->block + self->size : NULL;

  self->size += (size + 63) / 64 * 64;
  return part;
}

static void
place_tables (LanePlan *self, Arena *arena)
{
  for (Stage *stage = self->stages; stage < self->stages + self->n_stages; stage++)
    stage->twiddles =
        arena_take (arena, ((stage->radix - 1) * stage->length + stage->radix) * sizeof (Complex));

  self->order = arena_take (arena, self->size * sizeof (guint32));
  self->points = arena_take (arena, self->n_points * sizeof (guint32));
  self->places = arena_take (arena, self->n_places * sizeof (guint32));

  if (self->n_points < self->n)
    self->roots = arena_take (arena, (self->n_points / 2 + 1) * sizeof (Complex));
  if (self->size > self->n_points)
    {
      self->chirp = arena_take (arena, self->n_points * sizeof (Complex));
      self->kernel = arena_take (arena, self->size * sizeof (Complex));
    }
}

static void
fill_stages (LanePlan *self)
{
  gsize n_placed = 1;

  self->order[0] = 0;

  for (const Stage *stage = self->stages; stage < self->stages + self->n_stages; stage++)
    {
      Complex *next = stage->twiddles;

      for (gsize k = 0; k < stage->length; k++)
        for (guint q = 1; q < stage->radix; q++)
          *next++ = get_root (k * q, stage->length * stage->radix);
      for (guint q = 0; q < stage->radix; q++)
        *next++ = get_root (q, stage->radix);

      /* This stage's digit of a point's number says which of its transforms has the point. */
      for (gsize j = n_placed; j < n_placed * stage->radix; j++)
        self->order[j] = self->order[j - n_placed] + (guint32) stage->length;
      n_placed *= stage->radix;
    }
}

static void
fill_places (LanePlan *self)
{
  gboolean is_backward = self->kind == BACKWARD || self->kind == REAL_BACKWARD;

  for (gsize j = 0; j < self->n_points; j++)
    {
      gsize point = is_backward && j > 0 ? self->n_points - j : j;

      self->points[j] = self->chirp != NULL ? (guint32) point : self->order[point];
    }

  for (guint32 i = 0; i < self->n_places; i++)
    if (self->kind == REAL_BACKWARD)
      self->places[i] = 2 * (guint32) self->buffer_length + i;
    else if (self->kind == REAL_FORWARD && self->roots == NULL)
      self->places[i] = 2 * self->points[i];
    else
      self->places[i] = 2 * self->points[i / 2] + i % 2;
}

/* The kernel is transformed in the first lane of a buffer. */
static gboolean
fill_chirp (LanePlan *self, GError **error)
{
  gsize n_lanes = lane_loops->n_lanes;
  Real *buffer = scratch_new (2 * self->size, n_lanes * sizeof (Real), error);

  if (buffer == NULL)
    return FALSE;

  memset (buffer, 0, 2 * self->size * n_lanes * sizeof (Real));
  for (gsize k = 0; k < self->n_points; k++)
    {
      self->chirp[k] = get_root ((guint64) k * k, 2 * self->n_points);

      for (guint side = 0; side < 2; side++)
        {
          Real *point =
              buffer + 2 * n_lanes * self->order[side == 0 || k == 0 ? k : self->size - k];

          point[0] = self->chirp[k].re;
          point[n_lanes] = -self->chirp[k].im;
        }
    }

  lane_loops->run_stages (self, buffer);
  for (gsize k = 0; k < self->size; k++)
    self->kernel[k] = (Complex){ buffer[2 * k * n_lanes] / (Real) self->size,
                                 buffer[(2 * k + 1) * n_lanes] / (Real) self->size };

  free (buffer);
  return TRUE;
}

/* @n is at most MAX_LANE_POINTS. */
LanePlan *
lane_plan_new (CoheriqKernelsTransform kind, gsize n, GError **error)
{
  gboolean is_halved = (kind == REAL_FORWARD || kind == REAL_BACKWARD) && n % 2 == 0;
  LanePlan model = { kind, n, is_halved ? n / 2 : n };
  Arena arena = { NULL };
  LanePlan *self;

  model.size = model.n_points;
  if (!is_smooth (model.size, MAX_RADIX))
    for (model.size = 2 * model.n_points - 1; !is_smooth (model.size, 5) || model.size % 4 != 0;)
      model.size++;

  model.n_places = kind == REAL_FORWARD ? n : 2 * (kind == REAL_BACKWARD ? n / 2 + 1 : n);
  model.buffer_length = model.size + 1;
  choose_stages (&model);

  arena_take (&arena, sizeof model);
  place_tables (&model, &arena);
  arena = (Arena){ scratch_new (1, arena.size, error) };
  if (arena.block == NULL)
    return NULL;

  self = memcpy (arena_take (&arena, sizeof model), &model, sizeof model);
  place_tables (self, &arena);
  fill_stages (self);
  fill_places (self);

  for (gsize k = 0; self->roots != NULL && k <= self->n_points / 2; k++)
    self->roots[k] = get_root (k, n);

  if (self->chirp != NULL && !fill_chirp (self, error))
    g_clear_pointer (&self, free);

  return self;
}

static Twist *
place_twist (Arena *arena, gsize n, gsize n_points)
{
  Twist *self = arena_take (arena, sizeof (Twist));
  Twist twist = { n, g_bit_storage (n) / 2 };

  twist.coarse = arena_take (arena, ((n >> twist.shift) + 1) * sizeof *twist.coarse);
  twist.fine = arena_take (arena, sizeof *twist.fine << twist.shift);
  twist.by_lane = arena_take (arena, 2 * n_points * lane_loops->n_lanes * sizeof (Real));

  if (self != NULL)
    *self = twist;
  return self;
}

/* For a transform of @n points whose first pass has @n_points. */
Twist *
twist_new (gsize n, gsize n_points, GError **error)
{
  gsize n_lanes = lane_loops->n_lanes;
  Arena arena = { NULL };
  Twist *self;

  place_twist (&arena, n, n_points);
  arena = (Arena){ scratch_new (1, arena.size, error) };
  if (arena.block == NULL)
    return NULL;

  self = place_twist (&arena, n, n_points);
  for (gsize k = 0; k <= n >> self->shift; k++)
    find_root ((k << self->shift) % n, n, self->coarse[k]);
  for (gsize k = 0; k < (gsize) 1 << self->shift; k++)
    find_root (k, n, self->fine[k]);

  for (gsize k = 0; k < n_points; k++)
    for (gsize lane = 0; lane < n_lanes; lane++)
      {
        Complex root = get_root (k * lane, n);

        self->by_lane[2 * k * n_lanes + lane] = root.re;
        self->by_lane[(2 * k + 1) * n_lanes + lane] = root.im;
      }

  return self;
}
