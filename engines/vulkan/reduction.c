/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class reduction, by reduce.comp. */

#include "kernels.h"
#include "tally.h"

#include <math.h>

#define REALS_PER_THREAD 64

typedef enum
{
  SUM,
  DOT,
  MAXIMUM,
} Operation;

/* The kinds of number, in the order in which they win a maximum. */
typedef enum
{
  RANK_MINUS_INFINITY,
  RANK_FINITE,
  RANK_INFINITY,
  RANK_NAN,
} Rank;

static gboolean
reduce (Operation operation,
        CoheriqKernelsArray *x_array,
        CoheriqKernelsArray *y_array,
        double *first_part,
        double *second_part,
        GError **error)
{
  VulkanChunk *x, *y;
  VulkanTally tally;
  VulkanJob job;
  gsize total, per_group, piece;

  vulkan_job_begin (&job, x_array);
  x = vulkan_job_read (&job, x_array);
  y = vulkan_job_read (&job, y_array);
  total = vulkan_job_count_reals (&job, x_array);
  per_group = REALS_PER_THREAD * job.device->threads;
  piece = MIN (vulkan_job_get_range (&job), vulkan_tally_get_max_groups (&job) * per_group);
  tally = vulkan_tally_begin (&job, operation == MAXIMUM,
                              vulkan_divide_up (total, MIN (piece, per_group)));

  for (gsize first = 0; first < total && vulkan_job_is_well (&job); first += piece)
    {
      const gsize n = MIN (total - first, piece);
      VulkanDispatch dispatch = {
        .shader = VULKAN_SHADER_REDUCE,
        .constants = { operation, job.parts == 2 },
        .spans = { [1] = vulkan_job_span (&job, x, first, n), vulkan_job_span (&job, y, first, n) },
        .words = { n },
        .n_groups = vulkan_divide_up (n, per_group),
      };

      vulkan_tally_dispatch (&tally, &dispatch);
    }

  vulkan_tally_end (&tally);
  if (!vulkan_job_end (&job, error))
    return FALSE;

  *first_part = vulkan_tally_get (&tally, 0);
  *second_part = vulkan_tally_get (&tally, 1);
  return TRUE;
}

static gboolean
vulkan_sum (
    CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *real, double *imag, GError **error)
{
  return reduce (SUM, x, NULL, real, imag, error);
}

static gboolean
vulkan_dot (CoheriqKernelsDomain *self,
            CoheriqKernelsArray *x,
            CoheriqKernelsArray *y,
            double *real,
            double *imag,
            GError **error)
{
  return reduce (DOT, x, y, real, imag, error);
}

static gboolean
vulkan_max (CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *result, GError **error)
{
  double rank;

  if (!reduce (MAXIMUM, x, NULL, result, &rank, error))
    return FALSE;

  if (rank != RANK_FINITE)
    *result = rank == RANK_NAN ? NAN : rank == RANK_INFINITY ? INFINITY : -INFINITY;

  return TRUE;
}

void
vulkan_reduction_install (CoheriqKernelsDomainClass *klass)
{
  klass->sum = vulkan_sum;
  klass->dot = vulkan_dot;
  klass->max = vulkan_max;
}
