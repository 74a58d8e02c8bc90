/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One rank of mpi.py: `bench-ranks KERNEL SIZE`. Each rank fills its own rows, and the root prints
 * a line of JSON. */

#include <coheriq/coheriq-kernels.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

#define N_RUNS 9

typedef CoheriqKernelsArray Array;

typedef struct
{
  const char *kernel;
  gsize size;
  Array *x;
  Array *y;
  Array *out;
  double result;
} Problem;

static GError *error;

static void
require (gboolean has_worked)
{
  if (has_worked)
    return;

  g_printerr ("bench-ranks: %s\n", error->message);
  exit (EXIT_FAILURE);
}

/* A row's numbers depend on the row alone, not on who holds it. */
static Array *
new_random (gsize n_rows, gsize n_columns, guint32 seed)
{
  Array *array =
      coheriq_kernels_array_new_2d (COHERIQ_KERNELS_DTYPE_FLOAT32, n_rows, n_columns, &error);
  g_auto (CoheriqKernelsMapping) rows = { 0 };
  g_autoptr (GRand) random = g_rand_new ();
  gsize first;
  gsize n;

  require (array != NULL);
  coheriq_kernels_array_get_local_rows (array, &first, &n);
  require (
      coheriq_kernels_array_map (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, first, n, &rows, &error));

  for (gsize i = 0; i < n; i++)
    {
      g_rand_set_seed (random, seed << 28 ^ (guint32) (first + i));
      for (gsize j = 0; j < n_columns; j++)
        ((float *) rows.data)[i * n_columns + j] = (float) g_rand_int (random) * 0x1p-32F;
    }

  return array;
}

static gboolean
is (const Problem *self, const char *kernel)
{
  return g_str_equal (self->kernel, kernel);
}

static void
release (Array *result)
{
  require (result != NULL);
  g_object_unref (result);
}

static double
time_run (Problem *self)
{
  guint64 hits = 0;
  gint64 start;

  /* So that every product pays for gathering its right factor. */
  if (is (self, "gemm"))
    release (coheriq_kernels_axpb (1, self->y, 0, self->y, &error));

  require (coheriq_kernels_synchronize (&error));
  start = g_get_monotonic_time ();

  if (is (self, "potential"))
    require (coheriq_kernels_potential (self->x, NULL, &self->result, &error));
  else if (is (self, "gemm"))
    release (coheriq_kernels_gemm (self->x, self->y, self->out, &error));
  else if (is (self, "axpb"))
    release (coheriq_kernels_axpb (2, self->x, 1, self->out, &error));
  else if (is (self, "laplacian"))
    release (coheriq_kernels_laplacian (self->x, 0.2, 1, self->out, &error));
  else
    {
      require (coheriq_kernels_ball_hits (0, self->size, 2, 1, &hits, &error));
      self->result = (double) hits;
    }

  require (coheriq_kernels_synchronize (&error));
  return (double) (g_get_monotonic_time () - start) / 1000;
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* The largest of any rank, in bytes. */
static double
find_peak_memory (void)
{
  g_autoptr (CoheriqKernelsArray) peaks =
      coheriq_kernels_array_new_1d (COHERIQ_KERNELS_DTYPE_FLOAT64, 4096, &error);
  CoheriqKernelsMapping rows;
  struct rusage usage;
  double peak;
  gsize first;
  gsize n;

  require (peaks != NULL);
  getrusage (RUSAGE_SELF, &usage);
  coheriq_kernels_array_get_local_rows (peaks, &first, &n);
  require (
      coheriq_kernels_array_map (peaks, COHERIQ_KERNELS_ACCESS_OVERWRITE, first, n, &rows, &error));
  for (gsize i = 0; i < n; i++)
    ((double *) rows.data)[i] = 1024.0 * (double) usage.ru_maxrss;
  coheriq_kernels_mapping_clear (&rows);

  require (coheriq_kernels_max (peaks, &peak, &error));
  return peak;
}

int
main (int argc, char **argv)
{
  static const char *const kernels[] = {
    "potential", "ball_hits", "gemm", "axpb", "laplacian", NULL
  };
  Problem problem = { 0 };
  double times[N_RUNS];
  gboolean is_root;
  guint64 size;
  double peak;

  if (argc != 3 || !g_strv_contains (kernels, argv[1]) ||
      !g_ascii_string_to_unsigned (argv[2], 10, 1, G_MAXSIZE, &size, NULL))
    {
      g_printerr ("Usage: bench-ranks potential|ball_hits|gemm|axpb|laplacian SIZE\n");
      return 2;
    }

  problem = (Problem){ .kernel = argv[1], .size = size };
  if (is (&problem, "potential"))
    problem.x = new_random (size, 3, 1);
  else if (!is (&problem, "ball_hits"))
    {
      problem.x = new_random (size, size, 1);
      problem.y = is (&problem, "gemm") ? new_random (size, size, 2) : NULL;
      problem.out = coheriq_kernels_axpb (0, problem.x, 0, NULL, &error);
      require (problem.out != NULL);
    }

  time_run (&problem);
  for (guint i = 0; i < N_RUNS; i++)
    times[i] = time_run (&problem);
  qsort (times, N_RUNS, sizeof times[0], compare_doubles);

  if (problem.out != NULL)
    require (coheriq_kernels_dot (problem.out, problem.x, &problem.result, NULL, &error));
  peak = find_peak_memory ();

  require (coheriq_kernels_is_root (&is_root, &error));
  if (is_root)
    g_print ("{\"ms\": %.3f, \"result\": %.17g, \"peak_bytes\": %.0f}\n", times[N_RUNS / 2],
             problem.result, peak);

  g_clear_object (&problem.x);
  g_clear_object (&problem.y);
  g_clear_object (&problem.out);
  return EXIT_SUCCESS;
}
