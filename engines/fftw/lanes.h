/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Many transforms of one length at once, each in one lane of the processor's vectors. Such a group
 * needs no shuffles between its first load and its last store, and suits columns as well as rows.
 * FFTW's untuned plans are two or three times slower at these, and serve what has too few lines.
 *
 * This is the seam between the tables, which lane-plan.c makes, and the code in vector/. */

#pragma once

#include "bank.h"

/* Larger primes go by way of a convolution, as Bluestein found. */
#define MAX_RADIX 23
#define MAX_LANE_POINTS ((gsize) 1 << 24)
#define MAX_STAGES 32

typedef struct
{
  Real re;
  Real im;
} Complex;

/* One pass, which joins @radix transforms of @length points that lie one after another. */
typedef struct
{
  guint radix;
  gsize length;
  /* radix − 1 for each point, and then the roots of unity of the radix. */
  Complex *twiddles;
} Stage;

/* A real transform of even length runs as a complex one of half the points. A backward one is the
 * forward one with its points in reverse order. */
typedef struct
{
  CoheriqKernelsTransform kind;
  gsize n;
  /* Of the complex transform, and of the one that the stages do, which Bluestein's way lengthens.
   */
  gsize n_points;
  gsize size;
  /* The first runs last. */
  guint n_stages;
  Stage stages[MAX_STAGES];

  /* Where the stages want each point, and where each point of the complex transform starts. */
  guint32 *order;
  guint32 *points;
  /* The vector of the scratch space into which each real number of a line is loaded. */
  gsize n_places;
  guint32 *places;

  /* exp (−2πik/n), for a halved transform. */
  Complex *roots;
  /* exp (−πik²/n_points) and the spectrum of its conjugate, for Bluestein's way. */
  Complex *chirp;
  Complex *kernel;
  /* Scratch space is two buffers of this many complex vectors. */
  gsize buffer_length;
} LanePlan;

/* The roots of unity of a long transform, each as the product of one from either table. */
typedef struct
{
  gsize n;
  guint shift;
  double (*coarse)[2];
  double (*fine)[2];
  /* For each point k of the first pass, exp (−2πi·k·lane/n): a vector of each part. */
  Real *by_lane;
} Twist;

static inline Complex
twist_get_root (const Twist *self, gsize k)
{
  const double *a = self->coarse[k >> self->shift];
  const double *b = self->fine[k & (((gsize) 1 << self->shift) - 1)];

  return (Complex){ (Real) (a[0] * b[0] - a[1] * b[1]), (Real) (a[0] * b[1] + a[1] * b[0]) };
}

/* The lines of one array. Steps count Reals, and the length counts elements of @parts Reals. */
typedef struct
{
  Real *data;
  gsize parts;
  gsize length;
  gsize outer_step;
  gsize inner_step;
  gsize point_step;
} Lines;

/* n_outer × n_inner transforms. With a twist, term k of inner line j is then turned by j·k. */
typedef struct
{
  const LanePlan *plan;
  Lines x;
  Lines out;
  gsize n_outer;
  gsize n_inner;
  Real scale;
  const Twist *twist;
} Batch;

/* Unless a plane's lines would fill too few lanes, no group takes lines from two planes. */
static inline gsize
batch_count_groups_in_plane (const Batch *self, gsize n_lanes)
{
  return 2 * self->n_inner > n_lanes ? (self->n_inner - 1) / n_lanes + 1 : 0;
}

/* What the frames of one call share. It has either a plan or a function for one frame. */
typedef struct
{
  const ShortTime *call;
  const Bank *bank;
  const LanePlan *plan;
  FFTW (plan) handle;
} Frames;

/* Does the frames from @begin to before @end, counted through all the signals. It writes their rows
 * of the output, or if there are @totals adds to those. */
typedef void (*FramesLoop) (
    const Frames *self, gsize begin, gsize end, double *totals, gpointer scratch);

typedef struct
{
  gsize n_lanes;
  /* The stages alone. */
  void (*run_stages) (const LanePlan *plan, gpointer buffer);
  /* A RowsFunc for the groups of a Batch. */
  void (*run_groups) (gconstpointer batch, gsize begin, gsize end, gpointer scratch);
  /* After the plan's scratch space, it needs 2 · n_columns + width + n/2 + 1 vectors. */
  FramesLoop run_frames_in_lanes;
  /* It needs two parts of whole_lines (n + 2) Reals, and n_columns more. */
  FramesLoop run_frames_singly;
} LaneLoops;

/* Each is one build of vector/loops.c. */
extern const LaneLoops TYPED (lane_loops_baseline);
extern const LaneLoops TYPED (lane_loops_avx2);
extern const LaneLoops TYPED (lane_loops_avx512);

/* Those that the engine chose when it was activated. */
#define lane_loops TYPED (lane_loops)
extern const LaneLoops *lane_loops;

#define is_smooth TYPED (is_smooth)
#define lane_plan_new TYPED (lane_plan_new)
#define twist_new TYPED (twist_new)

gboolean is_smooth (gsize n, guint largest_prime);

/* free () takes either back. */
LanePlan *lane_plan_new (CoheriqKernelsTransform kind, gsize n, GError **error);
Twist *twist_new (gsize n, gsize n_points, GError **error);

static inline gsize
lane_plan_get_scratch_size (const LanePlan *self)
{
  return 4 * self->buffer_length * lane_loops->n_lanes * sizeof (Real);
}
