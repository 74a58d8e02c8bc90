/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The domain's workloads: every kernel is checked in every type, and one in each class is timed. */

#include "config.h"

#include "recipes.h"
#include "workloads.h"

#define F32 (1 << COHERIQ_KERNELS_DTYPE_FLOAT32)
#define C64 (1 << COHERIQ_KERNELS_DTYPE_COMPLEX64)
#define REAL (F32 | 1 << COHERIQ_KERNELS_DTYPE_FLOAT64)
#define COMPLEX (C64 | 1 << COHERIQ_KERNELS_DTYPE_COMPLEX128)
#define ALL (REAL | COMPLEX)

/* Each list ends with a zero. They go below a vector, just past vectors and tiles, to primes, and
 * far enough for threads. */
static const guint64 lengths[] = { 1, 2, 7, 17, 255, 1025, 70001, 0 };
static const guint64 short_lengths[] = { 1, 7, 33, 1025, 0 };
static const guint64 sides[] = { 1, 3, 17, 67, 129, 0 };
static const guint64 long_sides[] = { 1, 3, 17, 67, 401, 0 };
/* 1×1, 1×7, 2×3, 17×19, 3×1031 and 257×263. */
static const guint64 cells[] = { 1, 7, 6, 323, 3093, 67591, 0 };
static const guint64 bodies[] = { 2, 3, 17, 131, 521, 0 };
static const guint64 periods[] = { 1, 2, 7, 45, 64, 127, 1000, 0 };

typedef struct
{
  RecipeId recipe;
  guint types;
  const guint64 *checked;
  /* If it is timed, in single precision: the quick and small sizes, then the standard and large. */
  guint64 timed[4];
} Entry;

#define VECTORS                       \
  {                                   \
    1 << 16, 1 << 8, 1 << 20, 1 << 24 \
  }

static const Entry entries[] = {
  /* The reference takes seconds at 1536, and would take most of a probe at 2048. */
  { RECIPE_GEMM_SQUARE, F32, NULL, { 256, 16, 1024, 1536 } },
  { RECIPE_GEMM, ALL, sides },
  { RECIPE_GEMV, ALL, long_sides },
  { RECIPE_AXPB, ALL, lengths, VECTORS },
  { RECIPE_AXPY, ALL, lengths },
  { RECIPE_MULTIPLY, ALL, lengths },
  { RECIPE_MULTIPLY_ROW, ALL, short_lengths },
  { RECIPE_ABS2, ALL, lengths },
  { RECIPE_LOG, REAL, lengths },
  { RECIPE_SUM, ALL, lengths, VECTORS },
  { RECIPE_DOT, ALL, lengths },
  { RECIPE_MAX, REAL, lengths },
  { RECIPE_GRID, ALL, cells, VECTORS },
  { RECIPE_LINE, ALL, lengths },
  { RECIPE_POINTS, REAL, bodies, { 512, 32, 2048, 8192 } },
  { RECIPE_MASSES, REAL, bodies },
  { RECIPE_FFT, COMPLEX, periods, { 1 << 12, 1 << 6, 1 << 16, 1 << 20 } },
  { RECIPE_IFFT, COMPLEX, periods },
  { RECIPE_RFFT, REAL, periods },
  { RECIPE_FRAMES, REAL, periods },
  { RECIPE_BANDS, REAL, periods },
  { RECIPE_CUMSUM, ALL, lengths, VECTORS },
  { RECIPE_DISC, F32, lengths, VECTORS },
  { RECIPE_BALL, F32, lengths },
  { RECIPE_ROUND_TRIP, F32, NULL, VECTORS },
};

static void
add_workload (GListStore *workloads,
              const Entry *entry,
              CoheriqKernelsDtype dtype,
              gboolean is_first)
{
  g_autoptr (CoheriqWorkload) workload =
      coheriq_kernels_workload_new (coheriq_kernels_get_recipe (entry->recipe), dtype);
  gsize n_checked = 0;

  while (entry->checked != NULL && entry->checked[n_checked] != 0)
    n_checked++;
  coheriq_workload_set_sizes (workload, COHERIQ_PANEL_CHECK, entry->checked, n_checked);

  if (is_first && entry->timed[0] != 0)
    {
      coheriq_workload_set_sizes (workload, COHERIQ_PANEL_QUICK, entry->timed, 2);
      coheriq_workload_set_sizes (workload, COHERIQ_PANEL_FULL, entry->timed + 2, 2);
    }

  g_list_store_append (workloads, workload);
}

void
coheriq_kernels_make_workloads (GListStore *workloads, gpointer user_data)
{
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    for (int dtype = 0; dtype <= COHERIQ_KERNELS_DTYPE_COMPLEX128; dtype++)
      if ((entries[i].types & 1 << dtype) != 0)
        add_workload (workloads, &entries[i], dtype, dtype == g_bit_nth_lsf (entries[i].types, -1));
}
